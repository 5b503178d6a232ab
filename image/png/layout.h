// How a PNG stores its pixels, and how they become a row in the image's format.
#pragma once

#include "image/kernels/kernels.h"
#include "image/png/libpng.h"

typedef struct pxi_png_layout {
    const pxi_image *image;
    size_t row_size, pixel_size; // in bytes, rounded up
    unsigned depth;
    bool is_image_format; // so the rows need no expanding
    // Grey of under 8 bits has a palette too. Without one, the recipe applies.
    unsigned palette_size;
    uint8_t palette[256][4];
    pxi_recipe recipe;
} pxi_png_layout;

pxi_format pxi_png_format(const pxi_libpng *session);
// Whether one colour stands for transparency. Expanding does not apply that.
bool pxi_png_has_colour_key(const pxi_libpng *session);

// From a session that has no transformations.
void pxi_png_get_layout(pxi_png_layout *layout, const pxi_libpng *session);
// From the file.
bool pxi_png_read_layout(pxi_png_layout *layout, const pxi_image *image, pxi_error *error);
// With a palette, `row` and `stored` may be the same.
bool pxi_png_expand_row(const pxi_png_layout *layout, uint8_t *row, const uint8_t *stored,
                        pxi_error *error);
