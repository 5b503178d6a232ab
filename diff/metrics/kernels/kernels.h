// The inner loops of FLIP. Every tier is built from body.h and does the same operations on each
// pixel in the same order, so all give the same bits.
#pragma once

#include "base/cpu.h"

#include <stddef.h>

// Kernels work on whole groups of this many floats, past `count` if need be.
#define PXI_FLOAT_GROUP 32
#define PXI_LONGEST_FILTER 68

// One half of a symmetric filter, or of an antisymmetric one if `odd`.
typedef struct pxi_filter {
    float weights[PXI_LONGEST_FILTER + 1];
    int radius;
    bool odd;
} pxi_filter;

// One image's row after filtering.
enum {
    PXI_FLIP_LUMINANCE,
    PXI_FLIP_RED_GREEN,
    PXI_FLIP_BLUE_YELLOW_WIDE, // the sum of these two is the third opponent channel
    PXI_FLIP_BLUE_YELLOW_NARROW,
    PXI_FLIP_EDGE_X,
    PXI_FLIP_EDGE_Y,
    PXI_FLIP_POINT_X,
    PXI_FLIP_POINT_Y,
    PXI_FLIP_SIGNALS
};

typedef struct pxi_flip_kernels {
    // Filters along the direction in which neighbours are `step` floats apart.
    void (*filter)(const pxi_filter *filter, const float *from, ptrdiff_t step, size_t count,
                   float *to);
    // From linear R, G and B to luminance, red-green and blue-yellow. Each set of three planes is
    // `stride` floats apart. Unless `exposure` is 0, light is scaled by it and tone-mapped first.
    void (*to_opponent)(const float *rgb, size_t stride, size_t count, float exposure, float *to);
    // Raises each of `errors` to the pixel's error. An image's signals are `stride` floats apart.
    void (*raise_errors)(const float *actual, const float *golden, size_t stride, size_t count,
                         float *errors);
} pxi_flip_kernels;

extern const pxi_flip_kernels pxi_flip_kernels_plain, pxi_flip_kernels_avx2;

const pxi_flip_kernels *pxi_flip_kernels_for(pxi_tier tier);
