// Compresses a PNG's image data for keeping: slower than deflate.h, but smaller and repeatable.
#pragma once

#include "image/image.h"

// Writes the IDAT chunks, in bounded memory. `channels` is the number that the file has.
bool pxi_png_pack(const pxi_image *image, unsigned channels, size_t piece_size, FILE *stream,
                  pxi_error *error);
