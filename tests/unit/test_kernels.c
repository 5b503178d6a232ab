// Every tier that this processor runs must agree with plain C.
#include "base/size.h"
#include "diff/kernels/kernels.h"
#include "image/image.h"
#include "image/kernels/kernels.h"
#include "tests/unit/support.h"

#include <string.h>

#define PAD ((size_t)PXI_BAND_PADDING)

static pxi_tier tiers[PXI_TIER_COUNT];

// Values near each other and near the ends of the range bring out ties and saturation.
static void fill_awkwardly(uint8_t *data, size_t size)
{
    static const uint32_t spreads[] = {2, 5, 256};
    uint32_t spread = spreads[random_below(3)];
    for (size_t at = 0; at < size; at++)
        data[at] = (uint8_t)(random_below(spread) - spread / 2);
}

// Kernels have short cuts for long runs of zeros and of equal pixels. NULL stands for zeros.
static void copy_some_runs(uint8_t *to, const uint8_t *from, size_t size)
{
    for (size_t at = 0; at < size && random_below(8); at += random_below(3)) {
        size_t length = random_below(PXI_MIN(size - at, 600) + 1);
        for (; length > 0; length--, at++)
            to[at] = from ? from[at] : 0;
    }
}

static void check_unfiltering(const pxi_image_kernels *tier, const pxi_image_kernels *plain)
{
    size_t pixel_size = random_below(2) ? 3 + random_below(2) : 1 + random_below(8);
    size_t size = (1 + random_below(200)) * pixel_size;
    size_t count = 1 + random_below(20), stride = size + PAD;
    size_t source_size = count * (size + 1) + 2 * PAD, target_size = count * stride + PAD;
    uint8_t *source = guarded_allocate(source_size), *above = guarded_allocate(stride);
    uint8_t *expected = guarded_allocate(target_size), *found = guarded_allocate(target_size);
    fill_awkwardly(source, source_size);
    copy_some_runs(source, NULL, source_size);
    fill_awkwardly(above, stride);
    random_fill(found, target_size);
    uint32_t favourite = random_below(PXI_FILTER_COUNT);
    for (size_t y = 0; y < count; y++)
        source[PAD + y * (size + 1)] = random_below(3) ? favourite : random_below(PXI_FILTER_COUNT);

    pxi_unfilter_rows(plain, expected + PAD, stride, source + PAD, above, size, pixel_size, count);
    pxi_unfilter_rows(tier, found + PAD, stride, source + PAD, above, size, pixel_size, count);
    for (size_t y = 0; y < count; y++)
        ck_assert(memcmp(found + PAD + y * stride, expected + PAD + y * stride, size) == 0);
    guarded_free(source, source_size);
    guarded_free(above, stride);
    guarded_free(expected, target_size);
    guarded_free(found, target_size);
}

static void check_add_alpha(const pxi_image_kernels *tier)
{
    size_t width = 1 + random_below(70);
    uint8_t *rgb = guarded_allocate(3 * width), *rgba = guarded_allocate(4 * width), expected[280];
    random_fill(rgb, 3 * width);
    tier->add_alpha(rgba, rgb, width);
    pxi_add_alpha_plain(expected, rgb, width);
    ck_assert_mem_eq(rgba, expected, 4 * width);
    guarded_free(rgb, 3 * width);
    guarded_free(rgba, 4 * width);
}

static void check_rearrange(const pxi_image_kernels *tier)
{
    pxi_recipe recipe = {.to_size = 1 + random_below(8)};
    recipe.from_size = 1 + random_below(8);
    for (size_t at = 0; at < recipe.to_size; at++)
        recipe.sources[at] = random_below(4) ? random_below(recipe.from_size) : PXI_FULL_BYTE;
    size_t width = 1 + random_below(70);
    size_t from_size = width * recipe.from_size, to_size = width * recipe.to_size;
    uint8_t *from = guarded_allocate(from_size), *to = guarded_allocate(to_size), expected[560];
    random_fill(from, from_size);
    tier->rearrange(to, from, width, &recipe);
    pxi_rearrange_plain(expected, from, width, &recipe);
    ck_assert_mem_eq(to, expected, to_size);
    guarded_free(from, from_size);
    guarded_free(to, to_size);
}

static void check_exr_prediction(const pxi_image_kernels *tier, const pxi_image_kernels *plain)
{
    size_t pairs = 1 + random_below(100), room = 2 * pairs + 32;
    uint8_t *from = guarded_allocate(room), *to = guarded_allocate(room), expected[200];
    random_fill(from, room);
    tier->undo_exr_prediction(to, from, pairs);
    plain->undo_exr_prediction(expected, from, pairs);
    ck_assert_mem_eq(to, expected, 2 * pairs);
    guarded_free(from, room);
    guarded_free(to, room);
}

// The first thousand seeds go through every half.
static void check_halves(const pxi_image_kernels *tier, const pxi_image_kernels *plain, int seed)
{
    size_t width = 24 + random_below(20), size = 4 * width * sizeof(float);
    uint16_t *halves = (uint16_t *)guarded_allocate(size / 2);
    float *found = (float *)guarded_allocate(size), expected[4 * 44];
    const uint8_t *channels[4];
    for (size_t place = 0; place < 4; place++) {
        channels[place] = (uint8_t *)(halves + place * width);
        for (size_t x = 0; x < width; x++)
            halves[place * width + x] = (uint16_t)((size_t)seed * 72 + 3 * x + place);
    }
    if (random_below(2))
        channels[3] = NULL;
    tier->join_halves(found, channels, width);
    plain->join_halves(expected, channels, width);
    ck_assert_mem_eq(found, expected, size);
    guarded_free((uint8_t *)halves, size / 2);
    guarded_free((uint8_t *)found, size);
}

static void check_adler32(const pxi_image_kernels *tier)
{
    size_t size = random_below(random_below(20) ? 300 : 70000);
    uint8_t *data = guarded_allocate(size);
    memset(data, 255, size); // the worst case for overflow
    random_fill(data, random_below(2) * size);
    uint32_t first = 65520 - random_below(3), second = random_below(65521);
    uint32_t found = tier->adler32(second << 16 | first, data, size);
    for (size_t at = 0; at < size; at++) {
        first = (first + data[at]) % 65521;
        second = (second + first) % 65521;
    }
    ck_assert_uint_eq(found, second << 16 | first);
    guarded_free(data, size);
}

START_TEST(decoding_kernels_agree_with_plain_c)
{
    pxi_image_kernels tier = pxi_image_kernels_for(tiers[_i]);
    pxi_image_kernels plain = pxi_image_kernels_for(PXI_TIER_PLAIN);
    for (int seed = 0; seed < case_count(1000); seed++) {
        random_seed(seed);
        check_unfiltering(&tier, &plain);
        check_add_alpha(&tier);
        check_rearrange(&tier);
        check_exr_prediction(&tier, &plain);
        check_halves(&tier, &plain, seed);
        if (tier.adler32)
            check_adler32(&tier);
    }
}

typedef struct measured {
    uint8_t deltas[4 * PXI_BLOCK], shades[4 * PXI_BLOCK];
    uint64_t hidden[4], over[4];
    pxi_row_sums sums;
} measured;

static void measure_with(pxi_tier tier, const uint8_t *actual, const uint8_t *golden, size_t blocks,
                         uint8_t limit, measured *out)
{
    pxi_diff_kernels kernels = pxi_diff_kernels_for(tier);
    memset(out, 0, sizeof *out);
    // A kernel must also write the parts that did not change.
    memset(out->deltas, 0xff, blocks * PXI_BLOCK);
    memset(out->hidden, 0xff, blocks * sizeof *out->hidden);
    kernels.measure(actual, golden, blocks, out->deltas, out->hidden, &out->sums);
    kernels.select_over(out->deltas, blocks, limit, out->over);
    kernels.shade(golden, blocks, out->shades);
}

START_TEST(comparing_kernels_agree_with_plain_c)
{
    for (int seed = 0; seed < case_count(1000); seed++) {
        random_seed(seed);
        size_t blocks = 1 + random_below(4), size = blocks * PXI_BLOCK * 4;
        uint8_t *actual = guarded_allocate(size), *golden = guarded_allocate(size);
        fill_awkwardly(actual, size);
        fill_awkwardly(golden, size);
        copy_some_runs(actual, golden, size);
        uint8_t limit = (uint8_t)(random_below(2) ? random_below(256) : random_below(4) - 2);
        measured found, expected;
        measure_with(tiers[_i], actual, golden, blocks, limit, &found);
        measure_with(PXI_TIER_PLAIN, actual, golden, blocks, limit, &expected);
        ck_assert_mem_eq(&found, &expected, sizeof found);
        guarded_free(actual, size);
        guarded_free(golden, size);
    }
}

void add_tests(TCase *tests)
{
    int count = list_tiers(tiers);
    tcase_add_loop_test(tests, decoding_kernels_agree_with_plain_c, 0, count);
    tcase_add_loop_test(tests, comparing_kernels_agree_with_plain_c, 0, count);
}
