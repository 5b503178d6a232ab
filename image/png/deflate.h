// Turns pixels into a PNG's image data.
#pragma once

#include "image/pixels.h"

typedef struct pxi_png_rows {
    const pxi_pixels *pixels;
    unsigned channels; // in the file
    size_t size;       // of a row in the file, without its filter byte
    bool indexed;
} pxi_png_rows;

static inline pxi_png_rows pxi_png_rows_of(const pxi_pixels *pixels, unsigned channels)
{
    size_t size = (size_t)pixels->width * channels * pxi_format_depth(pixels->format) / 8;
    return (pxi_png_rows){pixels, channels, size, false};
}

// Row `y` as the file stores it before filtering. `buffer` holds `size` bytes and may go unused.
const uint8_t *pxi_png_pack_row(const pxi_png_rows *rows, uint32_t y, uint8_t *buffer);

// One zlib stream, cut into pieces that were compressed at the same time.
typedef struct pxi_png_piece {
    uint8_t *data;
    size_t size;
    uint32_t adler;
} pxi_png_piece;

typedef struct pxi_png_data {
    pxi_png_piece *pieces;
    size_t count;
} pxi_png_data;

// Release the data whatever this returns.
bool pxi_png_deflate(const pxi_png_rows *rows, unsigned threads, pxi_png_data *data,
                     pxi_error *error);
void pxi_png_data_release(pxi_png_data *data);
