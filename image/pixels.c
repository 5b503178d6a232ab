#include "image/pixels.h"

#include "base/size.h"
#include "image/kernels/kernels.h"

#include <string.h>

#define ABSENT (-1)

static const struct {
    unsigned channels, depth;
    int place[4]; // of R, G, B and A within a pixel
} formats[] = {
    [PXI_FORMAT_RGBA8] = {4, 8, {0, 1, 2, 3}},
    [PXI_FORMAT_RGB8] = {3, 8, {0, 1, 2, ABSENT}},
    [PXI_FORMAT_BGRA8] = {4, 8, {2, 1, 0, 3}},
    [PXI_FORMAT_GREY8] = {1, 8, {0, 0, 0, ABSENT}},
    [PXI_FORMAT_RGBA16] = {4, 16, {0, 1, 2, 3}},
    [PXI_FORMAT_RGB16] = {3, 16, {0, 1, 2, ABSENT}},
    [PXI_FORMAT_GREY16] = {1, 16, {0, 0, 0, ABSENT}},
    [PXI_FORMAT_RGBA_FLOAT] = {4, 32, {0, 1, 2, 3}},
};

bool pxi_format_is_known(pxi_format format)
{
    return (size_t)format < PXI_COUNT(formats);
}

unsigned pxi_format_channels(pxi_format format)
{
    return formats[format].channels;
}

unsigned pxi_format_depth(pxi_format format)
{
    return formats[format].depth;
}

size_t pxi_format_size(pxi_format format)
{
    return formats[format].channels * formats[format].depth / 8;
}

pxi_format pxi_format_common(pxi_format first, pxi_format second)
{
    unsigned depth = PXI_MAX(formats[first].depth, formats[second].depth);
    return depth == 8 ? PXI_FORMAT_RGBA8 : depth == 16 ? PXI_FORMAT_RGBA16 : PXI_FORMAT_RGBA_FLOAT;
}

double pxi_format_maximum(pxi_format format)
{
    return formats[format].depth == 8 ? 255 : formats[format].depth == 16 ? 65535 : 1;
}

bool pxi_pixels_allocate(pxi_pixels *pixels, uint32_t width, uint32_t height, pxi_format format,
                         pxi_error *error)
{
    size_t stride = width * pxi_format_size(format);
    *pixels =
        (pxi_pixels){pxi_allocate(height, stride, error), width, height, (ptrdiff_t)stride, format};
    return pixels->data != NULL;
}

// Through memcpy, because a caller's buffer need not be aligned.
static float read_sample(const uint8_t *row, unsigned depth, size_t index)
{
    if (depth == 8)
        return row[index];
    if (depth == 16) {
        uint16_t sample;
        memcpy(&sample, row + index * sizeof sample, sizeof sample);
        return sample;
    }
    float sample;
    memcpy(&sample, row + index * sizeof sample, sizeof sample);
    return sample;
}

void pxi_read_pixel(const void *row, pxi_format format, size_t x, double rgba[4])
{
    for (int channel = 0; channel < 4; channel++) {
        int place = formats[format].place[channel];
        rgba[channel] = place == ABSENT ? pxi_format_maximum(format)
                                        : read_sample(row, formats[format].depth,
                                                      x * formats[format].channels + place);
    }
}

// Repeating the byte of an 8-bit sample makes it 16 bits deep.
static pxi_recipe recipe_for(pxi_format to, pxi_format from)
{
    unsigned to_bytes = formats[to].depth / 8, from_bytes = formats[from].depth / 8;
    pxi_recipe recipe = {.from_size = formats[from].channels * from_bytes, .to_size = 4 * to_bytes};
    for (unsigned at = 0; at < recipe.to_size; at++) {
        int place = formats[from].place[at / to_bytes];
        recipe.sources[at] =
            place == ABSENT ? PXI_FULL_BYTE : (uint8_t)(place * from_bytes + at % from_bytes);
    }
    return recipe;
}

static void convert_to_floats(float *to, const uint8_t *from, pxi_format format, size_t width)
{
    unsigned depth = formats[format].depth, channels = formats[format].channels;
    float maximum = (float)pxi_format_maximum(format);
    for (int channel = 0; channel < 4; channel++) {
        int place = formats[format].place[channel];
        for (size_t x = 0; x < width; x++)
            to[4 * x + channel] =
                place == ABSENT ? 1 : read_sample(from, depth, x * channels + place) / maximum;
    }
}

void pxi_convert_row(void *to, pxi_format to_format, const void *from, pxi_format from_format,
                     size_t width)
{
    if (to_format == from_format)
        memcpy(to, from, width * pxi_format_size(to_format));
    else if (to_format == PXI_FORMAT_RGBA8 && from_format == PXI_FORMAT_RGB8)
        pxi_image_kernels_in_use()->add_alpha(to, from, width);
    else if (to_format == PXI_FORMAT_RGBA_FLOAT)
        convert_to_floats(to, from, from_format, width);
    else {
        const pxi_recipe recipe = recipe_for(to_format, from_format);
        pxi_image_kernels_in_use()->rearrange(to, from, width, &recipe);
    }
}
