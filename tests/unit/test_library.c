// The public API, used well and used badly.
#include "tests/unit/support.h"

#include <math.h>
#include <pixinspect/pixinspect.h>
#include <string.h>

static pxi_error error;

// Closes the images.
static pxi_result *compare(pxi_image *actual, pxi_image *golden, const pxi_options *options)
{
    pxi_result *result = pxi_compare(actual, golden, options, &error);
    pxi_image_close(actual);
    pxi_image_close(golden);
    return result;
}

static pxi_image *one_pixel(const void *pixel, pxi_format format)
{
    return pxi_image_wrap(pixel, 1, 1, 0, format, &error);
}

START_TEST(a_gl_readback_equals_its_saved_file)
{
    const uint8_t top_down[2][3] = {{1, 2, 3}, {4, 5, 6}};
    const uint8_t bottom_up[2][8] = {{6, 5, 4, 255, 99}, {3, 2, 1, 255, 99}};
    pxi_image *golden = pxi_image_wrap(top_down, 1, 2, 0, PXI_FORMAT_RGB8, &error);
    ck_assert(pxi_image_save_png(golden, "golden.png", &error));
    pxi_image_close(golden);
    pxi_result *result = compare(pxi_image_wrap(bottom_up[1], 1, 2, -8, PXI_FORMAT_BGRA8, &error),
                                 pxi_image_open("golden.png", &error), NULL);
    ck_assert(result->passed);
    ck_assert_str_eq(pxi_status_name(result->status), "identical");
    ck_assert_ptr_null(pxi_result_region(result, 0));
    pxi_result_free(result);
}

START_TEST(depths_meet_exactly)
{
    uint8_t shallow[256];
    uint16_t deep[256];
    float real[256][4];
    for (int value = 0; value < 256; value++) {
        shallow[value] = (uint8_t)value;
        deep[value] = (uint16_t)(257 * value);
        real[value][0] = real[value][1] = real[value][2] = (float)value / 255;
        real[value][3] = 1;
    }
    const void *rows[] = {shallow, deep, real};
    const pxi_format formats[] = {PXI_FORMAT_GREY8, PXI_FORMAT_GREY16, PXI_FORMAT_RGBA_FLOAT};
    int other = (_i + 1) % 3;
    pxi_result *result =
        compare(pxi_image_wrap(rows[_i], 256, 1, 0, formats[_i], NULL),
                pxi_image_wrap(rows[other], 256, 1, 0, formats[other], NULL), NULL);
    ck_assert_int_eq(result->status, PXI_STATUS_IDENTICAL);
    pxi_result_free(result);
}

static const struct {
    float actual, golden;
    double delta;
} float_pairs[] = {
    {NAN, -NAN, 0},
    {INFINITY, INFINITY, 0},
    {0.0F, -0.0F, 0},
    {2, 1, 255},
    {0x1p-149F, 0, 255 * 0x1p-149},
    {NAN, 0, INFINITY},
    {1, INFINITY, INFINITY},
    {INFINITY, -INFINITY, INFINITY},
    {NAN, INFINITY, INFINITY},
};

START_TEST(no_allowance_forgives_a_non_finite_difference)
{
    const float actual[] = {0, float_pairs[_i].actual, 0, 1};
    const float golden[] = {0, float_pairs[_i].golden, 0, 1};
    const pxi_options options = PXI_OPTIONS(.tolerance = 1e300, .max_pixels_percent = 100);
    pxi_result *result = compare(one_pixel(actual, PXI_FORMAT_RGBA_FLOAT),
                                 one_pixel(golden, PXI_FORMAT_RGBA_FLOAT), &options);
    ck_assert_double_eq(result->max_delta, float_pairs[_i].delta);
    ck_assert(result->passed == (float_pairs[_i].delta != INFINITY));
    pxi_result_free(result);
}

static const struct {
    uint32_t width, height;
    ptrdiff_t stride;
    int format;
    const char *message;
} bad_buffers[] = {
    {2, 2, 7, PXI_FORMAT_RGBA8, "stride"},
    {2, 2, -7, PXI_FORMAT_RGBA8, "stride"},
    {2, 2, PTRDIFF_MIN, PXI_FORMAT_RGBA8, "stride"},
    {2, 3, PTRDIFF_MAX, PXI_FORMAT_RGBA8, "stride"},
    {0, 2, 0, PXI_FORMAT_RGBA8, "no pixels"},
    {UINT32_MAX, UINT32_MAX, 0, PXI_FORMAT_RGBA8, "too large"},
    {2, 2, 0, 99, "format"},
    {2, 2, 0, -1, "format"},
};

START_TEST(bad_buffers_are_refused)
{
    ck_assert_ptr_null(pxi_image_wrap("", bad_buffers[_i].width, bad_buffers[_i].height,
                                      bad_buffers[_i].stride, bad_buffers[_i].format, &error));
    ck_assert_ptr_nonnull(strstr(error.message, bad_buffers[_i].message));
}

static const pxi_options bad_options[] = {
    {.tolerance = 1},
    PXI_OPTIONS(.tolerance = NAN),
    PXI_OPTIONS(.tolerance = -1),
    PXI_OPTIONS(.hard_limit = 5),
    PXI_OPTIONS(.max_pixels_percent = 101),
    PXI_OPTIONS(.max_pixels = 1, .max_pixels_percent = 1),
    PXI_OPTIONS(.ignore_count = 1),
    PXI_OPTIONS(.mode = 99),
};

START_TEST(bad_options_are_refused)
{
    error.message[0] = '\0';
    ck_assert_ptr_null(compare(one_pixel("a", PXI_FORMAT_GREY8), one_pixel("a", PXI_FORMAT_GREY8),
                               &bad_options[_i]));
    ck_assert_str_ne(error.message, "");
}

START_TEST(options_from_a_later_release_work_unless_they_use_its_fields)
{
    struct {
        pxi_options known;
        uint64_t later;
    } options = {{.struct_size = sizeof options, .tolerance = 1}, (uint64_t)_i};
    pxi_result *result =
        compare(one_pixel("a", PXI_FORMAT_GREY8), one_pixel("b", PXI_FORMAT_GREY8), &options.known);
    ck_assert(options.later ? !result : result->status == PXI_STATUS_TOLERATED);
    pxi_result_free(result);
}

START_TEST(null_arguments_are_harmless)
{
    ck_assert_ptr_null(pxi_image_open(NULL, NULL));
    ck_assert_ptr_null(pxi_image_wrap(NULL, 1, 1, 0, PXI_FORMAT_RGB8, NULL));
    ck_assert_ptr_null(compare(NULL, one_pixel("a", PXI_FORMAT_GREY8), NULL));
    ck_assert_ptr_null(compare(one_pixel("a", PXI_FORMAT_GREY8), NULL, NULL));
    ck_assert(!pxi_image_save_png(NULL, "a.png", NULL));
    ck_assert(!pxi_result_region(NULL, 0) && !pxi_result_warning(NULL, 0));
    ck_assert(pxi_image_width(NULL) == 0 && pxi_image_height(NULL) == 0);
    pxi_result_free(NULL);
}

#define ROWS(table) (int)(sizeof(table) / sizeof((table)[0]))

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_gl_readback_equals_its_saved_file);
    tcase_add_loop_test(tests, depths_meet_exactly, 0, 3);
    tcase_add_loop_test(tests, no_allowance_forgives_a_non_finite_difference, 0, ROWS(float_pairs));
    tcase_add_loop_test(tests, bad_buffers_are_refused, 0, ROWS(bad_buffers));
    tcase_add_loop_test(tests, bad_options_are_refused, 0, ROWS(bad_options));
    tcase_add_loop_test(tests, options_from_a_later_release_work_unless_they_use_its_fields, 0, 2);
    tcase_add_test(tests, null_arguments_are_harmless);
}
