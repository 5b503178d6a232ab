// A rule's masks, joined into one image.
#pragma once

#include "image/pixels.h"
#include "inspector/support/support.h"

typedef struct joined_mask {
    pxi_image *image;  // NULL if there are no masks
    pxi_pixels pixels; // behind it, if there are several
} joined_mask;

// Close the mask whatever this returns.
bool masks_open(joined_mask *self, const string_list *paths, pxi_error *error);
void masks_close(joined_mask *self);
// Writes the masks as one grey PNG, white where pixels are left out.
bool masks_write(const string_list *paths, const char *output, pxi_error *error);
