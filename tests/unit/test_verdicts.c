// Driver mode and causes, through the public API.
#include "tests/unit/support.h"

#include <pixinspect/pixinspect.h>
#include <string.h>

enum {
    SIDE = 48
};

static uint8_t actual[SIDE][SIDE], golden[SIDE][SIDE];
static pxi_error error;

static void draw(uint8_t pixels[SIDE][SIDE], int left, int top)
{
    memset(pixels, 20, sizeof golden);
    for (int y = 0; y < 16; y++)
        memset(&pixels[top + y][left], 200, (size_t)y + 5);
}

static pxi_result *compare(pxi_options options)
{
    pxi_image *ours = pxi_image_wrap(actual, SIDE, SIDE, 0, PXI_FORMAT_GREY8, &error);
    pxi_image *theirs = pxi_image_wrap(golden, SIDE, SIDE, 0, PXI_FORMAT_GREY8, &error);
    pxi_result *result = pxi_compare(ours, theirs, &options, &error);
    pxi_image_close(ours);
    pxi_image_close(theirs);
    return result;
}

START_TEST(a_shift_is_found_and_explained)
{
    draw(golden, 10, 10);
    draw(actual, 11, 9);
    pxi_result *result = compare((pxi_options)PXI_OPTIONS(.mode = PXI_MODE_DRIVER));
    ck_assert(!result->passed);
    const pxi_finding *finding;
    size_t count = 0;
    for (; (finding = pxi_result_finding(result, count)); count++)
        ck_assert(finding->failed == (strcmp(pxi_finding_name(finding->kind), "shift") == 0));
    ck_assert_uint_eq(count, 6);
    const pxi_cause *cause = pxi_result_cause(result, 0);
    ck_assert_str_eq(pxi_cause_name(cause->kind), "shifted");
    ck_assert(cause->dx == 1 && cause->dy == -1 && cause->explained == 1);
    ck_assert_ptr_null(pxi_result_cause(result, 1));
    pxi_result_free(result);
}

START_TEST(neither_is_given_unasked)
{
    draw(golden, 10, 10);
    draw(actual, 11, 9);
    pxi_result *result = compare((pxi_options)PXI_OPTIONS(.no_causes = true));
    ck_assert(!result->passed && !pxi_result_cause(result, 0) && !pxi_result_finding(result, 0));
    pxi_result_free(result);
    ck_assert(!pxi_result_cause(NULL, 0) && !pxi_result_finding(NULL, 0));
}

START_TEST(driver_mode_refuses_numbers)
{
    ck_assert_ptr_null(compare((pxi_options)PXI_OPTIONS(.mode = PXI_MODE_DRIVER, .tolerance = 1)));
    ck_assert_ptr_nonnull(strstr(error.message, "driver"));
}

START_TEST(auto_mode_goes_by_the_names_of_the_renderers)
{
    draw(golden, 10, 10);
    draw(actual, 10, 10);
    actual[3][3]++;
    const pxi_options options = PXI_OPTIONS(.mode = PXI_MODE_AUTO);
    pxi_image *ours = pxi_image_wrap(actual, SIDE, SIDE, 0, PXI_FORMAT_GREY8, &error);
    pxi_image *theirs = pxi_image_wrap(golden, SIDE, SIDE, 0, PXI_FORMAT_GREY8, &error);
    pxi_image_set_renderer(theirs, "softpipe");
    const char *const names[] = {"llvmpipe", NULL, "softpipe"};
    for (size_t index = 0; index < 3; index++) {
        pxi_image_set_renderer(ours, names[index]);
        pxi_result *result = pxi_compare(ours, theirs, &options, &error);
        ck_assert(result->passed == (index == 0));
        ck_assert(result->mode == (index == 0 ? PXI_MODE_DRIVER : PXI_MODE_PIXEL));
        pxi_result_free(result);
    }
    pxi_image_close(ours);
    pxi_image_close(theirs);
    ck_assert_ptr_null(compare((pxi_options)PXI_OPTIONS(.mode = PXI_MODE_AUTO, .tolerance = 1)));
    ck_assert_ptr_null(compare((pxi_options)PXI_OPTIONS(.mode = PXI_MODE_AUTO, .max_pixels = 1)));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, auto_mode_goes_by_the_names_of_the_renderers);
    tcase_add_test(tests, a_shift_is_found_and_explained);
    tcase_add_test(tests, neither_is_given_unasked);
    tcase_add_test(tests, driver_mode_refuses_numbers);
}
