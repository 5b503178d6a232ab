// The faults that an audit inflicts on a golden.
#pragma once

#include "diff/colour.h"
#include "inspector/compare/rule.h"

// A golden in memory, with what is known about the part of it that its rule compares.
typedef struct specimen {
    pxi_pixels pixels; // RGBA at the file's depth
    pxi_image *image;  // of those pixels
    float same_within; // steps: the rounding of the file's depth
    pxi_colour background;
    size_t background_at; // a pixel of that colour
    uint64_t compared_pixels, background_pixels;
    pxi_rectangle patch; // the compared square that is least like the background
} specimen;

// Close it whatever this returns.
bool specimen_open(specimen *self, const char *path, const rule *held_to, pxi_error *error);
void specimen_close(specimen *self);

typedef struct damage {
    const char *name;
    const char *description;
    // `to` starts as a copy of the specimen.
    void (*inflict)(const specimen *from, pxi_pixels *to);
} damage;

#define DAMAGE_KINDS 9
extern const damage damages[DAMAGE_KINDS];
