#include "tests/scenes/color.h"

#include <math.h>

color color_from_hex(uint32_t rgba)
{
    color steps = {(float)(rgba >> 24), (float)(rgba >> 16 & 0xff), (float)(rgba >> 8 & 0xff),
                   (float)(rgba & 0xff)};
    return color_scale(steps, 1.0f / 255);
}

uint32_t color_accent(int index)
{
    static const uint32_t accents[] = {CORAL, GOLD, LIME, TEAL, SKY, IRIS, ROSE};
    return accents[(unsigned)index % (sizeof accents / sizeof *accents)];
}

color color_add(color a, color b)
{
    return (color){a.r + b.r, a.g + b.g, a.b + b.b, a.a + b.a};
}

color color_scale(color c, float factor)
{
    return (color){c.r * factor, c.g * factor, c.b * factor, c.a * factor};
}

color color_mix(color from, color to, float share)
{
    return color_add(color_scale(from, 1 - share), color_scale(to, share));
}

static float clamp(float value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

color color_clamp(color c)
{
    return (color){clamp(c.r), clamp(c.g), clamp(c.b), clamp(c.a)};
}

static float decode(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static float encode(float value)
{
    return value < 0.0031308f ? 12.92f * value : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

color color_srgb_to_linear(color c)
{
    return (color){decode(c.r), decode(c.g), decode(c.b), c.a};
}

color color_linear_to_srgb(color c)
{
    return (color){encode(c.r), encode(c.g), encode(c.b), c.a};
}
