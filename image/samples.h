// How the samples that a file stores become a row of one of our formats, with nothing lost.
#pragma once

#include "image/pixels.h"

#include <string.h>

// The format for whole numbers from 0 to `maximum`. Two channels are grey and alpha. 8 bits are
// used only where they hold every sample exactly.
pxi_format pxi_format_for_samples(unsigned channels, uint32_t maximum);

// Stores a number from 0 to `maximum` as sample `index` of a row that is 8 or 16 bits deep.
static inline void pxi_put_sample(void *row, unsigned depth, size_t index, uint32_t sample,
                                  uint32_t maximum)
{
    if (depth == 8)
        ((uint8_t *)row)[index] = (uint8_t)(sample * 255 / maximum);
    else
        ((uint16_t *)row)[index] = (uint16_t)((sample * 65535 + maximum / 2) / maximum);
}

// The row starts with `width` pixels of `channels` samples each, at the depth of `format`. If that
// has more channels, this moves them to their places, repeats grey, and adds an opaque alpha.
void pxi_spread_channels(uint8_t *row, size_t width, unsigned channels, pxi_format format);

static inline float pxi_float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline float pxi_float_from_half(uint16_t half)
{
    uint32_t sign = (uint32_t)(half >> 15) << 31, size = half & 0x7fff;
    if (size < 0x400)
        return (float)size * (sign ? -0x1p-24F : 0x1p-24F);
    return pxi_float_from_bits(sign | ((size << 13) + ((size >= 0x7c00 ? 224U : 112U) << 23)));
}
