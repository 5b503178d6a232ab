// The latest rows of a scan, kept for measures that look at a pixel's surroundings. Rows become
// ready a strip at a time, once those within reach below them have come too.
#pragma once

#include "diff/scan.h"

#define PXI_STRIP_HEIGHT 128
#define PXI_TILE_WIDTH 128
#define PXI_TILE_HEIGHT 64

typedef struct pxi_strip {
    uint32_t width, height; // of the overlap
    pxi_format format;
    uint32_t reach;
    bool forgives_hidden; // then such pixels have one value on both sides
    uint32_t top, bottom; // the rows that are ready

    uint32_t capacity;
    pxi_row *rows;
    uint8_t *memory;
    size_t row_bytes;
} pxi_strip;

// Set the first five fields. Close the strip whatever this returns.
bool pxi_strip_open(pxi_strip *self, pxi_error *error);
void pxi_strip_close(pxi_strip *self);

// Keeps a copy of the row, which must have its pixels.
void pxi_strip_add(pxi_strip *self, const pxi_row *row);
// Moves on to the next strip if `last_added` has made it ready.
bool pxi_strip_advance(pxi_strip *self, uint32_t last_added);

// Past the image's top or bottom, its edge row.
static inline const pxi_row *pxi_strip_row(const pxi_strip *self, int64_t y)
{
    y = PXI_MIN(PXI_MAX(y, 0), (int64_t)self->height - 1);
    return &self->rows[(uint32_t)y % self->capacity];
}

// Gets a tile, and for each of its rows whether it may have a difference within reach.
typedef void pxi_tile_work(void *context, size_t worker, const pxi_rectangle *tile,
                           const bool *affected);

// How many workers the strip's tiles can occupy.
unsigned pxi_strip_workers(const pxi_strip *self, unsigned threads);
// Does the work in parallel for each ready tile that has a difference within `reach`. Tiles are
// cut to their affected rows, in a way that does not depend on the workers.
void pxi_strip_for_tiles(const pxi_strip *self, uint32_t reach, unsigned workers,
                         pxi_tile_work *work, void *context);
