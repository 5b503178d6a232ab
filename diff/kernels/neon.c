#include "diff/kernels/kernels.h"

#if defined(__aarch64__)
#include <arm_neon.h>

#define LANES 16

// A bit for each lane that is all ones.
PXI_INLINE uint64_t as_set(uint8x16_t flags)
{
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    uint8x16_t bits = vandq_u8(flags, weights);
    return vaddv_u8(vget_low_u8(bits)) | (uint64_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

PXI_INLINE uint32x4_t add_squares(uint32x4_t total, uint8x16_t values)
{
    total = vpadalq_u16(total, vmull_u8(vget_low_u8(values), vget_low_u8(values)));
    return vpadalq_u16(total, vmull_high_u8(values, values));
}

static void measure(const uint8_t *actual, const uint8_t *golden, size_t blocks, uint8_t *deltas,
                    uint64_t *hidden, pxi_row_sums *sums)
{
    uint8x16_t largest = vdupq_n_u8(sums->largest);
    for (size_t block = 0; block < blocks; block++) {
        uint32x4_t colour_squares = vdupq_n_u32(0), alpha_squares = colour_squares;
        uint64_t hidden_set = 0;
        for (size_t first = 0; first < PXI_BLOCK; first += LANES) {
            size_t x = block * PXI_BLOCK + first;
            uint8x16x4_t a = vld4q_u8(actual + 4 * x), g = vld4q_u8(golden + 4 * x);
            uint8x16_t red = vabdq_u8(a.val[0], g.val[0]), green = vabdq_u8(a.val[1], g.val[1]);
            uint8x16_t blue = vabdq_u8(a.val[2], g.val[2]), alpha = vabdq_u8(a.val[3], g.val[3]);
            uint8x16_t delta = vmaxq_u8(vmaxq_u8(red, green), vmaxq_u8(blue, alpha));
            colour_squares =
                add_squares(add_squares(add_squares(colour_squares, red), green), blue);
            alpha_squares = add_squares(alpha_squares, alpha);
            vst1q_u8(deltas + x, delta);
            largest = vmaxq_u8(largest, delta);
            hidden_set |= as_set(vtstq_u8(delta, vceqzq_u8(vorrq_u8(a.val[3], g.val[3])))) << first;
        }
        hidden[block] = hidden_set;
        sums->colour_squares += vaddvq_u32(colour_squares);
        sums->alpha_squares += vaddvq_u32(alpha_squares);
    }
    sums->largest = vmaxvq_u8(largest);
}

static void select_over(const uint8_t *deltas, size_t blocks, uint8_t limit, uint64_t *set)
{
    for (size_t block = 0; block < blocks; block++) {
        uint64_t over = 0;
        for (size_t first = 0; first < PXI_BLOCK; first += LANES, deltas += LANES)
            over |= as_set(vcgtq_u8(vld1q_u8(deltas), vdupq_n_u8(limit))) << first;
        set[block] = over;
    }
}

// Halving twice rounds down just as dividing by four does.
static void shade(const uint8_t *rgba, size_t blocks, uint8_t *shades)
{
    for (size_t x = 0; x < blocks * PXI_BLOCK; x += LANES) {
        uint8x16x4_t pixels = vld4q_u8(rgba + 4 * x);
        uint8x16_t light = vhaddq_u8(vhaddq_u8(pixels.val[0], pixels.val[2]), pixels.val[1]);
        vst1q_u8(shades + x, vshrq_n_u8(light, 4));
    }
}

void pxi_diff_kernels_neon(pxi_diff_kernels *kernels)
{
    *kernels = (pxi_diff_kernels){measure, select_over, shade};
}
#endif
