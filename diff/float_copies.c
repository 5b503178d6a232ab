#include "diff/float_copies.h"

#include "base/size.h"

#include <string.h>

// A half has this many fewer bits of fraction than a float.
#define BITS_BEYOND_HALF 13

unsigned pxi_copy_scale(pxi_format first, pxi_format second)
{
    if ((first == PXI_FORMAT_RGBA_FLOAT) == (second == PXI_FORMAT_RGBA_FLOAT))
        return 0;
    return (unsigned)pxi_format_maximum(first == PXI_FORMAT_RGBA_FLOAT ? second : first);
}

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

// Multiplying by a rounded 1/255 gives the nearest float or one of its neighbours. Black and white
// need no rounding, so only 0 and 1 stand for them.
double pxi_copied_sample(double sample, unsigned scale)
{
    if (!scale || !(sample >= 0 && sample <= 1))
        return -1;
    unsigned whole = (unsigned)(sample * scale + 0.5);
    float nearest = (float)whole / (float)scale;
    uint32_t bits = bits_of((float)sample), exact = bits_of(nearest);
    bool is_copy =
        whole == 0 || whole == scale ? sample == nearest : bits >= exact - 1 && bits <= exact + 1;
    return is_copy ? (double)whole : -1;
}

// Halves tell all 8-bit samples apart, so the nearest half is a copy too. A 16-bit sample does not
// survive in one.
static bool is_copy_of(float sample, float converted, unsigned scale)
{
    const uint32_t unit = 1 << BITS_BEYOND_HALF;
    return pxi_copied_sample(sample, scale) == (unsigned)((double)converted * scale + 0.5) ||
           (scale == 255 && bits_of(sample) == (bits_of(converted) + unit / 2) / unit * unit);
}

void pxi_match_copies(const pxi_pixels *floats, const pxi_pixels *converted, unsigned scale)
{
    size_t count = 4 * (size_t)PXI_MIN(floats->width, converted->width);
    for (uint32_t y = 0; scale && y < PXI_MIN(floats->height, converted->height); y++) {
        const float *ours = (const float *)pxi_pixels_row(floats, y);
        float *theirs = (float *)pxi_pixels_row(converted, y);
        for (size_t at = 0; at < count; at++)
            if (ours[at] != theirs[at] && is_copy_of(ours[at], theirs[at], scale))
                theirs[at] = ours[at];
    }
}
