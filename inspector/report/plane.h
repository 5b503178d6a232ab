// An image's true samples, in a form that a script can carry. assets/planes.js reads it.
//
// A page cannot get them from an image file: from disk the browser hides the pixels, and a canvas
// would round, premultiply and colour-manage them.
#pragma once

#include "image/pixels.h"
#include "inspector/support/support.h"

// Browsers limit the length of a string, which this keeps clear of even if nothing compresses.
#define PLANE_MOST_BYTES (UINT64_C(256) << 20)

typedef struct plane {
    const uint8_t *data; // packed rows
    uint32_t width, height;
    unsigned channels, depth;
} plane;

plane plane_of(const pxi_pixels *pixels);

// Prints `"name": {...},`. A `base` of the same shape, printed earlier as "golden", is subtracted
// first, which leaves next to nothing of an image that differs little. It may be NULL.
void plane_print(FILE *stream, const char *name, const plane *samples, const plane *base);
