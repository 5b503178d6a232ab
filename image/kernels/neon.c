#include "image/kernels/kernels.h"

#if defined(__aarch64__)
#include "base/size.h"

#include <arm_neon.h>

// Kernels load and store eight bytes for a pixel. The extra ones are overwritten by the next
// pixels, or are padding.

// A running sum over two or four pixels at a time. A table index past 15 selects zero.
static void unfilter_sub(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size,
                         size_t pixel_size)
{
    (void)above;
    const size_t block = (pixel_size > 4 ? 2 : 4) * pixel_size;
    uint8_t places[3][16];
    for (size_t at = 0; at < 16; at++) {
        places[0][at] = (uint8_t)(at - pixel_size);
        places[1][at] = (uint8_t)(at - 2 * pixel_size);
        places[2][at] = (uint8_t)(block - pixel_size + at % pixel_size);
    }
    const uint8x16_t one_back = vld1q_u8(places[0]), two_back = vld1q_u8(places[1]);
    const uint8x16_t last = vld1q_u8(places[2]);
    uint8x16_t carried = vdupq_n_u8(0);
    for (size_t at = 0; at < size; at += block) {
        uint8x16_t sums = vld1q_u8(filtered + at);
        sums = vaddq_u8(sums, vqtbl1q_u8(sums, one_back));
        sums = vaddq_u8(sums, vqtbl1q_u8(sums, two_back));
        vst1q_u8(row + at, vaddq_u8(sums, carried));
        carried = vaddq_u8(carried, vqtbl1q_u8(sums, last));
    }
}

static void unfilter_up(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size,
                        size_t pixel_size)
{
    (void)pixel_size;
    for (size_t at = 0; at < size; at += 16)
        vst1q_u8(row + at, vaddq_u8(vld1q_u8(filtered + at), vld1q_u8(above + at)));
}

static void unfilter_average(uint8_t *row, const uint8_t *filtered, const uint8_t *above,
                             size_t size, size_t pixel_size)
{
    uint8x8_t left = vdup_n_u8(0);
    for (size_t at = 0; at < size; at += pixel_size) {
        left = vadd_u8(vhadd_u8(left, vld1_u8(above + at)), vld1_u8(filtered + at));
        vst1_u8(row + at, left);
    }
}

// By the rule of thirds that sse2.c explains.
static void unfilter_paeth(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size,
                           size_t pixel_size)
{
    uint8x8_t left = vdup_n_u8(0), up_left = left;
    for (size_t at = 0; at < size; at += pixel_size) {
        uint8x8_t up = vld1_u8(above + at), low = vmin_u8(left, up), high = vmax_u8(left, up);
        uint8x8_t over_low = vqsub_u8(up_left, low), under_high = vqsub_u8(high, up_left);
        uint8x8_t prediction = vbsl_u8(vcle_u8(under_high, vshr_n_u8(over_low, 1)), low, up_left);
        prediction = vbsl_u8(vcle_u8(over_low, vshr_n_u8(under_high, 1)), high, prediction);
        left = vadd_u8(prediction, vld1_u8(filtered + at));
        vst1_u8(row + at, left);
        up_left = up;
    }
}

static void add_alpha(uint8_t *rgba, const uint8_t *rgb, size_t width)
{
    size_t x = 0;
    for (; x + 16 <= width; x += 16) {
        uint8x16x3_t colour = vld3q_u8(rgb + 3 * x);
        uint8x16x4_t opaque = {{colour.val[0], colour.val[1], colour.val[2], vdupq_n_u8(255)}};
        vst4q_u8(rgba + 4 * x, opaque);
    }
    pxi_add_alpha_plain(rgba + 4 * x, rgb + 3 * x, width - x);
}

static void rearrange(uint8_t *to, const uint8_t *from, size_t width, const pxi_recipe *recipe)
{
    uint8_t sources[16];
    const size_t pixels = pxi_repeat_recipe(recipe, sources);
    const uint8x16_t order = vld1q_u8(sources), full = vdupq_n_u8(PXI_FULL_BYTE);
    const size_t read = pixels * recipe->from_size, made = pixels * recipe->to_size;
    const size_t smaller = PXI_MIN(recipe->from_size, recipe->to_size);
    for (; width * smaller >= 16; from += read, to += made, width -= pixels)
        vst1q_u8(to, vqtbx1q_u8(full, vld1q_u8(from), order));
    pxi_rearrange_plain(to, from, width, recipe);
}

void pxi_image_kernels_neon(pxi_image_kernels *kernels)
{
    kernels->rearrange = rearrange;
    kernels->unfilter[PXI_FILTER_SUB] = unfilter_sub;
    kernels->unfilter[PXI_FILTER_UP] = unfilter_up;
    kernels->unfilter[PXI_FILTER_AVERAGE] = unfilter_average;
    kernels->unfilter[PXI_FILTER_PAETH] = unfilter_paeth;
    kernels->add_alpha = add_alpha;
}
#endif
