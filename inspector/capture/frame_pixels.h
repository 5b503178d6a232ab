// From pixels as the hook sends them to pixels as the image library takes them.
#pragma once

#include "image/pixels.h"
#include "inspector/capture/record.h"

// A view of a record's image with its top row first, in 8 bits, 16 bits or float. Formats that the
// image library lacks are converted, which replaces received->pixels; do this once for a record.
pxi_pixels frame_pixels(record *received);

// Whether the picture has only one colour. Alpha is left out, as it is from most files.
bool frame_is_plain(const pxi_pixels *pixels);

// ".png", or ".exr" for float pixels.
const char *frame_extension(const pxi_pixels *pixels);
bool frame_write(const pxi_pixels *pixels, const char *path, bool alpha, const char *renderer,
                 pxi_error *error);
