// Each damage is one that a person would notice with the two images side by side.
#include "inspector/tolerance/damage.h"

#define TINT 8 // steps
#define DARKENING 0.95F
#define EDGE_CONTRAST 32 // steps

typedef pxi_colour recolouring(const pxi_pixels *from, uint32_t x, uint32_t y);

static void copy_pixel(const specimen *from, size_t index, pxi_pixels *to, size_t x, size_t y)
{
    size_t size = pxi_format_size(to->format);
    memcpy(to->data + (y * to->width + x) * size, from->pixels.data + index * size, size);
}

// The nearest pixel that exists.
static pxi_colour colour_near(const pxi_pixels *from, int64_t x, int64_t y)
{
    x = PXI_MIN(PXI_MAX(x, 0), from->width - 1);
    y = PXI_MIN(PXI_MAX(y, 0), from->height - 1);
    return pxi_colour_load(pxi_pixels_row(from, (uint32_t)y), from->format, (size_t)x);
}

static void store(pxi_pixels *to, size_t x, uint32_t y, pxi_colour colour)
{
    uint8_t *row = pxi_pixels_row(to, y);
    pxi_colour clipped = pxi_colour_clamp(colour, 0, 255);
    for (size_t channel = 0; channel < 4; channel++)
        if (to->format == PXI_FORMAT_RGBA8)
            row[4 * x + channel] = (uint8_t)pxi_colour_round(clipped)[channel];
        else if (to->format == PXI_FORMAT_RGBA16)
            ((uint16_t *)row)[4 * x + channel] = (uint16_t)pxi_colour_round(clipped * 257)[channel];
        else
            ((float *)row)[4 * x + channel] = colour[channel] / 255;
}

// Leaves alone what is not finite, or every rule would seem to catch the damage.
static void recolour(const specimen *from, pxi_pixels *to, recolouring *change)
{
    for (uint32_t y = 0; y < to->height; y++)
        for (uint32_t x = 0; x < to->width; x++) {
            pxi_colour before = colour_near(&from->pixels, x, y),
                       after = change(&from->pixels, x, y);
            float largest = pxi_colour_largest(pxi_colour_abs(before) + pxi_colour_abs(after));
            if (largest < 1e27F && pxi_colour_delta(before, after) > 0)
                store(to, x, y, after);
        }
}

static void clear_area(const specimen *from, pxi_pixels *to, pxi_rectangle area)
{
    for (size_t y = area.y; y < area.y + area.height; y++)
        for (size_t x = area.x; x < area.x + area.width; x++)
            copy_pixel(from, from->background_at, to, x, y);
}

static void blank(const specimen *from, pxi_pixels *to)
{
    clear_area(from, to, (pxi_rectangle){0, 0, to->width, to->height});
}

static void remove_patch(const specimen *from, pxi_pixels *to)
{
    clear_area(from, to, from->patch);
}

static void shift(const specimen *from, pxi_pixels *to)
{
    for (size_t y = 0; y < to->height; y++)
        for (size_t x = 0; x < to->width; x++)
            copy_pixel(from, (y - (y > 0)) * to->width + x - (x > 0), to, x, y);
}

static void flip(const specimen *from, pxi_pixels *to)
{
    for (uint32_t y = 0; y < to->height; y++)
        memcpy(pxi_pixels_row(to, y), pxi_pixels_row(&from->pixels, to->height - 1 - y),
               (size_t)to->stride);
}

static void mirror(const specimen *from, pxi_pixels *to)
{
    for (size_t y = 0; y < to->height; y++)
        for (size_t x = 0; x < to->width; x++)
            copy_pixel(from, (y + 1) * to->width - 1 - x, to, x, y);
}

// Both ways, so that it shows on black and on white.
static pxi_colour tinted(const pxi_pixels *from, uint32_t x, uint32_t y)
{
    return colour_near(from, x, y) + (pxi_colour){-TINT, 0, TINT, 0};
}

static pxi_colour darkened(const pxi_pixels *from, uint32_t x, uint32_t y)
{
    return colour_near(from, x, y) * (pxi_colour){DARKENING, DARKENING, DARKENING, 1};
}

// A pixel between two far-apart neighbours takes the colour of the one that it is nearer to.
static pxi_colour aliased(const pxi_pixels *from, uint32_t x, uint32_t y)
{
    pxi_colour colour = colour_near(from, x, y), result = colour;
    float best_contrast = EDGE_CONTRAST;
    for (int down = 0; down < 2; down++) {
        pxi_colour first = colour_near(from, (int64_t)x - !down, (int64_t)y - down);
        pxi_colour second = colour_near(from, (int64_t)x + !down, (int64_t)y + down);
        float contrast = pxi_colour_delta(first, second);
        float to_first = pxi_colour_delta(colour, first),
              to_second = pxi_colour_delta(colour, second);
        if (contrast > best_contrast && to_first + to_second <= contrast + 2) {
            best_contrast = contrast;
            result = to_first < to_second ? first : second;
        }
    }
    return result;
}

static pxi_colour blurred(const pxi_pixels *from, uint32_t x, uint32_t y)
{
    pxi_colour sum = {0};
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += colour_near(from, (int64_t)x + dx, (int64_t)y + dy) *
                   (float)((dx ? 1 : 2) * (dy ? 1 : 2));
    return sum / 16;
}

static void tint(const specimen *from, pxi_pixels *to)
{
    recolour(from, to, tinted);
}

static void darken(const specimen *from, pxi_pixels *to)
{
    recolour(from, to, darkened);
}

static void alias(const specimen *from, pxi_pixels *to)
{
    recolour(from, to, aliased);
}

static void blur(const specimen *from, pxi_pixels *to)
{
    recolour(from, to, blurred);
}

const damage damages[DAMAGE_KINDS] = {
    [DAMAGE_BLANK] = {"nothing drawn but the background", blank},
    [DAMAGE_SHIFTED] = {"moved one pixel right and down", shift},
    [DAMAGE_FLIPPED] = {"upside down", flip},
    [DAMAGE_MIRRORED] = {"left and right exchanged", mirror},
    [DAMAGE_TINTED] = {"red 8 steps lower and blue 8 higher", tint},
    [DAMAGE_DARKENED] = {"5% darker", darken},
    [DAMAGE_PATCH] = {"an 8x8 patch removed", remove_patch},
    [DAMAGE_ALIASED] = {"anti-aliasing lost", alias},
    [DAMAGE_BLURRED] = {"texture detail lost to a 3x3 blur", blur},
};
