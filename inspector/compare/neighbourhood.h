// `inspect`: the pixels of one or two images around a place.
#pragma once

#include "image/pixels.h"
#include "inspector/support/support.h"

typedef struct neighbourhood {
    size_t image_count;
    pxi_pixels pixels[2]; // of the area, or of as much of it as each image has
    unsigned copy_scale;  // see diff/float_copies.h
    pxi_rectangle area;
    uint32_t x, y;          // the place
    uint32_t width, height; // of the two images together
} neighbourhood;

// `paths` is an image, or an actual image and its golden. Release the neighbourhood whatever this
// returns.
bool neighbourhood_load(neighbourhood *self, char *const *paths, const char *layer,
                        pxi_rectangle at, uint32_t radius, pxi_error *error);
void neighbourhood_release(neighbourhood *self);

void neighbourhood_describe(const neighbourhood *self, json_t *document);
// The place's values, and with `names` for the images, a grid of the area for each.
void neighbourhood_print(const neighbourhood *self, char *const *names);
