#include "image/kernels/kernels.h"

#if defined(__x86_64__)
#include <emmintrin.h>
#include <string.h>

PXI_INLINE __m128i load(const uint8_t *from)
{
    return _mm_loadu_si128((const __m128i *)from);
}

// Always eight bytes: the extra ones are overwritten by the next pixels, or are padding.
PXI_INLINE __m128i load_pixel(const uint8_t *from)
{
    int64_t pixel;
    memcpy(&pixel, from, sizeof pixel);
    return _mm_cvtsi64_si128(pixel);
}

PXI_INLINE void store_pixel(uint8_t *to, __m128i value)
{
    int64_t pixel = _mm_cvtsi128_si64(value);
    memcpy(to, &pixel, sizeof pixel);
}

// A running sum over four pixels at a time. Only the final addition waits for the block before.
static void add_up_blocks(uint8_t *row, const uint8_t *filtered, size_t size, size_t pixel_size)
{
    __m128i carried = _mm_setzero_si128();
    for (size_t at = 0; at < size; at += 4 * pixel_size) {
        __m128i sums = load(filtered + at), last;
        if (pixel_size == 4) {
            sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 4));
            sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 8));
            last = _mm_shuffle_epi32(sums, 0xff);
        } else {
            sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 3));
            sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 6));
            last = _mm_srli_si128(_mm_slli_si128(sums, 4), 13);
            last = _mm_or_si128(last, _mm_slli_si128(last, 3));
            last = _mm_or_si128(last, _mm_slli_si128(last, 6));
        }
        _mm_storeu_si128((__m128i *)(row + at), _mm_add_epi8(sums, carried));
        carried = _mm_add_epi8(carried, last);
    }
}

void pxi_unfilter_sub_sse2(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size,
                           size_t pixel_size)
{
    (void)above;
    if (pixel_size == 3 || pixel_size == 4) {
        add_up_blocks(row, filtered, size, pixel_size);
        return;
    }
    __m128i left = _mm_setzero_si128();
    for (size_t at = 0; at < size; at += pixel_size) {
        left = _mm_add_epi8(left, load_pixel(filtered + at));
        store_pixel(row + at, left);
    }
}

static void unfilter_up(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size,
                        size_t pixel_size)
{
    (void)pixel_size;
    for (size_t at = 0; at < size; at += 16)
        _mm_storeu_si128((__m128i *)(row + at),
                         _mm_add_epi8(load(filtered + at), load(above + at)));
}

// The instruction rounds up and PNG rounds down, which is the same thing on inverted values.
static void unfilter_average(uint8_t *row, const uint8_t *filtered, const uint8_t *above,
                             size_t size, size_t pixel_size)
{
    const __m128i ones = _mm_set1_epi8(-1);
    __m128i inverted = ones;
    for (size_t at = 0; at < size; at += pixel_size) {
        inverted = _mm_avg_epu8(inverted, _mm_xor_si128(load_pixel(above + at), ones));
        inverted = _mm_sub_epi8(inverted, load_pixel(filtered + at));
        store_pixel(row + at, _mm_xor_si128(inverted, ones));
    }
}

// All ones where 2 * small <= large.
PXI_INLINE __m128i at_most_half(__m128i small, __m128i large)
{
    return _mm_cmpeq_epi8(_mm_subs_epu8(small, _mm_subs_epu8(large, small)), _mm_setzero_si128());
}

// Paeth without leaving 8 bits. Of left and up, call one low and the other high. The prediction is
// high if up-left lies in or below the lowest third between them, low if in or above the highest
// third, and otherwise up-left itself.
static void unfilter_paeth(uint8_t *row, const uint8_t *filtered, const uint8_t *above, size_t size,
                           size_t pixel_size)
{
    __m128i left = _mm_setzero_si128(), up_left = left;
    for (size_t at = 0; at < size; at += pixel_size) {
        __m128i up = load_pixel(above + at);
        __m128i low = _mm_min_epu8(left, up), high = _mm_max_epu8(left, up);
        __m128i over_low = _mm_subs_epu8(up_left, low), under_high = _mm_subs_epu8(high, up_left);
        __m128i rise = _mm_and_si128(at_most_half(over_low, under_high), under_high);
        __m128i fall = _mm_and_si128(at_most_half(under_high, over_low), over_low);
        left = _mm_add_epi8(load_pixel(filtered + at), up_left);
        left = _mm_sub_epi8(_mm_add_epi8(left, rise), fall);
        store_pixel(row + at, left);
        up_left = up;
    }
}

static void add_alpha(uint8_t *rgba, const uint8_t *rgb, size_t width)
{
    const __m128i opaque = _mm_set1_epi32((int)0xff000000);
    size_t x = 0;
    for (; x + 6 <= width; x += 4) {
        __m128i packed = load(rgb + 3 * x);
        __m128i first = _mm_unpacklo_epi32(packed, _mm_srli_si128(packed, 3));
        __m128i second = _mm_unpacklo_epi32(_mm_srli_si128(packed, 6), _mm_srli_si128(packed, 9));
        _mm_storeu_si128((__m128i *)(rgba + 4 * x),
                         _mm_or_si128(_mm_unpacklo_epi64(first, second), opaque));
    }
    pxi_add_alpha_plain(rgba + 4 * x, rgb + 3 * x, width - x);
}

// The running sums of 16 differences. `carried` holds the last sum in every byte.
PXI_INLINE __m128i add_up_bytes(const uint8_t *from, __m128i *carried)
{
    __m128i sums = _mm_xor_si128(load(from), _mm_set1_epi8(-128));
    sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 1));
    sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 2));
    sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 4));
    sums = _mm_add_epi8(sums, _mm_slli_si128(sums, 8));
    __m128i last =
        _mm_shuffle_epi32(_mm_shufflehi_epi16(_mm_unpackhi_epi8(sums, sums), 0xff), 0xff);
    sums = _mm_add_epi8(sums, *carried);
    *carried = _mm_add_epi8(*carried, last);
    return sums;
}

// The odd bytes go on from the last even one, so that is found first.
static void undo_exr_prediction(uint8_t *to, const uint8_t *from, size_t pairs)
{
    __m128i totals = _mm_setzero_si128();
    size_t at = 0;
    for (; at + 16 <= pairs; at += 16)
        totals = _mm_add_epi8(totals, load(from + at));
    totals = _mm_sad_epu8(totals, _mm_setzero_si128());
    size_t last_even =
        128 * (pairs + 1) + _mm_extract_epi16(totals, 0) + _mm_extract_epi16(totals, 4);
    for (; at < pairs; at++)
        last_even += from[at];
    __m128i even_carried = _mm_set1_epi8(-128), odd_carried = _mm_set1_epi8((char)last_even);
    for (at = 0; at < pairs; at += 16) {
        __m128i even = add_up_bytes(from + at, &even_carried);
        __m128i odd = add_up_bytes(from + pairs + at, &odd_carried);
        _mm_storeu_si128((__m128i *)(to + 2 * at), _mm_unpacklo_epi8(even, odd));
        _mm_storeu_si128((__m128i *)(to + 2 * at + 16), _mm_unpackhi_epi8(even, odd));
    }
}

void pxi_image_kernels_sse2(pxi_image_kernels *kernels)
{
    kernels->undo_exr_prediction = undo_exr_prediction;
    kernels->unfilter[PXI_FILTER_SUB] = pxi_unfilter_sub_sse2;
    kernels->unfilter[PXI_FILTER_UP] = unfilter_up;
    kernels->unfilter[PXI_FILTER_AVERAGE] = unfilter_average;
    kernels->unfilter[PXI_FILTER_PAETH] = unfilter_paeth;
    kernels->add_alpha = add_alpha;
}
#endif
