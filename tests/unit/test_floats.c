// The EXR writer, and the metrics through the public header.
#include "base/optional.h"
#include "image/exr.h"
#include "image/image.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>

static void assert_reads_back(const pxi_pixels *source, const pxi_exr_options *options)
{
    pxi_error error;
    ck_assert_msg(pxi_exr_write(source, "out.exr", options, &error), "%s", error.message);
    pxi_image *image = pxi_image_open("out.exr", &error);
    ck_assert_msg(image, "%s", error.message);
    ck_assert_str_eq(image->renderer, options->renderer);
    pxi_pixels found;
    ck_assert_msg(pxi_image_load(image, NULL, image->format, &found, &error), "%s", error.message);
    bool same = found.width == source->width && found.height == source->height;
    for (uint32_t y = 0; same && y < found.height; y++)
        for (size_t at = 0; at < (size_t)found.stride; at += 4 * sizeof(float))
            same &= memcmp(pxi_pixels_row(&found, y) + at, pxi_pixels_row(source, y) + at,
                           (4 - options->drop_alpha) * sizeof(float)) == 0;
    ck_assert(same);
    free(found.data);
    pxi_image_close(image);
}

START_TEST(exr_keeps_every_bit)
{
    for (int seed = 0; seed < case_count(60); seed++) {
        random_seed(seed);
        pxi_pixels pixels;
        ck_assert(pxi_pixels_allocate(&pixels, 1 + random_below(70), 1 + random_below(50),
                                      PXI_FORMAT_RGBA_FLOAT, NULL));
        // From all noise, which does not compress, to nearly none.
        random_fill(pixels.data, (size_t)pixels.stride * pixels.height >> random_below(4));
        pxi_pixels flipped = pixels;
        flipped.data = pxi_pixels_row(&pixels, pixels.height - 1);
        flipped.stride = -pixels.stride;
        assert_reads_back(seed % 2 ? &flipped : &pixels,
                          &(pxi_exr_options){"pipé (LLVM)", random_below(2), random_below(8) == 0});
        free(pixels.data);
    }
}

START_TEST(exr_refuses_what_it_cannot_write)
{
    float rgba[4] = {0};
    pxi_pixels pixels = {(uint8_t *)rgba, 1, 1, sizeof rgba, PXI_FORMAT_RGBA_FLOAT};
    pxi_error error;
    ck_assert(!pxi_exr_write(&pixels, "/dev/full", NULL, &error) && strstr(error.message, "space"));
    pixels.format = PXI_FORMAT_RGBA8;
    ck_assert(!pxi_exr_write(&pixels, "out.exr", NULL, &error) && strstr(error.message, "float"));
}

START_TEST(a_float_copy_in_memory_is_equal_and_is_not_written_to)
{
    uint8_t whole[256];
    float copy[256];
    for (int value = 0; value < 256; value++) {
        whole[value] = (uint8_t)value;
        copy[value] = (float)value * (1 / 255.0F);
    }
    pxi_image *actual = pxi_image_wrap(copy, 64, 1, 0, PXI_FORMAT_RGBA_FLOAT, NULL);
    pxi_image *golden = pxi_image_wrap(whole, 64, 1, 0, PXI_FORMAT_RGBA8, NULL);
    pxi_result *result = pxi_compare(actual, golden, NULL, NULL);
    ck_assert(result->passed && result->differing_pixels == 0);
    ck_assert(copy[3] != 3 / 255.0F);
    pxi_result_free(result);
    pxi_image_close(actual);
    pxi_image_close(golden);
}

START_TEST(metrics_are_given_only_when_asked_for)
{
    static const uint8_t dark[2] = {0, 0}, light[2] = {0, 255};
    pxi_image *actual = pxi_image_wrap(light, 2, 1, 0, PXI_FORMAT_GREY8, NULL);
    pxi_image *golden = pxi_image_wrap(dark, 2, 1, 0, PXI_FORMAT_GREY8, NULL);
    pxi_options options = PXI_OPTIONS(.mode = PXI_MODE_FLIP, .max_flip = 1, .keep_maps = true,
                                      .metrics = PXI_METRIC_BIT(PXI_METRIC_YIQ));
    pxi_result *result = pxi_compare(actual, golden, &options, NULL);
    ck_assert(result->passed && pxi_result_yiq(result)->pixels == 1);
    const float *map = pxi_result_map(result, PXI_METRIC_FLIP);
    ck_assert(map[1] > map[0]);
    ck_assert_double_eq_tol(pxi_result_flip(result)->mean, (map[0] + map[1]) / 2, 1e-6);
    ck_assert(!pxi_result_ssim(result) && !pxi_result_map(result, PXI_METRIC_SSIM));
    ck_assert(!pxi_result_save_map(result, PXI_METRIC_SSIM, "map.png", NULL));
    ck_assert(!pxi_result_actual_non_finite(result) && !pxi_result_mismatch(result));
    pxi_result_free(result);

    const pxi_options refused[] = {PXI_OPTIONS(.mode = PXI_MODE_SSIM), PXI_OPTIONS(.max_flip = -1),
                                   PXI_OPTIONS(.pixels_per_degree = 501),
                                   PXI_OPTIONS(.metrics = 1 << 9)};
    for (size_t index = 0; index < 4; index++)
        ck_assert_ptr_null(pxi_compare(actual, golden, &refused[index], NULL));
    pxi_image_close(actual);
    pxi_image_close(golden);
}

void add_tests(TCase *tests)
{
    add_test_if_built_with(EXR, tests, exr_keeps_every_bit);
    add_test_if_built_with(EXR, tests, exr_refuses_what_it_cannot_write);
    tcase_add_test(tests, a_float_copy_in_memory_is_equal_and_is_not_written_to);
    tcase_add_test(tests, metrics_are_given_only_when_asked_for);
}
