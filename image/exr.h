// OpenEXR files. They are read like any other image, through pxi_image_open().
#pragma once

#include "image/pixels.h"

typedef struct pxi_exr_options {
    const char *renderer; // recorded in an attribute, and read back as pxi_image's `renderer`
    bool drop_alpha;
    bool for_keeping; // compress hard, and reach the disk before returning
} pxi_exr_options;

// Writes PXI_FORMAT_RGBA_FLOAT pixels without loss; a negative stride flips the rows. `options`
// may be NULL. The file is replaced atomically.
bool pxi_exr_write(const pxi_pixels *pixels, const char *path, const pxi_exr_options *options,
                   pxi_error *error);
