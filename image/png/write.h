#pragma once

#include "image/metadata/metadata.h"
#include "image/pixels.h"

#include <stdio.h>

typedef struct pxi_png_options {
    const char *renderer;         // recorded in a text chunk
    const pxi_metadata *metadata; // recorded as far as PNG can say it; not with a palette
    const uint8_t (*palette)[3];  // makes GREY8 samples indices into these colours
    unsigned palette_size;
    unsigned threads; // 0: all processors
    bool drop_alpha;
    bool for_keeping; // compress hard, which is far slower, and reach the disk before returning
} pxi_png_options;

// Any format but float, at its own depth; a negative stride flips the rows. The bytes written do
// not depend on the number of threads, but unless `for_keeping` is set, ISA-L may compress the same
// pixels differently in another process.
// `options` may be NULL. The file is replaced atomically.
bool pxi_png_write(const pxi_pixels *pixels, const char *path, const pxi_png_options *options,
                   pxi_error *error);
// The caller checks the stream for errors.
bool pxi_png_write_stream(const pxi_pixels *pixels, FILE *stream, const pxi_png_options *options,
                          pxi_error *error);
