/* Colours as the graphics specifications define them: real numbers, 0 to 1 when displayable. */
#ifndef SCENES_COLOR_H
#define SCENES_COLOR_H

#include <stdint.h>

typedef struct {
    float r, g, b, a;
} color;

/* The palette, as 0xRRGGBBAA. */
#define INK 0x141a33ffu
#define NAVY 0x1f3a68ffu
#define PLUM 0x5a2a6effu
#define PINE 0x12524fffu
#define TEAL 0x1fb5a8ffu
#define SKY 0x58b4f0ffu
#define IRIS 0x7a68e8ffu
#define ROSE 0xe8508cffu
#define CORAL 0xf5704effu
#define GOLD 0xf7c548ffu
#define LIME 0x9ad858ffu
#define CREAM 0xf6eedcffu
#define WITH_ALPHA(rgba, alpha) (((rgba) & ~0xffu) | (alpha))

color color_from_hex(uint32_t rgba);
/* One of the palette's bright colours; neighbouring indices give different ones. */
uint32_t color_accent(int index);

color color_add(color a, color b);
color color_scale(color c, float factor);
color color_mix(color from, color to, float share);
color color_clamp(color c);

/* The sRGB transfer functions (OpenGL 4.5, equations 8.17 and 17.1). Alpha is left alone. */
color color_srgb_to_linear(color c);
color color_linear_to_srgb(color c);

#endif
