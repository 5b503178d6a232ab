// Private to this folder.
// The golden that an audit damages.
#pragma once

#include "diff/colour.h"
#include "inspector/compare/pair.h"

// A golden in memory, with what is known about the part of it that its rule compares.
typedef struct specimen {
    pxi_pixels pixels; // RGBA at the file's depth
    pxi_image *image;  // of those pixels
    float same_within; // steps: the rounding of the file's depth
    pxi_colour background;
    size_t background_at; // a pixel of that colour
    uint64_t compared_pixels, background_pixels;
    pxi_rectangle patch; // the compared square that is least like the background
    bool names_renderer;
} specimen;

// Close it whatever this returns.
bool specimen_open(specimen *self, const char *path, const comparer *with, pxi_error *error);
void specimen_close(specimen *self);
