#pragma once

#include "image/metadata/metadata.h"
#include "image/pixels.h"

#include <stdio.h>

typedef struct pxi_png_text {
    const char *keyword, *value; // in ASCII
} pxi_png_text;

typedef struct pxi_png_options {
    const char *renderer;         // recorded in a text chunk
    pxi_png_text text;            // one more text chunk, if it has a keyword
    const pxi_metadata *metadata; // recorded as far as PNG can say it; not with a palette
    const uint8_t (*palette)[3];  // makes GREY8 samples indices into these colours
    unsigned palette_size;
    size_t
        piece_size;   // for keeping: the bytes of rows that are compressed at once; 0 for the usual
    unsigned threads; // 0: all processors
    bool drop_alpha;
    bool for_keeping; // compress hard, which is far slower, and reach the disk before returning
} pxi_png_options;

// Any format but float, at its own depth; a negative stride flips the rows. The bytes written do
// not depend on the number of threads.
// `options` may be NULL. The file is replaced atomically.
bool pxi_png_write(const pxi_pixels *pixels, const char *path, const pxi_png_options *options,
                   pxi_error *error);
// The caller checks the stream for errors.
bool pxi_png_write_stream(const pxi_pixels *pixels, FILE *stream, const pxi_png_options *options,
                          pxi_error *error);
// The same for any image, a band at a time, and always for keeping.
bool pxi_png_write_image(const pxi_image *image, FILE *stream, const pxi_png_options *options,
                         pxi_error *error);
