#include "image/kernels/kernels.h"

#if defined(__x86_64__)
#include "base/size.h"
#include "image/kernels/avx2.h"

#define ADLER_MODULUS 65521
// So many bytes cannot overflow the 32-bit lanes that add them up.
#define ADLER_STRETCH 16384
#define ZERO_RUN 128

KERNEL __m256i load(const uint8_t *from)
{
    return _mm256_loadu_si256((const __m256i *)from);
}

#define TARGET PXI_AVX2
typedef long long vector __attribute__((vector_size(32), aligned(1), may_alias));

KERNEL vector repeated(const uint8_t *from, size_t count)
{
    if (count > 16)
        return load(from);
    // Each byte's place becomes its remainder by `count`, as in long division.
    __m256i places = _mm256_set_epi64x(0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908,
                                       0x0706050403020100);
#pragma GCC unroll 5
    for (int shift = 4; shift >= 0; shift--)
        places = _mm256_min_epu8(places,
                                 _mm256_sub_epi8(places, _mm256_set1_epi8((char)(count << shift))));
    return _mm256_shuffle_epi8(load_halves(from, from), places);
}

#include "image/kernels/inflate.h"

KERNEL bool run_is_zero(const uint8_t *from)
{
    __m256i any = _mm256_or_si256(_mm256_or_si256(load(from), load(from + 32)),
                                  _mm256_or_si256(load(from + 64), load(from + 96)));
    return _mm256_testz_si256(any, any);
}

KERNEL void store_pixels(uint8_t *to, __m256i pixels, const size_t pixel_size)
{
    if (pixel_size == 4)
        _mm256_storeu_si256((__m256i *)to, pixels);
    else
        _mm256_storeu2_m128i((__m128i *)(to + 12), (__m128i *)to, pack_rgb(pixels));
}

// A running sum over eight pixels at a time. Only the final addition waits for the block before.
KERNEL void add_up_row(uint8_t *row, const uint8_t *filtered, size_t size, const size_t pixel_size)
{
    const size_t block = 8 * pixel_size;
    __m256i carried = _mm256_setzero_si256();
    for (size_t at = 0; at < size;) {
        // Pages and diagrams are mostly runs of one colour.
        for (; at + ZERO_RUN <= size && run_is_zero(filtered + at); at += 4 * block) {
#pragma GCC unroll 4
            for (size_t part = 0; part < 4; part++)
                store_pixels(row + at + part * block, carried, pixel_size);
        }
        for (size_t end = PXI_MIN(at + 8 * block, size); at < end; at += block) {
            __m256i sums = pixel_size == 4
                               ? load(filtered + at)
                               : spread_rgb(load_halves(filtered + at, filtered + at + 12));
            sums = _mm256_add_epi8(sums, _mm256_slli_si256(sums, 4));
            sums = _mm256_add_epi8(sums, _mm256_slli_si256(sums, 8));
            __m256i halves = _mm256_shuffle_epi32(sums, 0xff);
            __m256i swapped = _mm256_permute4x64_epi64(halves, 0x4e);
            sums = _mm256_add_epi8(sums, _mm256_blend_epi32(swapped, _mm256_setzero_si256(), 0x0f));
            store_pixels(row + at, _mm256_add_epi8(sums, carried), pixel_size);
            carried = _mm256_add_epi8(carried, _mm256_add_epi8(halves, swapped));
        }
    }
}

PXI_AVX2 static void unfilter_sub(uint8_t *row, const uint8_t *filtered, const uint8_t *above,
                                  size_t size, size_t pixel_size)
{
    if (pixel_size == 4)
        add_up_row(row, filtered, size, 4);
    else if (pixel_size == 3)
        add_up_row(row, filtered, size, 3);
    else
        pxi_unfilter_sub_sse2(row, filtered, above, size, pixel_size);
}

KERNEL uint64_t sum_of_lanes(__m256i lanes)
{
    uint32_t parts[8];
    uint64_t sum = 0;
    _mm256_storeu_si256((__m256i *)parts, lanes);
    for (size_t index = 0; index < PXI_COUNT(parts); index++)
        sum += parts[index];
    return sum;
}

// The second sum counts each byte once for every byte from it to the end: by its place within its
// own 64, and 64 times for each later 64.
PXI_AVX2 static uint32_t adler32(uint32_t adler, const uint8_t *data, size_t size)
{
    const __m256i zero = _mm256_setzero_si256(), ones = _mm256_set1_epi16(1);
    const __m256i places = _mm256_set_epi64x(0x0102030405060708, 0x090a0b0c0d0e0f10,
                                             0x1112131415161718, 0x191a1b1c1d1e1f20);
    uint64_t first = adler & 0xffff, second = adler >> 16;
    while (size >= 64) {
        size_t stretch = PXI_MIN(size / 64 * 64, ADLER_STRETCH);
        __m256i total = zero, earlier = zero, front_total = zero, placed = zero;
        for (const uint8_t *end = data + stretch; data < end; data += 64) {
            __m256i front = load(data), back = load(data + 32);
            __m256i front_sum = _mm256_sad_epu8(front, zero);
            __m256i weighted = _mm256_add_epi16(_mm256_maddubs_epi16(front, places),
                                                _mm256_maddubs_epi16(back, places));
            earlier = _mm256_add_epi32(earlier, total);
            total =
                _mm256_add_epi32(total, _mm256_add_epi32(front_sum, _mm256_sad_epu8(back, zero)));
            front_total = _mm256_add_epi32(front_total, front_sum);
            placed = _mm256_add_epi32(placed, _mm256_madd_epi16(weighted, ones));
        }
        second = (second + stretch * first + 64 * sum_of_lanes(earlier) +
                  32 * sum_of_lanes(front_total) + sum_of_lanes(placed)) %
                 ADLER_MODULUS;
        first = (first + sum_of_lanes(total)) % ADLER_MODULUS;
        size -= stretch;
    }
    for (; size > 0; size--)
        second += first += *data++;
    return (uint32_t)(second % ADLER_MODULUS << 16 | first % ADLER_MODULUS);
}

PXI_AVX2 static void unfilter_up(uint8_t *row, const uint8_t *filtered, const uint8_t *above,
                                 size_t size, size_t pixel_size)
{
    (void)pixel_size;
    for (size_t at = 0; at < size; at += 32)
        _mm256_storeu_si256((__m256i *)(row + at),
                            _mm256_add_epi8(load(filtered + at), load(above + at)));
}

PXI_AVX2 static void add_alpha(uint8_t *rgba, const uint8_t *rgb, size_t width)
{
    const __m256i opaque = _mm256_set1_epi32((int)0xff000000);
    size_t x = 0;
    for (; x + 10 <= width; x += 8) {
        __m256i spread = spread_rgb(load_halves(rgb + 3 * x, rgb + 3 * x + 12));
        _mm256_storeu_si256((__m256i *)(rgba + 4 * x), _mm256_or_si256(spread, opaque));
    }
    pxi_add_alpha_plain(rgba + 4 * x, rgb + 3 * x, width - x);
}

PXI_AVX2 static void rearrange(uint8_t *to, const uint8_t *from, size_t width,
                               const pxi_recipe *recipe)
{
    uint8_t sources[16];
    const size_t pixels = pxi_repeat_recipe(recipe, sources);
    const __m256i order = load_halves(sources, sources);
    const __m256i full = _mm256_cmpgt_epi8(_mm256_setzero_si256(), order);
    const size_t read = pixels * recipe->from_size, made = pixels * recipe->to_size;
    const size_t smaller = PXI_MIN(recipe->from_size, recipe->to_size);
    for (; width * smaller >= pixels * smaller + 16;
         from += 2 * read, to += 2 * made, width -= 2 * pixels) {
        __m256i picked = _mm256_shuffle_epi8(load_halves(from, from + read), order);
        picked = _mm256_or_si256(picked, full);
        _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128(picked));
        _mm_storeu_si128((__m128i *)(to + made), _mm256_extracti128_si256(picked, 1));
    }
    pxi_rearrange_plain(to, from, width, recipe);
}

// As pxi_float_from_half(). F16C's own instruction would change the bits of a signalling NaN.
KERNEL __m256i floats_from_halves(const uint8_t *from)
{
    __m256i halves = _mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)from));
    __m256i size = _mm256_and_si256(halves, _mm256_set1_epi32(0x7fff));
    __m256i sign = _mm256_and_si256(halves, _mm256_set1_epi32(INT32_MIN));
    __m256i usual = _mm256_add_epi32(_mm256_slli_epi32(size, 13), _mm256_set1_epi32(112 << 23));
    __m256i not_finite = _mm256_and_si256(_mm256_cmpgt_epi32(size, _mm256_set1_epi32(0x7bff)),
                                          _mm256_set1_epi32(255 << 23));
    __m256 tiny = _mm256_mul_ps(_mm256_cvtepi32_ps(size), _mm256_set1_ps(0x1p-24F));
    __m256i bits = _mm256_blendv_epi8(_mm256_castps_si256(tiny), _mm256_or_si256(usual, not_finite),
                                      _mm256_cmpgt_epi32(size, _mm256_set1_epi32(0x3ff)));
    return _mm256_or_si256(bits, sign);
}

PXI_AVX2 static void join_halves(float *rgba, const uint8_t *const channels[4], size_t width)
{
    const uint8_t *red = channels[0], *green = channels[1], *blue = channels[2],
                  *alpha = channels[3];
    size_t x = 0;
    for (; x + 8 <= width; x += 8) {
        const __m256i by_channel[4] = {
            floats_from_halves(red + 2 * x), floats_from_halves(green + 2 * x),
            floats_from_halves(blue + 2 * x),
            alpha ? floats_from_halves(alpha + 2 * x) : _mm256_castps_si256(_mm256_set1_ps(1))};
        __m256i pixels[4];
        transpose(pixels, by_channel);
#pragma GCC unroll 4
        for (size_t part = 0; part < 4; part++)
            _mm256_storeu2_m128i((__m128i *)rgba + x + part + 4, (__m128i *)rgba + x + part,
                                 pixels[part]);
    }
    pxi_join_halves_from(rgba, channels, width, x);
}

void pxi_image_kernels_avx2(pxi_image_kernels *kernels)
{
    kernels->join_halves = join_halves;
    kernels->inflate_codes = inflate_codes;
    kernels->rearrange = rearrange;
    kernels->unfilter[PXI_FILTER_UP] = unfilter_up;
    kernels->unfilter_group = pxi_unfilter_group_avx2;
    kernels->unfilter[PXI_FILTER_SUB] = unfilter_sub;
    kernels->adler32 = adler32;
    kernels->add_alpha = add_alpha;
}
#endif
