// Arithmetic on LANES floats at once. The includer defines LANES, TARGET and SQUARE_ROOT.
#pragma once

#include "base/cpu.h"

#include <stdint.h>
#include <string.h>

typedef float floats __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t integers __attribute__((vector_size(LANES * sizeof(int32_t))));

TARGET PXI_INLINE floats load(const float *from)
{
    floats value;
    memcpy(&value, from, sizeof value);
    return value;
}

TARGET PXI_INLINE void store(float *to, floats value)
{
    memcpy(to, &value, sizeof value);
}

TARGET PXI_INLINE floats all(float value)
{
    return value - (floats){0};
}

TARGET PXI_INLINE floats choose(integers where, floats there, floats elsewhere)
{
    return (floats)((where & (integers)there) | (~where & (integers)elsewhere));
}

TARGET PXI_INLINE floats larger(floats first, floats second)
{
    return choose(first > second, first, second);
}

// NaN becomes 0.
TARGET PXI_INLINE floats clamp(floats value, float highest)
{
    return (floats)((value > 0) & (integers)choose(value < highest, value, all(highest)));
}

TARGET PXI_INLINE floats magnitude(floats value)
{
    return (floats)((integers)value & INT32_MAX);
}

TARGET PXI_INLINE floats length(floats x, floats y)
{
    floats squared = x * x + y * y;
    return SQUARE_ROOT(squared);
}

// For a value over 0. Its mantissa is taken between the roots of 1/2 and 2, where the series for
// the inverse hyperbolic tangent needs only four terms.
TARGET PXI_INLINE floats logarithm_base_2(floats value)
{
    const int32_t root_of_half = 0x3f3504f3;
    integers bits = (integers)value - root_of_half;
    floats mantissa = (floats)((bits & 0x7fffff) + root_of_half);
    floats ratio = (mantissa - 1) / (mantissa + 1), square = ratio * ratio;
    floats series = 1 + square * (1 / 3.0F + square * (1 / 5.0F + square * (1 / 7.0F)));
    return __builtin_convertvector(bits >> 23, floats) + 2.88539008F * ratio * series;
}

// For an exponent from -126 to 126: the nearest whole power, times a Taylor series for the rest.
TARGET PXI_INLINE floats two_to_the(floats exponent)
{
    integers biased = __builtin_convertvector(exponent + 127.5F, integers);
    floats rest = (exponent - __builtin_convertvector(biased - 127, floats)) * 0.693147181F;
    floats tail = 1 / 24.0F + rest * (1 / 120.0F + rest * (1 / 720.0F));
    return (floats)(biased << 23) *
           (1 + rest * (1 + rest * (0.5F + rest * (1 / 6.0F + rest * tail))));
}

// For an exponent from 0 to 1. Next to nothing gives 0.
TARGET PXI_INLINE floats power(floats base, floats exponent)
{
    const float least = 1e-30F;
    floats result = two_to_the(exponent * logarithm_base_2(larger(base, all(least))));
    return (floats)((base > least) & (integers)result);
}

// Dividing a float's bits by three comes within 4% of the root, and each of Halley's steps cubes
// the error.
TARGET PXI_INLINE floats cube_root(floats value)
{
    floats third = __builtin_convertvector((integers)value, floats) * (1 / 3.0F);
    floats root = (floats)(__builtin_convertvector(third, integers) + 0x2a510000);
    for (int step = 0; step < 2; step++) {
        floats cube = root * root * root;
        root += root * ((value - cube) / (cube + cube + value));
    }
    return root;
}
