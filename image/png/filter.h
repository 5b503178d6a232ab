// Gives each row of a PNG the filter under which it is likely to compress best.
#pragma once

#include "base/error.h"

typedef struct pxi_png_filter {
    uint8_t *memory;
    uint8_t *row, *above, *tried, *best; // each with zeros before it, and spare bytes after it
    size_t size, pixel_size;             // in bytes
} pxi_png_filter;

// Close it whatever this returns.
bool pxi_png_filter_open(pxi_png_filter *self, size_t size, size_t pixel_size, pxi_error *error);
// Filters the row that the caller has put in self->row. `to` gets the filter's byte and the row.
void pxi_png_filter_row(pxi_png_filter *self, uint8_t *to);
void pxi_png_filter_close(pxi_png_filter *self);
