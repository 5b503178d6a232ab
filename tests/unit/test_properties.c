// What must hold for any pair of images, tried on random ones.
#include "base/optional.h"
#include "base/parallel.h"
#include "base/size.h"
#include "image/exr.h"
#include "image/image.h"
#include "image/png/write.h"
#include "tests/unit/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ALL_METRICS                                                      \
    (PXI_METRIC_BIT(PXI_METRIC_FLIP) | PXI_METRIC_BIT(PXI_METRIC_SSIM) | \
     PXI_METRIC_BIT(PXI_METRIC_YIQ))

typedef struct pair {
    pxi_pixels pixels[2];
    pxi_image *images[2];
} pair;

static pxi_image *wrap(const pxi_pixels *pixels)
{
    return pxi_image_wrap(pixels->data, pixels->width, pixels->height, pixels->stride,
                          pixels->format, NULL);
}

// Runs of flat bytes, some of them 0, and a copy with anything from no changes to very many.
// A tall pair spans several bands and strips, and a wide one several tiles.
static pair random_pair(int seed, bool tall)
{
    random_seed(seed);
    pair made;
    uint32_t width = 1 + random_below(random_below(3) ? 70 : 300);
    uint32_t height = tall ? 130 + random_below(300) : 1 + random_below(24);
    pxi_format format = random_below(PXI_FORMAT_RGBA_FLOAT);
    for (size_t side = 0; side < 2; side++) {
        ck_assert(pxi_pixels_allocate(&made.pixels[side], width, height, format, NULL));
        made.images[side] = wrap(&made.pixels[side]);
    }
    size_t size = (size_t)made.pixels[0].stride * height;
    uint32_t rarity = 1U << random_below(14), value = 0;
    for (size_t at = 0; at < size; at++) {
        if (random_below(9) == 0)
            value = random_below(4) ? random_below(256) : 0;
        made.pixels[0].data[at] = made.pixels[1].data[at] = (uint8_t)value;
        if (random_below(rarity) == 0)
            made.pixels[0].data[at] ^= (uint8_t)random_below(2U << random_below(8));
    }
    return made;
}

static void release(pair *made)
{
    for (size_t side = 0; side < 2; side++) {
        pxi_image_close(made->images[side]);
        free(made->pixels[side].data);
    }
}

static pxi_result *compare(const pxi_image *actual, const pxi_image *golden, pxi_options options)
{
    pxi_error error;
    pxi_result *result = pxi_compare(actual, golden, &options, &error);
    ck_assert_msg(result, "%s", error.message);
    return result;
}

static pxi_image *through_png(const pxi_pixels *pixels, const char *path)
{
    ck_assert(
        pxi_png_write(pixels, path, &(pxi_png_options){.threads = 1 + random_below(4)}, NULL));
    return pxi_image_open(path, NULL);
}

// Closes the copy.
static void assert_identical(pxi_image *copy, const pxi_image *original)
{
    pxi_result *result = compare(copy, original, (pxi_options)PXI_OPTIONS(.threads = 3));
    ck_assert_int_eq(result->status, PXI_STATUS_IDENTICAL);
    pxi_result_free(result);
    pxi_image_close(copy);
}

START_TEST(an_image_equals_itself_in_every_encoding)
{
    static const pxi_format deeper[] = {PXI_FORMAT_RGBA8, PXI_FORMAT_RGBA16, PXI_FORMAT_RGBA_FLOAT};
    for (int seed = 0; seed < case_count(60); seed++) {
        pair made = random_pair(seed, seed % 10 == 0);
        assert_identical(through_png(made.pixels, "copy.png"), made.images[0]);
        for (size_t index = 0; index < PXI_COUNT(deeper); index++) {
            pxi_pixels copy;
            if (pxi_format_depth(deeper[index]) < pxi_format_depth(made.pixels[0].format))
                continue;
            ck_assert(pxi_image_load(made.images[0], NULL, deeper[index], &copy, NULL));
            assert_identical(wrap(&copy), made.images[0]);
            if (copy.format != PXI_FORMAT_RGBA_FLOAT) {
                assert_identical(through_png(&copy, "copy.png"), made.images[0]);
            } else if (PXI_HAVE_EXR) {
                ck_assert(pxi_exr_write(&copy, "copy.exr", NULL, NULL));
                assert_identical(pxi_image_open("copy.exr", NULL), made.images[0]);
            }
            free(copy.data);
        }
        release(&made);
    }
}

static void assert_same_figures(const pxi_result *one, const pxi_result *other)
{
    ck_assert(one->status == other->status && one->differing_pixels == other->differing_pixels);
    ck_assert(one->failing_pixels == other->failing_pixels);
    ck_assert(one->hidden_pixels == other->hidden_pixels &&
              one->region_count == other->region_count);
    ck_assert(one->max_delta == other->max_delta && one->rmse == other->rmse);
    ck_assert(one->worst_x == other->worst_x && one->worst_y == other->worst_y);
    ck_assert(pxi_result_flip(one)->mean == pxi_result_flip(other)->mean);
    ck_assert(pxi_result_ssim(one)->mean == pxi_result_ssim(other)->mean);
    ck_assert(pxi_result_yiq(one)->pixels == pxi_result_yiq(other)->pixels);
}

static pxi_options for_its_mode(pxi_options rule)
{
    rule.tolerance *= rule.mode != PXI_MODE_YIQ;
    rule.max_pixels *= rule.mode == PXI_MODE_PIXEL || rule.mode == PXI_MODE_YIQ;
    rule.max_flip *= rule.mode == PXI_MODE_FLIP;
    rule.has_min_ssim = rule.mode == PXI_MODE_SSIM;
    rule.min_ssim *= rule.has_min_ssim;
    return rule;
}

static pxi_options random_rule(void)
{
    pxi_options rule = PXI_OPTIONS(.has_hard_limit = true);
    rule.mode = random_below(PXI_MODE_YIQ + 1);
    rule.tolerance = random_below(1U << random_below(9)) / 2.0;
    rule.max_pixels = random_below(1U << random_below(12));
    rule.hard_limit = random_below(1000);
    rule.ignore_hidden = random_below(2);
    rule.max_flip = ldexp(1, -(int)random_below(12));
    rule.min_ssim = 1 - ldexp(1, -(int)random_below(16));
    rule.yiq_threshold = random_below(20) / 100.0;
    rule.ignore_antialiasing = random_below(2);
    return rule;
}

START_TEST(swapping_the_images_keeps_every_figure)
{
    for (int seed = 0; seed < case_count(100); seed++) {
        pair made = random_pair(seed, false);
        pxi_options rule = for_its_mode(random_rule());
        rule.metrics = ALL_METRICS;
        pxi_result *forward = compare(made.images[0], made.images[1], rule);
        pxi_result *backward = compare(made.images[1], made.images[0], rule);
        assert_same_figures(forward, backward);
        ck_assert(forward->differing_pixels == backward->differing_pixels);
        pxi_result_free(forward);
        pxi_result_free(backward);
        release(&made);
    }
}

START_TEST(driver_mode_scores_both_orders_alike_and_decides_the_triage)
{
    for (int seed = 0; seed < case_count(200); seed++) {
        pair made = random_pair(seed, seed % 4 == 0);
        pxi_options rule = PXI_OPTIONS(.mode = PXI_MODE_DRIVER, .ignore_hidden = seed % 3 == 0);
        pxi_result *forward = compare(made.images[0], made.images[1], rule);
        pxi_result *backward = compare(made.images[1], made.images[0], rule);
        for (size_t kind = 0; kind <= PXI_FINDING_DETAIL; kind++)
            ck_assert_msg(pxi_result_finding(forward, kind)->score ==
                              pxi_result_finding(backward, kind)->score,
                          "seed %d, %s", seed, pxi_finding_name(kind));
        rule.mode = PXI_MODE_PIXEL;
        rule.triage = true;
        pxi_result *exact = compare(made.images[0], made.images[1], rule);
        ck_assert(forward->passed == (exact->passed || exact->triage == PXI_TRIAGE_NOISE));
        pxi_result_free(exact);
        pxi_result_free(forward);
        pxi_result_free(backward);
        release(&made);
    }
}

START_TEST(a_looser_rule_never_fails_more)
{
    for (int seed = 0; seed < case_count(200); seed++) {
        pair made = random_pair(seed, false);
        pxi_options rule = random_rule(), looser = rule, other = random_rule();
        looser.tolerance = fmax(rule.tolerance, other.tolerance);
        looser.max_pixels = PXI_MAX(rule.max_pixels, other.max_pixels);
        looser.hard_limit = fmax(rule.hard_limit, other.hard_limit);
        looser.max_flip = fmax(rule.max_flip, other.max_flip);
        looser.min_ssim = fmin(rule.min_ssim, other.min_ssim);
        looser.yiq_threshold = fmax(rule.yiq_threshold, other.yiq_threshold);
        looser.ignore_antialiasing |= other.ignore_antialiasing;
        looser.ignore_hidden |= other.ignore_hidden && rule.mode == PXI_MODE_PIXEL;
        pxi_result *strict = compare(made.images[0], made.images[1], for_its_mode(rule));
        pxi_result *loose = compare(made.images[0], made.images[1], for_its_mode(looser));
        ck_assert(loose->failing_pixels <= strict->failing_pixels);
        ck_assert(loose->passed || !strict->passed);
        pxi_result_free(strict);
        pxi_result_free(loose);
        release(&made);
    }
}

static bool holds(const pxi_rectangle *box, uint32_t x, uint32_t y)
{
    return x - box->x < box->width && y - box->y < box->height;
}

// The definition of a difference, one pixel at a time over the whole image.
static void assert_counts_by_definition(const pxi_result *found, const pair *made,
                                        const pxi_options *rule)
{
    const pxi_pixels *pixels = made->pixels;
    double step = pxi_format_maximum(pixels->format) / 255;
    pxi_result wanted = {0};
    for (uint32_t y = 0; y < pixels->height; y++) {
        for (uint32_t x = 0; x < pixels->width; x++) {
            if (holds(rule->ignore, x, y))
                continue;
            double rgba[2][4], delta = 0;
            for (size_t side = 0; side < 2; side++)
                pxi_read_pixel(pxi_pixels_row(&pixels[side], y), pixels->format, x, rgba[side]);
            for (size_t channel = 0; channel < 4; channel++)
                delta = fmax(delta, fabs(rgba[0][channel] - rgba[1][channel]) / step);
            bool hidden = delta > 0 && rgba[0][3] == 0 && rgba[1][3] == 0;
            wanted.compared_pixels++;
            wanted.differing_pixels += delta > 0;
            wanted.hidden_pixels += hidden;
            wanted.failing_pixels +=
                delta > fmin(rule->tolerance, rule->hard_limit) && !(hidden && rule->ignore_hidden);
            if (delta > wanted.max_delta)
                wanted.max_delta = delta, wanted.worst_x = x, wanted.worst_y = y;
        }
    }
    ck_assert_uint_eq(found->compared_pixels, wanted.compared_pixels);
    ck_assert_uint_eq(found->differing_pixels, wanted.differing_pixels);
    ck_assert_uint_eq(found->hidden_pixels, wanted.hidden_pixels);
    ck_assert_uint_eq(found->failing_pixels, wanted.failing_pixels);
    ck_assert(found->max_delta == wanted.max_delta);
    ck_assert(found->worst_x == wanted.worst_x && found->worst_y == wanted.worst_y);
}

START_TEST(files_in_bands_on_threads_agree_with_whole_images_on_one)
{
    for (int seed = 0; seed < case_count(20); seed++) {
        pair made = random_pair(seed, true);
        pxi_rectangle ignored = {random_below(made.pixels->width), random_below(130),
                                 1 + random_below(99), 1 + random_below(99)};
        pxi_options rule = random_rule();
        rule.mode = PXI_MODE_PIXEL;
        rule = for_its_mode(rule);
        rule.metrics = ALL_METRICS;
        rule.ignore = &ignored;
        rule.ignore_count = rule.threads = 1;
        pxi_result *whole = compare(made.images[0], made.images[1], rule);
        assert_counts_by_definition(whole, &made, &rule);

        pxi_image *actual = through_png(&made.pixels[0], "actual.png");
        pxi_image *golden = through_png(&made.pixels[1], "golden.png");
        rule.threads = 2 + random_below(5);
        rule.picture_path = "diff.png";
        pxi_result *banded = compare(actual, golden, rule);
        assert_same_figures(whole, banded);
        pxi_result_free(whole);
        pxi_result_free(banded);
        pxi_image_close(actual);
        pxi_image_close(golden);
        release(&made);
    }
}

typedef struct shared_files {
    pxi_image *images[2];
    pxi_result *results[4];
} shared_files;

static void compare_shared(void *context, size_t index)
{
    shared_files *shared = context;
    pxi_options rule = PXI_OPTIONS(.metrics = ALL_METRICS, .threads = 2);
    shared->results[index] = pxi_compare(shared->images[0], shared->images[1], &rule, NULL);
}

START_TEST(several_threads_may_read_one_image)
{
    pair made = random_pair(1, true);
    shared_files shared = {.images = {through_png(&made.pixels[0], "actual.png"),
                                      through_png(&made.pixels[1], "golden.png")}};
    pxi_parallel_for(PXI_COUNT(shared.results), PXI_COUNT(shared.results), compare_shared, &shared);
    for (size_t index = PXI_COUNT(shared.results); index-- > 0;) {
        assert_same_figures(shared.results[0], shared.results[index]);
        pxi_result_free(shared.results[index]);
    }
    pxi_image_close(shared.images[0]);
    pxi_image_close(shared.images[1]);
    release(&made);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_image_equals_itself_in_every_encoding);
    tcase_add_test(tests, swapping_the_images_keeps_every_figure);
    tcase_add_test(tests, driver_mode_scores_both_orders_alike_and_decides_the_triage);
    tcase_add_test(tests, a_looser_rule_never_fails_more);
    tcase_add_test(tests, files_in_bands_on_threads_agree_with_whole_images_on_one);
    tcase_add_test(tests, several_threads_may_read_one_image);
}
