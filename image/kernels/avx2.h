// What the AVX2 decoding kernels share.
#pragma once

#include "image/kernels/kernels.h"

#include <immintrin.h>

#define KERNEL PXI_AVX2 PXI_INLINE

KERNEL __m256i load_halves(const uint8_t *low, const uint8_t *high)
{
    return _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
}

// From four RGB pixels at the start of each half to one in each lane, and back.
KERNEL __m256i spread_rgb(__m256i packed)
{
    const __m128i order = _mm_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1);
    return _mm256_shuffle_epi8(packed, _mm256_broadcastsi128_si256(order));
}

KERNEL __m256i pack_rgb(__m256i spread)
{
    const __m128i order = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1);
    return _mm256_shuffle_epi8(spread, _mm256_broadcastsi128_si256(order));
}

// Swaps rows and columns of the 4x4 pixels in each half.
KERNEL void transpose(__m256i to[4], const __m256i from[4])
{
    __m256i low_01 = _mm256_unpacklo_epi32(from[0], from[1]);
    __m256i low_23 = _mm256_unpacklo_epi32(from[2], from[3]);
    __m256i high_01 = _mm256_unpackhi_epi32(from[0], from[1]);
    __m256i high_23 = _mm256_unpackhi_epi32(from[2], from[3]);
    to[0] = _mm256_unpacklo_epi64(low_01, low_23);
    to[1] = _mm256_unpackhi_epi64(low_01, low_23);
    to[2] = _mm256_unpacklo_epi64(high_01, high_23);
    to[3] = _mm256_unpackhi_epi64(high_01, high_23);
}

void pxi_unfilter_group_avx2(uint8_t *rows, ptrdiff_t stride, const uint8_t *filtered,
                             const uint8_t *above, size_t size, size_t pixel_size);
