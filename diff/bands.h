// Decodes two images at once, in a few reused bands that stay in the cache.
#pragma once

#include "image/image.h"

// Gets the rows from `top` down of both images, which it may overwrite. The bands differ in size if
// the images do. Calls come in order and one at a time, but not always on the same thread.
typedef bool pxi_band_visitor(void *context, uint32_t top, const pxi_pixels *actual,
                              const pxi_pixels *golden, pxi_error *error);

// Visits the rows that both images have. Both are read to their ends, so that damage anywhere is
// an error. `threads` 0 means as many as help.
bool pxi_walk_bands(const pxi_image *actual, const pxi_image *golden, unsigned threads,
                    pxi_band_visitor *visit, void *context, pxi_error *error);
