// A pixel of any depth as four floats in 8-bit steps, for the code that reasons about differences.
#pragma once

#include "diff/scan.h"

#include <math.h>
#include <string.h>

typedef float pxi_colour __attribute__((vector_size(16)));
// What comparing two colours gives: -1 in each channel where it holds, else 0.
typedef int32_t pxi_colour_test __attribute__((vector_size(16)));

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// One of the two images.
typedef enum pxi_side {
    PXI_ACTUAL,
    PXI_GOLDEN,
    PXI_SIDES
} pxi_side;

static inline pxi_side pxi_other_side(pxi_side side)
{
    return side == PXI_ACTUAL ? PXI_GOLDEN : PXI_ACTUAL;
}

static inline pxi_colour pxi_colour_all(float value)
{
    return (pxi_colour){value, value, value, value};
}

static inline pxi_colour pxi_colour_choose(pxi_colour_test test, pxi_colour yes, pxi_colour no)
{
    return (pxi_colour)((test & (pxi_colour_test)yes) | (~test & (pxi_colour_test)no));
}

static inline pxi_colour pxi_colour_min(pxi_colour a, pxi_colour b)
{
#ifdef __SSE2__
    return _mm_min_ps(a, b);
#else
    return pxi_colour_choose(a < b, a, b);
#endif
}

static inline pxi_colour pxi_colour_max(pxi_colour a, pxi_colour b)
{
#ifdef __SSE2__
    return _mm_max_ps(a, b);
#else
    return pxi_colour_choose(a > b, a, b);
#endif
}

static inline pxi_colour pxi_colour_clamp(pxi_colour colour, float low, float high)
{
    return pxi_colour_min(pxi_colour_max(colour, pxi_colour_all(low)), pxi_colour_all(high));
}

static inline pxi_colour pxi_colour_abs(pxi_colour colour)
{
    return (pxi_colour)((pxi_colour_test)colour & INT32_MAX);
}

// For values under 2^22: floats of this size have no fraction.
static inline pxi_colour pxi_colour_round(pxi_colour colour)
{
    return colour + 0x1.8p23F - 0x1.8p23F;
}

static inline float pxi_colour_largest(pxi_colour colour)
{
    colour = pxi_colour_max(colour, (pxi_colour){colour[2], colour[3], colour[0], colour[1]});
    return pxi_colour_max(colour, (pxi_colour){colour[1], colour[0], colour[3], colour[2]})[0];
}

static inline float pxi_colour_sum(pxi_colour colour)
{
    return colour[0] + colour[1] + colour[2] + colour[3];
}

static inline float pxi_colour_delta(pxi_colour a, pxi_colour b)
{
    return pxi_colour_largest(pxi_colour_abs(a - b));
}

// From a row in one of the three RGBA formats. NaN and the infinities become three huge values.
static inline pxi_colour pxi_colour_load(const uint8_t *row, pxi_format format, size_t x)
{
    if (format == PXI_FORMAT_RGBA8) {
        int32_t bytes;
        memcpy(&bytes, row + x * sizeof bytes, sizeof bytes);
#ifdef __SSE2__
        __m128i zero = _mm_setzero_si128();
        return _mm_cvtepi32_ps(
            _mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(bytes), zero), zero));
#else
        return (pxi_colour){row[4 * x], row[4 * x + 1], row[4 * x + 2], row[4 * x + 3]};
#endif
    }
    if (format == PXI_FORMAT_RGBA16) {
        uint16_t samples[4];
        memcpy(samples, row + x * sizeof samples, sizeof samples);
        return (pxi_colour){samples[0], samples[1], samples[2], samples[3]} / 257;
    }
    pxi_colour colour;
    memcpy(&colour, row + x * sizeof colour, sizeof colour);
    pxi_colour_test is_number = pxi_colour_abs(colour) <= INFINITY;
    return pxi_colour_choose(is_number, pxi_colour_clamp(colour * 255, -1e30F, 1e30F),
                             pxi_colour_all(2e30F));
}

// Past white, precision is relative, so there a step becomes 1/255 of the value.
static inline pxi_colour pxi_colour_compress(pxi_colour colour)
{
    if (pxi_colour_largest(pxi_colour_abs(colour)) <= 255)
        return colour;
    for (int channel = 0; channel < 4; channel++) {
        float size = fabsf(colour[channel]);
        if (size > 255)
            colour[channel] = copysignf(255 * (1 + logf(size / 255)), colour[channel]);
    }
    return colour;
}

// Copies `count` pixels of a row from `left` on, in the row's format, whether it differs or not.
static inline void pxi_row_copy(const pxi_row *row, const uint8_t *side, size_t left, size_t count,
                                uint8_t *to)
{
    size_t size = pxi_format_size(row->format);
    if (side)
        memcpy(to, side + left * size, count * size);
    else
        pxi_convert_row(to, row->format, row->stored + left * pxi_format_size(row->stored_format),
                        row->stored_format, count);
}
