// The golden assertion, used rightly and wrongly, and the names of the store's files.
#include "tests/unit/support.h"

#include "base/file.h"
#include "base/optional.h"
#include "golden/basis.h"
#include "golden/store.h"

#include <pixinspect/golden.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const uint8_t first[] = {10, 20, 30, 40, 50, 60}, second[] = {10, 20, 30, 43, 50, 60};

static bool matches(const uint8_t *rgb, const char *path, const pxi_options *options,
                    pxi_error *error)
{
    pxi_image *image = pxi_image_wrap(rgb, 2, 1, 0, PXI_FORMAT_RGB8, NULL);
    bool matched = pxi_matches_golden(image, path, options, error);
    pxi_image_close(image);
    return matched;
}

static void store(const uint8_t *rgb, const char *path)
{
    pxi_image *image = pxi_image_wrap(rgb, 2, 1, 0, PXI_FORMAT_RGB8, NULL);
    ck_assert(pxi_golden_write(image, "", NULL, path, NULL));
    pxi_image_close(image);
}

#define assert_says(error, text) ck_assert_msg(strstr((error).message, text), "%s", (error).message)

START_TEST(a_missing_golden_fails_and_saves_an_image_that_then_passes)
{
    pxi_error error;
    ck_assert(!matches(first, "a.png", NULL, &error));
    assert_says(error, "no such golden");
    assert_says(error, "pixinspect-failures/a.png");
    ck_assert_int_ne(access("a.png", F_OK), 0);
    ck_assert_int_eq(rename("pixinspect-failures/a.png", "a.png"), 0);
    pxi_image *image = pxi_image_wrap(first, 2, 1, 0, PXI_FORMAT_RGB8, NULL);
    ck_assert_golden(image, "a.png", NULL);
    pxi_image_close(image);
}
END_TEST

START_TEST(a_difference_is_measured_and_drawn_and_the_golden_stays)
{
    pxi_error error;
    store(first, "g/b.png");
    ck_assert(!matches(second, "./g/../g/b.png", NULL, &error));
    assert_says(error, "1 of 2 pixels differ, the worst by 3 at 1,0");
    ck_assert_int_eq(access("pixinspect-failures/g/b.png.diff.png", F_OK), 0);
    ck_assert(matches(first, "g/b.png", NULL, NULL));
    ck_assert(matches(second, "g/b.png", &(pxi_options)PXI_OPTIONS(.tolerance = 3), NULL));
    ck_assert(!matches(second, "g/b.png", &(pxi_options)PXI_OPTIONS(.tolerance = 2), NULL));
}
END_TEST

START_TEST(variants_and_alternatives_work_as_in_a_suite)
{
    store(first, "v/c.png");
    store(second, "v/c@gpu.png");
    ck_assert(!matches(second, "v/c.png", NULL, NULL));
    setenv("PIXINSPECT_VARIANT", "gpu", 1);
    ck_assert(matches(second, "v/c.png", NULL, NULL) && !matches(first, "v/c.png", NULL, NULL));
    setenv("PIXINSPECT_VARIANT", "other", 1);
    ck_assert(matches(first, "v/c.png", NULL, NULL));
    setenv("PIXINSPECT_VARIANT", "../c", 1);
    ck_assert(!matches(first, "v/c.png", NULL, NULL));
    unsetenv("PIXINSPECT_VARIANT");
    store(second, "v/c~1.png");
    ck_assert(matches(second, "v/c.png", NULL, NULL) && matches(first, "v/c.png", NULL, NULL));
    store(first, "v/icon@2x.png");
    ck_assert(matches(first, "v/icon@2x.png", NULL, NULL));
}
END_TEST

START_TEST(the_closest_golden_has_the_lowest_error_and_not_the_fewest_wrong_pixels)
{
    pxi_error error;
    store((const uint8_t[]){10, 20, 30, 240, 50, 60}, "near/a.png");
    store((const uint8_t[]){11, 20, 30, 41, 50, 60}, "near/a~1.png");
    ck_assert(!matches(first, "near/a.png", NULL, &error));
    assert_says(error, "a~1.png: 2 of 2 pixels differ");
}
END_TEST

START_TEST(an_alternative_lapses_when_its_golden_is_replaced)
{
    pxi_basis basis;
    store(first, "lapse/a.png");
    store(second, "second.png");
    pxi_image *image = pxi_image_open("second.png", NULL);
    ck_assert(pxi_basis_of("lapse", &(pxi_golden){.file = "a.png"}, &basis, NULL));
    ck_assert(pxi_golden_write(image, "", &basis, "lapse/a~1.png", NULL));
    pxi_image_close(image);
    ck_assert(matches(second, "lapse/a.png", NULL, NULL));
    store((const uint8_t[]){1, 2, 3, 4, 5, 6}, "lapse/a.png");
    ck_assert(!matches(second, "lapse/a.png", NULL, NULL));
}
END_TEST

START_TEST(a_name_like_a_variants_or_an_alternatives_means_that_file)
{
    store(first, "n/sky.png");
    store(second, "n/sky~2.png");
    ck_assert(!matches(first, "n/sky@night.png", NULL, NULL));
    ck_assert(!matches(first, "n/sky~2.png", NULL, NULL));
    ck_assert(matches(second, "n/sky~2.png", NULL, NULL));
}
END_TEST

START_TEST(nothing_is_saved_over_a_golden)
{
    pxi_error error;
    store(first, "kept/a.png");
    setenv("PIXINSPECT_FAILURES", ".", 1);
    ck_assert(!matches(second, "kept/a.png", NULL, &error));
    unsetenv("PIXINSPECT_FAILURES");
    assert_says(error, "among the goldens");
    ck_assert(!matches(first, "kept/a.png", &(pxi_options)PXI_OPTIONS(.picture_path = "kept/a.png"),
                       &error));
    assert_says(error, "overwrite");
    ck_assert(matches(first, "kept/a.png", NULL, NULL));
}
END_TEST

START_TEST(a_limit_that_the_mode_does_not_use_is_refused)
{
    const pxi_options rules[] = {PXI_OPTIONS(.min_ssim = 0.99, .has_min_ssim = true),
                                 PXI_OPTIONS(.max_flip = 0.1),
                                 PXI_OPTIONS(.mode = PXI_MODE_FLIP, .max_pixels = 1),
                                 PXI_OPTIONS(.mode = PXI_MODE_YIQ, .tolerance = 2)};
    store(first, "e.png");
    for (size_t index = 0; index < sizeof rules / sizeof *rules; index++) {
        pxi_error error;
        ck_assert(!matches(first, "e.png", &rules[index], &error));
        assert_says(error, "takes no");
    }
}
END_TEST

START_TEST(misuse_is_a_failure_with_a_message)
{
    pxi_error error;
    store(first, "d.png");
    ck_assert(!pxi_matches_golden(NULL, "d.png", NULL, &error));
    assert_says(error, "NULL");
    ck_assert(!pxi_matches_golden(NULL, NULL, NULL, NULL));
    ck_assert(!matches(first, NULL, NULL, &error));
    ck_assert(!matches(first, "", NULL, &error) && !matches(first, "folder/", NULL, &error));
    assert_says(error, "does not name a file");
    ck_assert(!matches(first, "d.png/e.png", NULL, &error));
    ck_assert(!matches(first, "d.png", &(pxi_options){.tolerance = 1}, &error));
    assert_says(error, "PXI_OPTIONS");
    // Going on after a call that failed, here for a stride shorter than the row.
    ck_assert(!pxi_matches_golden(pxi_image_wrap(first, 2, 1, 5, PXI_FORMAT_RGB8, NULL), "d.png",
                                  NULL, &error));
    ck_assert_int_eq(truncate("d.png", 50), 0);
    ck_assert(!matches(first, "d.png", NULL, &error));
    assert_says(error, "truncated");
}
END_TEST

START_TEST(calls_in_an_odd_order_never_pass_wrongly)
{
    // An image is opened, and only then is its file replaced: it stays what was opened.
    store(second, "o/actual.png");
    store(first, "o/golden.png");
    pxi_image *actual = pxi_image_open("o/actual.png", NULL);
    store(first, "o/actual.png");
    ck_assert(!pxi_matches_golden(actual, "o/golden.png", NULL, NULL));

    // A result is read after its images are closed.
    pxi_image *golden = pxi_image_open("o/golden.png", NULL);
    pxi_result *result = pxi_compare(actual, golden, NULL, NULL);
    pxi_image_close(actual);
    pxi_image_close(golden);
    ck_assert(!result->passed && pxi_result_region(result, 0)->box.x == 1);
    pxi_result_free(result);

    // Pixels are wrapped before they are drawn, and drawn again after a pass.
    uint8_t pixels[sizeof first] = {0};
    actual = pxi_image_wrap(pixels, 2, 1, 0, PXI_FORMAT_RGB8, NULL);
    memcpy(pixels, first, sizeof first);
    ck_assert_golden(actual, "o/golden.png", NULL);
    pixels[0]++;
    ck_assert(!pxi_matches_golden(actual, "o/golden.png", NULL, NULL));
    pxi_image_close(actual);
}
END_TEST

START_TEST(a_failure_that_cannot_be_saved_is_still_a_failure)
{
    pxi_error error;
    store(first, "f.png");
    setenv("PIXINSPECT_FAILURES", "f.png", 1);
    ck_assert(!matches(second, "f.png", NULL, &error));
    unsetenv("PIXINSPECT_FAILURES");
    assert_says(error, "pixels differ");
    assert_says(error, "not saved");

    const float colour[4] = {2, 0, 0, 1};
    pxi_image *image = pxi_image_wrap(colour, 1, 1, 0, PXI_FORMAT_RGBA_FLOAT, NULL);
    ck_assert(!pxi_matches_golden(image, "f.png", NULL, &error));
    assert_says(error, "is not 1x1");
    ck_assert(!pxi_matches_golden(image, "hdr.exr", NULL, &error));
    if (PXI_HAVE_EXR)
        ck_assert_golden(image, "pixinspect-failures/hdr.exr", NULL);
    else
        assert_says(error, "libopenexr-dev");
    pxi_image_close(image);
}
END_TEST

START_TEST(any_name_comes_back_from_its_file)
{
    static const char *const pieces[] = {"a", "@", "~", "1", "%", "40", "7E", "25", ".", ".png"};
    random_seed(4);
    for (int round = 0; round < case_count(200); round++) {
        char name[64] = "n", *end = name + 1;
        for (uint32_t count = random_below(6); count--;)
            end = stpcpy(end, pieces[random_below(10)]);
        const char *variant = random_below(2) ? "gpu-1.2" : "";
        unsigned long alternative = random_below(3);
        char *file = pxi_golden_file(name, variant, alternative, ".png", NULL);
        char *path = pxi_format_text(NULL, "names/%s", file);
        ck_assert(pxi_make_directories("names", NULL) && fclose(fopen(path, "w")) == 0);
        pxi_store found;
        ck_assert(pxi_store_open(&found, "names", &(pxi_listing){0}, NULL));
        pxi_goldens goldens = pxi_store_find(&found, name, variant);
        ck_assert_msg(goldens.count == 1 && goldens.items[0].alternative == alternative, "%s",
                      file);
        pxi_store_close(&found);
        unlink(path);
        free(path);
        free(file);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_missing_golden_fails_and_saves_an_image_that_then_passes);
    tcase_add_test(tests, a_difference_is_measured_and_drawn_and_the_golden_stays);
    tcase_add_test(tests, variants_and_alternatives_work_as_in_a_suite);
    tcase_add_test(tests, the_closest_golden_has_the_lowest_error_and_not_the_fewest_wrong_pixels);
    tcase_add_test(tests, an_alternative_lapses_when_its_golden_is_replaced);
    tcase_add_test(tests, a_name_like_a_variants_or_an_alternatives_means_that_file);
    tcase_add_test(tests, nothing_is_saved_over_a_golden);
    tcase_add_test(tests, a_limit_that_the_mode_does_not_use_is_refused);
    tcase_add_test(tests, misuse_is_a_failure_with_a_message);
    tcase_add_test(tests, calls_in_an_odd_order_never_pass_wrongly);
    tcase_add_test(tests, a_failure_that_cannot_be_saved_is_still_a_failure);
    tcase_add_test(tests, any_name_comes_back_from_its_file);
}
