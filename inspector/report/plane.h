// An image's true samples, in a form that a script can carry. assets/planes.js reads it.
//
// A page cannot get them from an image file: from disk the browser hides the pixels, and a canvas
// would round, premultiply and colour-manage them.
#pragma once

#include "inspector/support/support.h"

// Browsers limit the length of a string, which this keeps clear of even if nothing compresses.
#define PLANE_MOST_BYTES (UINT64_C(256) << 20)

typedef struct plane_shape {
    uint32_t width, height;
    unsigned channels, depth;
} plane_shape;

// Prints items of a list as its rows come, so several planes can share the stream.
typedef struct plane plane;

// Where that packs better, a row is stored against the same row of `golden`, which must get its
// rows first. It may be NULL, and is ignored if it has another width.
plane *plane_open(FILE *stream, const char *name, plane_shape shape, const plane *golden);
void plane_add_row(plane *self, const void *pixels);
// Takes NULL too.
void plane_close(plane *self);
