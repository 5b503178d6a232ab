// The SSE2 and AVX2 kernels, which differ only in their vector width. The including file defines
// `vector`, TARGET, OP() and BITS() to name its intrinsics, and in_pixel_order().
#pragma once

#include "diff/kernels/kernels.h"

#include <string.h>

#define LANES sizeof(vector)

TARGET PXI_INLINE vector load(const uint8_t *from)
{
    return BITS(loadu)((const vector *)from);
}

// Four vectors of 32-bit lanes into one of bytes. Values keep their sign.
TARGET PXI_INLINE vector narrow_signed(const vector parts[4])
{
    return in_pixel_order(
        OP(packs_epi16)(OP(packs_epi32)(parts[0], parts[1]), OP(packs_epi32)(parts[2], parts[3])));
}

// The same for values from 0 to 255.
TARGET PXI_INLINE vector narrow(const vector parts[4])
{
    return in_pixel_order(
        OP(packus_epi16)(OP(packs_epi32)(parts[0], parts[1]), OP(packs_epi32)(parts[2], parts[3])));
}

// A bit for each byte that is not zero.
TARGET PXI_INLINE uint64_t non_zero(vector bytes)
{
    uint32_t zero = (uint32_t)OP(movemask_epi8)(OP(cmpeq_epi8)(bytes, BITS(setzero)()));
    return ~(uint64_t)zero & ((UINT64_C(1) << LANES) - 1);
}

TARGET PXI_INLINE vector add_widened(vector total, vector parts)
{
    return OP(add_epi64)(total, OP(add_epi64)(OP(unpacklo_epi32)(parts, BITS(setzero)()),
                                              OP(unpackhi_epi32)(parts, BITS(setzero)())));
}

TARGET PXI_INLINE uint64_t sum_of(vector total)
{
    uint64_t parts[LANES / 8], sum = 0;
    BITS(storeu)((vector *)parts, total);
    for (size_t index = 0; index < LANES / 8; index++)
        sum += parts[index];
    return sum;
}

TARGET PXI_INLINE bool same_block(const uint8_t *actual, const uint8_t *golden)
{
    vector apart = BITS(setzero)();
#pragma GCC unroll 16
    for (size_t at = 0; at < 4 * PXI_BLOCK; at += LANES)
        apart = BITS(or)(apart, BITS(xor)(load(actual + at), load(golden + at)));
    return !non_zero(apart);
}

TARGET static void measure(const uint8_t *actual, const uint8_t *golden, size_t blocks,
                           uint8_t *deltas, uint64_t *hidden, pxi_row_sums *sums)
{
    const vector zero = BITS(setzero)(), low_bytes = OP(set1_epi16)(0xff);
    vector all_total = zero, alpha_total = zero, largest = zero;
    for (size_t block = 0; block < blocks; block++) {
        if (same_block(actual, golden)) {
            memset(deltas, 0, PXI_BLOCK);
            hidden[block] = 0;
            deltas += PXI_BLOCK;
            actual += 4 * PXI_BLOCK;
            golden += 4 * PXI_BLOCK;
            continue;
        }
        vector all_squares = zero, alpha_squares = zero;
        uint64_t hidden_set = 0;
        for (size_t first = 0; first < PXI_BLOCK; first += LANES, deltas += LANES) {
            vector peaks[4], transparent[4];
#pragma GCC unroll 4
            for (int part = 0; part < 4; part++, actual += LANES, golden += LANES) {
                vector a = load(actual), g = load(golden);
                vector apart = BITS(or)(OP(subs_epu8)(a, g), OP(subs_epu8)(g, a));
                vector even = BITS(and)(apart, low_bytes), odd = OP(srli_epi16)(apart, 8);
                vector alpha = OP(srli_epi32)(apart, 24), peak = OP(max_epu8)(even, odd);
                all_squares = OP(add_epi32)(all_squares, OP(add_epi32)(OP(madd_epi16)(even, even),
                                                                       OP(madd_epi16)(odd, odd)));
                alpha_squares = OP(add_epi32)(alpha_squares, OP(madd_epi16)(alpha, alpha));
                peaks[part] = OP(srli_epi32)(OP(max_epu8)(peak, OP(slli_epi32)(peak, 16)), 16);
                transparent[part] = OP(cmpeq_epi32)(OP(srli_epi32)(BITS(or)(a, g), 24), zero);
            }
            vector delta = narrow(peaks);
            BITS(storeu)((vector *)deltas, delta);
            largest = OP(max_epu8)(largest, delta);
            hidden_set |= non_zero(BITS(and)(delta, narrow_signed(transparent))) << first;
        }
        hidden[block] = hidden_set;
        all_total = add_widened(all_total, all_squares);
        alpha_total = add_widened(alpha_total, alpha_squares);
    }
    sums->alpha_squares += sum_of(alpha_total);
    sums->colour_squares += sum_of(all_total) - sum_of(alpha_total);
    uint8_t candidates[LANES];
    BITS(storeu)((vector *)candidates, largest);
    for (size_t index = 0; index < LANES; index++)
        if (candidates[index] > sums->largest)
            sums->largest = candidates[index];
}

TARGET static void select_over(const uint8_t *deltas, size_t blocks, uint8_t limit, uint64_t *set)
{
    const vector limits = OP(set1_epi8)((char)limit);
    for (size_t block = 0; block < blocks; block++) {
        uint64_t over = 0;
#pragma GCC unroll 4
        for (size_t first = 0; first < PXI_BLOCK; first += LANES, deltas += LANES)
            over |= non_zero(OP(subs_epu8)(load(deltas), limits)) << first;
        set[block] = over;
    }
}

TARGET static void shade(const uint8_t *rgba, size_t blocks, uint8_t *shades)
{
    const vector low_bytes = OP(set1_epi16)(0xff);
    for (size_t x = 0; x < blocks * PXI_BLOCK; x += LANES) {
        vector parts[4];
#pragma GCC unroll 4
        for (int part = 0; part < 4; part++, rgba += LANES) {
            vector pixels = load(rgba);
            vector red_blue = OP(madd_epi16)(BITS(and)(pixels, low_bytes), OP(set1_epi16)(1));
            vector green = OP(madd_epi16)(OP(srli_epi16)(pixels, 8), OP(set1_epi32)(2));
            parts[part] = OP(srli_epi32)(OP(add_epi32)(red_blue, green), 6);
        }
        BITS(storeu)((vector *)(shades + x), narrow(parts));
    }
}
