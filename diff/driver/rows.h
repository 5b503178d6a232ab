// The latest rows of a scan: enough for one strip of tiles, and the row on each side of it.
#pragma once

#include "diff/comparison.h"
#include "diff/driver/evidence.h"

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
    pxi_kept_row rows[PXI_TILE_PITCH];
    const pxi_kept_row *strip[PXI_TILE_PITCH]; // from the row above it
    pxi_tile tile;
    unsigned inside_bits[PXI_TILE]; // what the tile's `inside` holds
} pxi_kept_rows;

// `self` starts zeroed. Release it whatever this returns.
bool pxi_kept_rows_begin(pxi_kept_rows *self, const pxi_comparison *comparison, pxi_error *error);
void pxi_kept_rows_add(pxi_kept_rows *self, const pxi_row *row);
void pxi_kept_rows_choose_strip(pxi_kept_rows *self, uint32_t top);
// A tile of the chosen strip, which lasts until the next call.
pxi_tile *pxi_kept_rows_tile(pxi_kept_rows *self, pxi_rectangle box);
void pxi_kept_rows_release(pxi_kept_rows *self);
