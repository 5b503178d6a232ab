// The golden assertion, used rightly and wrongly, and the names of the store's files.
#include "tests/unit/support.h"

#include "base/file.h"
#include "base/optional.h"
#include "golden/basis.h"
#include "golden/portable.h"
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

START_TEST(a_name_that_windows_cannot_hold_is_escaped)
{
    char long_name[300] = "g/";
    memset(long_name + 2, 'n', 280);
    static const char *const cases[][2] = {
        {"g/what?.png", "g/@what%3F.png"},     {"g/aux.png", "g/@%61ux.png"},
        {"g/\xff.png", "g/@%FF.png"},          {"g/16:9/in/a.png", "g/16%3A9/in/@a.png"},
        {"g/50%/a*.png", "g/50%25/@a%2A.png"}, {"g/what%3F.png", "g/what%3F.png"}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        pxi_error error;
        ck_assert(!matches(first, cases[index][0], NULL, &error));
        assert_says(error, "no such golden");
        char *saved = pxi_format_text(NULL, "pixinspect-failures/%s", cases[index][1]);
        assert_says(error, saved);
        ck_assert(pxi_make_parent_directories(cases[index][1], NULL));
        ck_assert_int_eq(rename(saved, cases[index][1]), 0);
        ck_assert(matches(first, cases[index][0], NULL, NULL));
        ck_assert(matches(first, cases[index][1], NULL, NULL));
        ck_assert(!matches(second, cases[index][0], NULL, NULL));
        free(saved);
    }
    char *file = pxi_golden_file(long_name, "", 0, ".png", NULL);
    store(first, file);
    ck_assert(matches(first, long_name, NULL, NULL));
    free(file);
}
END_TEST

START_TEST(an_unescaped_golden_is_found_but_never_beside_an_escaped_one)
{
    pxi_error error;
    store(first, "old/16:9/a.png");
    store(second, "old/16:9/a~1.png");
    ck_assert(matches(first, "old/16:9/a.png", NULL, NULL));
    ck_assert(matches(second, "old/16:9/a.png", NULL, NULL));
    ck_assert(!matches((uint8_t[6]){0}, "old/16:9/a.png", NULL, &error));
    assert_says(error, "to old/16%3A9/@a.png and delete the old golden");

    store(first, "old/16%3A9/@a.png");
    ck_assert(!matches(first, "old/16:9/a.png", NULL, &error));
    assert_says(error, "the same golden");
    ck_assert_int_eq(unlink("old/16:9/a.png"), 0);
    ck_assert(!matches(second, "old/16:9/a.png", NULL, &error));
    assert_says(error, "left behind");
}
END_TEST

START_TEST(the_folders_of_an_absolute_path_are_taken_as_they_are)
{
    char here[PATH_MAX];
    ck_assert_ptr_nonnull(getcwd(here, sizeof here));
    char *path = pxi_format_text(NULL, "%s/work:1/a?.png", here);
    store(first, "work:1/@a%3F.png");
    ck_assert(matches(first, path, NULL, NULL));
    free(path);
}
END_TEST

START_TEST(a_new_name_may_not_differ_from_a_golden_only_in_case)
{
    pxi_error error;
    store(first, "cases/logo.png");
    ck_assert(!matches(first, "cases/Logo.png", NULL, &error));
    assert_says(error, "case is ignored");
}
END_TEST

START_TEST(any_name_comes_back_from_its_file)
{
    char long_piece[101] = "";
    memset(long_piece, '?', sizeof long_piece - 1);
    const char *const pieces[] = {"a", "@",    "~", "1",   "%",   "40",   "7E",    "25",
                                  ".", ".png", ":", "3A",  "/n",  "/con", "/@",    " /n",
                                  "é", "\xc3", " ", "%/n", "%2F", "\\",   "/.GIT", long_piece};
    random_seed(4);
    for (int round = 0; round < case_count(1000); round++) {
        char name[1024] = "n", *end = name + 1;
        for (uint32_t count = random_below(8); count--;)
            end = stpcpy(end, pieces[random_below(sizeof pieces / sizeof *pieces)]);
        const char *variant = random_below(2) ? "gpu-1.2" : "";
        unsigned long alternative = random_below(3);
        char *file = pxi_golden_file(name, variant, alternative, ".png", NULL);
        pxi_golden found;
        ck_assert(pxi_golden_parse(&found, file, NULL));
        ck_assert_msg(strcmp(found.name, name) == 0 && strcmp(found.variant, variant) == 0 &&
                          found.alternative == alternative && pxi_is_portable_path(file),
                      "%s", file);
        free(found.name);
        free(file);
    }
}
END_TEST

START_TEST(a_file_cannot_spell_a_name_that_leads_outside)
{
    static const char *const files[] = {".%2E/@a.png", "@..%2Fa.png", "@a%00.png", "@a%0A.png"};
    for (size_t index = 0; index < sizeof files / sizeof *files; index++) {
        char *plain = pxi_plain_path(files[index], NULL);
        ck_assert_str_eq(plain, files[index]);
        free(plain);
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
    tcase_add_test(tests, a_name_that_windows_cannot_hold_is_escaped);
    tcase_add_test(tests, an_unescaped_golden_is_found_but_never_beside_an_escaped_one);
    tcase_add_test(tests, the_folders_of_an_absolute_path_are_taken_as_they_are);
    tcase_add_test(tests, a_new_name_may_not_differ_from_a_golden_only_in_case);
    tcase_add_test(tests, any_name_comes_back_from_its_file);
    tcase_add_test(tests, a_file_cannot_spell_a_name_that_leads_outside);
}
