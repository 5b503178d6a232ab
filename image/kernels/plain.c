// The kernels for any processor, with the filters as the PNG specification defines them.
#include "image/kernels/kernels.h"

#include "image/bytes.h"
#include "image/samples.h"

#include <stdlib.h>
#include <string.h>

#define TARGET
typedef uint8_t vector __attribute__((vector_size(16), aligned(1), may_alias));

PXI_INLINE vector repeated(const uint8_t *from, size_t count)
{
    uint8_t bytes[2 * sizeof(vector)];
    *(vector *)bytes = *(const vector *)from;
    for (; count < sizeof(vector); count *= 2) {
        const vector so_far = *(vector *)bytes;
        *(vector *)(bytes + count) = so_far;
    }
    return *(vector *)bytes;
}

#include "image/kernels/inflate.h"

static int paeth(int left, int up, int up_left)
{
    int estimate = left + up - up_left;
    int to_left = abs(estimate - left), to_up = abs(estimate - up);
    int to_up_left = abs(estimate - up_left);
    if (to_left <= to_up && to_left <= to_up_left)
        return left;
    return to_up <= to_up_left ? up : up_left;
}

PXI_INLINE void unfilter(pxi_filter filter, uint8_t *row, const uint8_t *filtered,
                         const uint8_t *above, size_t size, size_t pixel_size)
{
    for (size_t at = 0; at < size; at++) {
        int left = at < pixel_size ? 0 : row[at - pixel_size];
        int up_left = at < pixel_size ? 0 : above[at - pixel_size];
        const int predictions[PXI_FILTER_COUNT] = {0, left, above[at], (left + above[at]) / 2,
                                                   paeth(left, above[at], up_left)};
        row[at] = (uint8_t)(filtered[at] + predictions[filter]);
    }
}

#define DEFINE_UNFILTER(name, filter)                                                          \
    static void name(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size, \
                     size_t pixel_size)                                                        \
    {                                                                                          \
        unfilter(filter, row, filtered, above, size, pixel_size);                              \
    }

static void unfilter_none(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size,
                          size_t pixel_size)
{
    (void)above, (void)pixel_size;
    memcpy(row, filtered, size);
}

DEFINE_UNFILTER(unfilter_sub, PXI_FILTER_SUB)
DEFINE_UNFILTER(unfilter_up, PXI_FILTER_UP)
DEFINE_UNFILTER(unfilter_average, PXI_FILTER_AVERAGE)
DEFINE_UNFILTER(unfilter_paeth, PXI_FILTER_PAETH)

void pxi_add_alpha_plain(uint8_t *rgba, const uint8_t *rgb, size_t width)
{
    for (size_t x = 0; x < width; x++, rgba += 4, rgb += 3) {
        rgba[0] = rgb[0];
        rgba[1] = rgb[1];
        rgba[2] = rgb[2];
        rgba[3] = 255;
    }
}

void pxi_rearrange_plain(uint8_t *to, const uint8_t *from, size_t width, const pxi_recipe *recipe)
{
    const size_t from_size = recipe->from_size, to_size = recipe->to_size;
    for (size_t byte = 0; byte < to_size; byte++) {
        const size_t source = recipe->sources[byte];
        for (size_t x = 0; x < width; x++)
            to[x * to_size + byte] =
                source == PXI_FULL_BYTE ? PXI_FULL_BYTE : from[x * from_size + source];
    }
}

static void undo_exr_prediction(uint8_t *to, const uint8_t *from, size_t pairs)
{
    uint8_t last = 128;
    for (size_t odd = 0; odd < 2; odd++)
        for (size_t at = 0; at < pairs; at++)
            to[2 * at + odd] = last += *from++ - 128;
}

void pxi_join_halves_from(float *rgba, const uint8_t *const channels[4], size_t width, size_t first)
{
    for (size_t place = 0; place < 4; place++)
        for (size_t x = first; x < width; x++)
            rgba[4 * x + place] =
                channels[place]
                    ? pxi_float_from_half((uint16_t)pxi_little16(channels[place] + 2 * x))
                    : 1;
}

static void join_halves(float *rgba, const uint8_t *const channels[4], size_t width)
{
    pxi_join_halves_from(rgba, channels, width, 0);
}

void pxi_image_kernels_plain(pxi_image_kernels *kernels)
{
    *kernels = (pxi_image_kernels){
        .inflate_codes = inflate_codes,
        .unfilter = {unfilter_none, unfilter_sub, unfilter_up, unfilter_average, unfilter_paeth},
        .add_alpha = pxi_add_alpha_plain,
        .undo_exr_prediction = undo_exr_prediction,
        .join_halves = join_halves,
        .rearrange = pxi_rearrange_plain,
    };
}
