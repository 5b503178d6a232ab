#include "inspector/capture/frame_pixels.h"

#include "image/exr.h"
#include "image/png/write.h"

// To the nearest 16-bit value, so that 1023 becomes 65535.
static uint16_t widen(uint32_t value, uint32_t maximum)
{
    return (uint16_t)(((value & maximum) * 65535 + maximum / 2) / maximum);
}

static void widen_packed_row(uint16_t *to, const uint32_t *from, uint32_t width, bool blue_first)
{
    for (uint32_t x = 0; x < width; x++, to += 4) {
        to[blue_first ? 2 : 0] = widen(from[x], 1023);
        to[1] = widen(from[x] >> 10, 1023);
        to[blue_first ? 0 : 2] = widen(from[x] >> 20, 1023);
        to[3] = widen(from[x] >> 30, 3);
    }
}

static float half_value(uint16_t half)
{
    int exponent = half >> 10 & 31, fraction = half & 1023;
    float magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                      : exponent == 0 ? ldexpf((float)fraction, -24)
                                      : ldexpf((float)(fraction + 1024), exponent - 25);
    return half >> 15 ? -magnitude : magnitude;
}

static void convert_row(void *to, const void *from, const struct capture_image *image)
{
    if (image->format == CAPTURE_FORMAT_RGBA16F) {
        for (uint32_t i = 0; i < 4 * image->width; i++)
            ((float *)to)[i] = half_value(((const uint16_t *)from)[i]);
    } else if (image->format == CAPTURE_FORMAT_DEPTH32F) {
        for (uint32_t x = 0; x < image->width; x++)
            ((uint16_t *)to)[x] =
                (uint16_t)lrint(65535 * fmin(fmax(((const float *)from)[x], 0), 1));
    } else {
        widen_packed_row(to, from, image->width, image->format == CAPTURE_FORMAT_BGR10_A2);
    }
}

pxi_pixels frame_pixels(record *received)
{
    static const struct {
        pxi_format format;
        bool converted;
    } formats[CAPTURE_FORMAT_COUNT] = {
        [CAPTURE_FORMAT_RGBA8] = {PXI_FORMAT_RGBA8, false},
        [CAPTURE_FORMAT_BGRA8] = {PXI_FORMAT_BGRA8, false},
        [CAPTURE_FORMAT_RGB10_A2] = {PXI_FORMAT_RGBA16, true},
        [CAPTURE_FORMAT_BGR10_A2] = {PXI_FORMAT_RGBA16, true},
        [CAPTURE_FORMAT_RGBA16] = {PXI_FORMAT_RGBA16, false},
        [CAPTURE_FORMAT_RGBA16F] = {PXI_FORMAT_RGBA_FLOAT, true},
        [CAPTURE_FORMAT_RGBA32F] = {PXI_FORMAT_RGBA_FLOAT, false},
        [CAPTURE_FORMAT_DEPTH16] = {PXI_FORMAT_GREY16, false},
        [CAPTURE_FORMAT_DEPTH32F] = {PXI_FORMAT_GREY16, true},
    };
    const struct capture_image *image = &received->image;
    pxi_pixels pixels = {received->pixels, image->width, image->height, image->stride,
                         formats[image->format].format};
    if (formats[image->format].converted) {
        pixels.stride = (ptrdiff_t)(pixels.width * pxi_format_size(pixels.format));
        pixels.data = must_allocate(pixels.height, (size_t)pixels.stride);
        for (uint32_t y = 0; y < pixels.height; y++)
            convert_row(pxi_pixels_row(&pixels, y), received->pixels + (size_t)y * image->stride,
                        image);
        record_release_pixels(received);
        received->pixels = pixels.data;
    }
    // The one place where GL's rows are flipped.
    if (image->bottom_up) {
        pixels.data = pxi_pixels_row(&pixels, pixels.height - 1);
        pixels.stride = -pixels.stride;
    }
    return pixels;
}

bool frame_is_plain(const pxi_pixels *pixels)
{
    const void *top = pxi_pixels_row(pixels, 0);
    double first[4], rgba[4];
    pxi_read_pixel(top, pixels->format, 0, first);
    for (uint32_t y = 0; y < pixels->height; y++) {
        const void *row = pxi_pixels_row(pixels, y);
        if (y > 0 && memcmp(row, top, pixels->width * pxi_format_size(pixels->format)) == 0)
            continue;
        for (uint32_t x = 0; x < pixels->width; x++) {
            pxi_read_pixel(row, pixels->format, x, rgba);
            if (rgba[0] != first[0] || rgba[1] != first[1] || rgba[2] != first[2])
                return false;
        }
    }
    return true;
}

const char *frame_extension(const pxi_pixels *pixels)
{
    return pixels->format == PXI_FORMAT_RGBA_FLOAT ? ".exr" : ".png";
}

bool frame_write(const pxi_pixels *pixels, const char *path, bool alpha, const char *renderer,
                 pxi_error *error)
{
    if (pixels->format == PXI_FORMAT_RGBA_FLOAT)
        return pxi_exr_write(pixels, path,
                             &(pxi_exr_options){.renderer = renderer, .drop_alpha = !alpha}, error);
    const pxi_png_options options = {.renderer = renderer, .drop_alpha = !alpha};
    return pxi_png_write(pixels, path, &options, error);
}
