// From a suite file to its cases, their recipes and their commands. No program is run.
#include "inspector/suite/file/overrides.h"
#include "inspector/suite/file/selection.h"
#include "inspector/suite/file/stamps.h"
#include "inspector/support/paths.h"
#include "inspector/support/shell.h"
#include "tests/unit/support.h"

static plan whole;
static settings command_line;
static pxi_error error;

static bool open_suite(const char *text)
{
    FILE *file = fopen("suite.yml", "w");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
    plan_release(&whole);
    return plan_open(&whole, (suite_choice){"suite.yml", "", &command_line, true, NULL}, &error) &&
           plan_resolve(&whole, &error);
}

static void release_suite(void)
{
    plan_release(&whole);
    whole = (plan){0};
    settings_release(&command_line);
}

static const recipe *recipe_at(size_t index)
{
    ck_assert_uint_lt(index, whole.cases.count);
    return whole.cases.items[index].made;
}

static void assert_selected(const char *expected)
{
    char *names = NULL;
    FOR_EACH (const planned_case, each, whole.cases)
        if (each->selected)
            command_line_add(&names, each->as.name);
    ck_assert_str_eq(or_empty(names), expected);
    free(names);
}

#define MATRIX \
    "tests:\n- {name: a, run: x, matrix: {size: [1, 2], api: [gl, vk]}}\n- {name: b, run: x}\n"

START_TEST(a_matrix_names_its_cases_by_sorted_keys)
{
    ck_assert_msg(open_suite(MATRIX), "%s", error.message);
    assert_selected("a/api=gl/size=1 a/api=vk/size=1 a/api=gl/size=2 a/api=vk/size=2 b");
}
END_TEST

START_TEST(names_select_cases_and_images)
{
    ck_assert(open_suite(MATRIX));
    ck_assert(plan_select(&whole, (char *[]){"a/api=vk/", "b/front", NULL}, &error));
    assert_selected("a/api=vk/size=1 a/api=vk/size=2 b");
    const planned_case *b = &whole.cases.items[4];
    ck_assert(case_wants(b, "b/front") && !case_wants(b, "b/back"));
    ck_assert(plan_select(&whole, (char *[]){"a/*/size=2", NULL}, &error));
    assert_selected("a/api=gl/size=2 a/api=vk/size=2");
    ck_assert(!plan_select(&whole, (char *[]){"nothing", NULL}, &error));
}
END_TEST

START_TEST(shards_are_dealt_the_selected_cases_in_turn)
{
    ck_assert(open_suite(MATRIX));
    plan_select_shard(&whole, (shard){2, 3});
    assert_selected("a/api=vk/size=1 b");
}
END_TEST

#define LAYERS                                                                                  \
    "defaults: {tolerance: 1, max-pixels: 5%, timeout: 7}\n"                                    \
    "overrides: [{result: own/sky, tolerance: 4}]\n"                                            \
    "tests:\n- {name: plain, run: x}\n"                                                         \
    "- {name: own, run: x, tolerance: 2, overrides: [{when: {variant: soft}, tolerance: 3}]}\n" \
    "- {name: heuristic, run: x, mode: driver}\n"

static double tolerance_of(size_t index, const char *variant, const char *image)
{
    recipe made;
    ck_assert(plan_recipe(&whole, &whole.cases.items[index], variant, image, &made, &error));
    double tolerance = made.rule.limits.tolerance;
    recipe_release(&made);
    return tolerance;
}

START_TEST(each_layer_wins_over_the_one_before)
{
    ck_assert_msg(open_suite(LAYERS), "%s", error.message);
    ck_assert_double_eq(tolerance_of(0, "soft", "sky"), 1);
    ck_assert_double_eq(tolerance_of(1, "", "sea"), 2);
    ck_assert_double_eq(tolerance_of(1, "soft", "sea"), 3);
    ck_assert_double_eq(tolerance_of(1, "soft", "sky"), 4);
    ck_assert(recipe_at(1)->varies_by_image && !recipe_at(0)->varies_by_image);
    ck_assert_double_eq(recipe_at(1)->rule.limits.max_pixels_percent, 5);
    ck_assert_double_eq(recipe_at(1)->capture.timeout, 7);
    ck_assert(settings_set(&command_line, OPTION_TOLERANCE, "0.5", NULL));
    ck_assert_double_eq(tolerance_of(1, "soft", "sky"), 0.5);
}
END_TEST

START_TEST(a_default_for_another_mode_is_left_out_of_the_rule)
{
    ck_assert(open_suite(LAYERS));
    const rule *driver = &recipe_at(2)->rule;
    ck_assert(driver->limits.tolerance == 0 && driver->limits.max_pixels_percent == 0);
    ck_assert_ptr_null(rule_stated(driver, OPTION_TOLERANCE));
}
END_TEST

START_TEST(an_option_that_no_test_uses_is_refused_where_it_was_given)
{
    ck_assert(!open_suite("tests:\n- name: a\n  run: x\n  mode: driver\n  tolerance: 2\n"));
    ck_assert_str_eq(
        error.message,
        "suite.yml:5: tolerance has no effect in driver mode (it is for: pixel flip ssim)");
    ck_assert(settings_set(&command_line, OPTION_MAX_FLIP, "0.1", NULL));
    ck_assert(!open_suite(MATRIX));
    ck_assert_str_eq(error.message,
                     "--max-flip has no effect in the modes of these tests (it is for: flip)");
}
END_TEST

START_TEST(a_command_runs_with_a_variable_and_is_shown_without_it)
{
    setenv("PLAN_KEY", "a secret", 1);
    ck_assert_msg(open_suite("tests:\n- name: a\n  run: x {env:PLAN_KEY} {out}/a.png\n"
                             "  wrapper: log '{out}/a b'\n  env: {GONE: null, '{to}': '{out}'}\n"),
                  "%s", error.message);
    case_command filled = case_command_of(recipe_at(0), "/my out");
    ck_assert_uint_eq(filled.subject.count, 3);
    ck_assert_str_eq(filled.subject.items[1], "a secret");
    ck_assert_str_eq(filled.wrapper.items[1], "/my out/a b");
    ck_assert_str_eq(filled.environment.items[1], "{to}=/my out");
    case_command_release(&filled);
    char *line = case_command_line(recipe_at(0), "sub");
    ck_assert_str_eq(
        strstr(line, "env "),
        "env -C sub -u GONE '{to}='\"${PIXINSPECT_OUT?}\" log \"${PIXINSPECT_OUT?}\"'/a b' "
        "x \"${PLAN_KEY?}\" \"${PIXINSPECT_OUT?}\"/a.png)");
    free(line);
}
END_TEST

static digest stamp_of(const char *text)
{
    ck_assert_msg(open_suite(text), "%s", error.message);
    return stamp_test(&whole.source, &whole.cases.items->as, "");
}

START_TEST(a_stamp_follows_how_images_are_made_and_not_how_they_are_judged)
{
    const digest plain = stamp_of("tests: [{name: a, capture: x, frames: 1}]");
    ck_assert_str_eq(
        stamp_of("tests: [{name: a, capture: x, frames: 1, tolerance: 9, timeout: 1}]").text,
        plain.text);
    ck_assert_str_ne(stamp_of("tests: [{name: a, capture: x, frames: 1, fps: 30}]").text,
                     plain.text);
    ck_assert_str_ne(stamp_of("tests: [{name: a, capture: y, frames: 1}]").text, plain.text);
    ck_assert_str_ne(
        stamp_of("defaults: {env: {A: b}}\ntests: [{name: a, capture: x, frames: 1}]").text,
        plain.text);
}
END_TEST

static const struct {
    const char *image_made;
    uint32_t shard_count;
    size_t errors, undecided;
} override_uses[] = {{"sky", 1, 0, 0}, {"sea", 1, 1, 0}, {"sea", 2, 0, 1}, {NULL, 1, 0, 0}};

START_TEST(an_override_is_unused_only_if_every_case_has_shown_its_images)
{
    ck_assert(open_suite("tests:\n- {name: a, run: x, matrix: {n: [1, 2]}, overrides: [{when: "
                         "{image: sky}, tolerance: 1}]}"));
    plan_select_shard(&whole, (shard){1, override_uses[_i].shard_count});
    FOR_EACH (planned_case, each, whole.cases)
        if (each->selected && override_uses[_i].image_made)
            must_add_path(&each->image_names, override_uses[_i].image_made);
    run_results run = {0};
    overrides_check_images(&whole, &run);
    ck_assert_uint_eq(run_count(&run, STATUS_ERROR), override_uses[_i].errors);
    ck_assert_uint_eq(run.unused_overrides.count, override_uses[_i].undecided);
    RELEASE(run_results, &run);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, NULL, release_suite);
    tcase_add_test(tests, a_matrix_names_its_cases_by_sorted_keys);
    tcase_add_test(tests, names_select_cases_and_images);
    tcase_add_test(tests, shards_are_dealt_the_selected_cases_in_turn);
    tcase_add_test(tests, each_layer_wins_over_the_one_before);
    tcase_add_test(tests, a_default_for_another_mode_is_left_out_of_the_rule);
    tcase_add_test(tests, an_option_that_no_test_uses_is_refused_where_it_was_given);
    tcase_add_test(tests, a_command_runs_with_a_variable_and_is_shown_without_it);
    tcase_add_test(tests, a_stamp_follows_how_images_are_made_and_not_how_they_are_judged);
    tcase_add_loop_test(tests, an_override_is_unused_only_if_every_case_has_shown_its_images, 0,
                        PXI_COUNT(override_uses));
}
