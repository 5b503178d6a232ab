// Within a row, each pixel waits for the one to its left. So this unfilters eight rows at once, one
// in each 32-bit lane, with every row running one block of four pixels behind the row above it.
#include "image/kernels/kernels.h"

#if defined(__x86_64__)
#include "image/kernels/avx2.h"

#include <string.h>

#define BLOCK 4
#define UNROLLED _Pragma("GCC unroll 4")

KERNEL __m256i at_most_half(__m256i small, __m256i large)
{
    return _mm256_cmpeq_epi8(_mm256_subs_epu8(small, _mm256_subs_epu8(large, small)),
                             _mm256_setzero_si256());
}

// The residual plus the Paeth prediction, by the rule of thirds that sse2.c explains.
KERNEL __m256i add_paeth(__m256i residual, __m256i left, __m256i up, __m256i up_left)
{
    __m256i over_low = _mm256_subs_epu8(up_left, _mm256_min_epu8(left, up));
    __m256i under_high = _mm256_subs_epu8(_mm256_max_epu8(left, up), up_left);
    __m256i rise = _mm256_and_si256(at_most_half(over_low, under_high), under_high);
    __m256i fall = _mm256_and_si256(at_most_half(under_high, over_low), over_low);
    return _mm256_sub_epi8(_mm256_add_epi8(_mm256_add_epi8(residual, up_left), rise), fall);
}

KERNEL __m256i add_average(__m256i residual, __m256i left, __m256i up)
{
    __m256i rounded_up = _mm256_and_si256(_mm256_xor_si256(left, up), _mm256_set1_epi8(1));
    return _mm256_add_epi8(_mm256_sub_epi8(residual, rounded_up), _mm256_avg_epu8(left, up));
}

KERNEL __m256i lanes_with(__m256i filters, pxi_filter filter)
{
    return _mm256_cmpeq_epi32(filters, _mm256_set1_epi32((int)filter));
}

KERNEL void unfilter_diagonally(uint8_t *rows, ptrdiff_t stride, const uint8_t *filtered,
                                const uint8_t *above, size_t size, const ptrdiff_t pixel_size,
                                __m256i filters, const bool any_average)
{
    // Paeth becomes None, Sub or Up when the neighbours that those do not use are zero.
    const __m256i is_paeth = lanes_with(filters, PXI_FILTER_PAETH);
    const __m256i is_average = lanes_with(filters, PXI_FILTER_AVERAGE);
    const __m256i uses_left = _mm256_or_si256(is_paeth, lanes_with(filters, PXI_FILTER_SUB));
    const __m256i uses_up = _mm256_or_si256(is_paeth, lanes_with(filters, PXI_FILTER_UP));
    const __m256i lane_above = _mm256_setr_epi32(0, 0, 1, 2, 3, 4, 5, 6);

    const ptrdiff_t block_size = BLOCK * pixel_size;
    const ptrdiff_t next_source = (ptrdiff_t)size + 1 - block_size, next_row = stride - block_size;
    const ptrdiff_t end = (ptrdiff_t)size + (PXI_UNFILTER_GROUP - 1) * block_size;
    __m256i done[BLOCK] = {{0}}, up_left = _mm256_setzero_si256();
    // A row that has not started gets zeros, which is what PNG puts left of the first pixel.
    __m256i started = _mm256_setr_epi32(-1, 0, 0, 0, 0, 0, 0, 0);

    for (ptrdiff_t at = 0; at < end; at += block_size) {
        __m256i by_row[BLOCK], residuals[BLOCK];
        UNROLLED
        for (int row = 0; row < BLOCK; row++) {
            const uint8_t *source = filtered + 1 + at + row * next_source;
            by_row[row] = load_halves(source, source + BLOCK * next_source);
            if (pixel_size == 3)
                by_row[row] = spread_rgb(by_row[row]);
        }
        transpose(residuals, by_row);
        __m256i left = done[BLOCK - 1];
        UNROLLED
        for (int column = 0; column < BLOCK; column++) {
            int32_t over_first_row;
            memcpy(&over_first_row, above + at + column * pixel_size, sizeof over_first_row);
            __m256i up = _mm256_blend_epi32(_mm256_permutevar8x32_epi32(done[column], lane_above),
                                            _mm256_set1_epi32(over_first_row), 1);
            __m256i residual = _mm256_and_si256(residuals[column], started);
            __m256i pixel =
                add_paeth(residual, _mm256_and_si256(left, uses_left),
                          _mm256_and_si256(up, uses_up), _mm256_and_si256(up_left, is_paeth));
            if (any_average)
                pixel = _mm256_blendv_epi8(pixel, add_average(residual, left, up), is_average);
            done[column] = left = pixel;
            up_left = up;
        }
        started = _mm256_permutevar8x32_epi32(started, lane_above);
        transpose(by_row, done);
        UNROLLED
        for (int row = 0; row < BLOCK; row++) {
            uint8_t *target = rows + at + row * next_row;
            _mm256_storeu2_m128i((__m128i *)(target + BLOCK * next_row), (__m128i *)target,
                                 pixel_size == 3 ? pack_rgb(by_row[row]) : by_row[row]);
        }
    }
}

PXI_AVX2 void pxi_unfilter_group_avx2(uint8_t *rows, ptrdiff_t stride, const uint8_t *filtered,
                                      const uint8_t *above, size_t size, size_t pixel_size)
{
    int32_t filter_of[PXI_UNFILTER_GROUP];
    for (size_t row = 0; row < PXI_UNFILTER_GROUP; row++)
        filter_of[row] = filtered[row * (size + 1)];
    __m256i filters = _mm256_loadu_si256((const __m256i *)filter_of);
    bool any_average = _mm256_movemask_epi8(lanes_with(filters, PXI_FILTER_AVERAGE)) != 0;
    if (pixel_size == 3 && any_average)
        unfilter_diagonally(rows, stride, filtered, above, size, 3, filters, true);
    else if (pixel_size == 3)
        unfilter_diagonally(rows, stride, filtered, above, size, 3, filters, false);
    else if (any_average)
        unfilter_diagonally(rows, stride, filtered, above, size, 4, filters, true);
    else
        unfilter_diagonally(rows, stride, filtered, above, size, 4, filters, false);
}
#endif
