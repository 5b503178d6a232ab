// A view of pixels in memory, and conversions between their formats.
#pragma once

#include "base/error.h"

typedef struct pxi_pixels {
    uint8_t *data; // the top row
    uint32_t width, height;
    ptrdiff_t stride;
    pxi_format format;
} pxi_pixels;

bool pxi_format_is_known(pxi_format format);
unsigned pxi_format_channels(pxi_format format);
unsigned pxi_format_depth(pxi_format format); // bits per sample
size_t pxi_format_size(pxi_format format);    // bytes per pixel
// The RGBA format at the greater of the two depths.
pxi_format pxi_format_common(pxi_format first, pxi_format second);
// The value of a full sample: 255, 65535 or 1.
double pxi_format_maximum(pxi_format format);

static inline uint8_t *pxi_pixels_row(const pxi_pixels *pixels, uint32_t y)
{
    return pixels->data + (ptrdiff_t)y * pixels->stride;
}

// The same memory with the last row first.
static inline pxi_pixels pxi_pixels_upside_down(const pxi_pixels *pixels)
{
    return (pxi_pixels){pxi_pixels_row(pixels, pixels->height - 1), pixels->width, pixels->height,
                        -pixels->stride, pixels->format};
}

// Packed and zeroed. Release with free(pixels->data).
bool pxi_pixels_allocate(pxi_pixels *pixels, uint32_t width, uint32_t height, pxi_format format,
                         pxi_error *error);

// `to_format` is `from_format`, or an RGBA format that is at least as deep, so nothing is lost.
void pxi_convert_row(void *to, pxi_format to_format, const void *from, pxi_format from_format,
                     size_t width);

// One pixel as R, G, B and A, in the format's own units.
void pxi_read_pixel(const void *row, pxi_format format, size_t x, double rgba[4]);
