// A libpng reading session that has read everything before the image data.
#pragma once

#include "image/image.h"

#include <png.h>

typedef struct pxi_libpng {
    png_structp png;
    png_infop info;
    FILE *stream;
    const pxi_image *image;
    pxi_error *error; // set this, and png_jmpbuf(), before each further use of `png`
} pxi_libpng;

// Close the session whatever this returns.
bool pxi_libpng_open(pxi_libpng *session, const pxi_image *image, pxi_error *error);
void pxi_libpng_close(pxi_libpng *session);
