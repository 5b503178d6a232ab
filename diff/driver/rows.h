// The latest rows of a scan: enough for a tile around any pixel of one strip of tiles.
#pragma once

#include "diff/comparison.h"
#include "diff/driver/tile.h"

// So many rows must have arrived below a strip before it is examined.
#define PXI_ROWS_AHEAD (PXI_TILE / 2 + 1)
#define PXI_KEPT_ROWS (PXI_TILE + 2 * PXI_ROWS_AHEAD + 2)

// Only `golden` and `excluded` are filled unless the row differs.
typedef struct pxi_kept_row {
    uint8_t *actual, *golden, *levels;
    double *deltas;
    uint64_t *changed, *hidden, *excluded;
    bool differs;
} pxi_kept_row;

typedef struct pxi_kept_rows {
    uint32_t width, height;
    pxi_format format;
    bool ignore_hidden;
    size_t words;
    pxi_kept_row rows[PXI_KEPT_ROWS];
    pxi_tile tile;
} pxi_kept_rows;

// `self` starts zeroed. Release it whatever this returns.
bool pxi_kept_rows_begin(pxi_kept_rows *self, const pxi_comparison *comparison, pxi_error *error);
void pxi_kept_rows_add(pxi_kept_rows *self, const pxi_row *row);
// The tile with this top left corner, which lasts until the next call.
pxi_tile *pxi_kept_rows_tile(pxi_kept_rows *self, uint32_t x, uint32_t y);
void pxi_kept_rows_release(pxi_kept_rows *self);

static inline const pxi_kept_row *pxi_kept_row_at(const pxi_kept_rows *self, uint32_t y)
{
    return &self->rows[y % PXI_KEPT_ROWS];
}
