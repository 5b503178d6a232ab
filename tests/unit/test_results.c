// The typed result: its verdict, who may approve it, and its way to JSON and back.
#include "inspector/results/merge.h"
#include "inspector/results/offers.h"
#include "inspector/support/memory.h"
#include "inspector/support/secrets.h"
#include "inspector/support/words.h"
#include "tests/unit/support.h"

static test_result result_with(const char *name, result_status status)
{
    test_result result = result_new(name);
    verdict_add(&result.verdict, status);
    return result;
}

static run_results run_with(const result_status *statuses, size_t count)
{
    run_results run = {.has_begun = true};
    for (size_t index = 0; index < count; index++)
        LIST_ADD(run.results, result_with("image", statuses[index]));
    return run;
}

START_TEST(a_result_that_nothing_has_judged_is_an_error)
{
    run_results run = {0};
    pxi_error error;
    LIST_ADD(run.results, result_new("forgotten"));
    ck_assert(!result_passes(run.results.items));
    ck_assert_int_eq(run_conclude(&run, true, &error), EXIT_ERROR);
    ck_assert_str_eq(error.message, "forgotten: nothing was compared");
    RELEASE(run_results, &run);
}
END_TEST

START_TEST(any_failure_outweighs_a_pass_in_either_order)
{
    result_status failure = _i;
    verdict first = {0}, second = {0};
    verdict_add(&first, STATUS_IDENTICAL);
    verdict_add(&first, failure);
    verdict_add(&second, failure);
    verdict_add(&second, STATUS_IDENTICAL);
    ck_assert(!verdict_passes(&first) && !verdict_passes(&second));
    ck_assert_int_eq(verdict_status(&first), failure);
    ck_assert_int_eq(verdict_status(&second), failure);
}
END_TEST

START_TEST(the_gravest_failure_names_the_result)
{
    verdict found = {0};
    verdict_add(&found, STATUS_DIFFERENT);
    verdict_add(&found, STATUS_CRASHED);
    verdict_add(&found, STATUS_OVER_BUDGET);
    json_t *written = schema_write(&verdict_schema, &found);
    json_t *expected = json_pack("{s:b, s:s, s:[s, s, s]}", "passed", false, "status", "crashed",
                                 "failures", "crashed", "different", "over-budget");
    ck_assert(json_equal(written, expected));
    json_decref(written);
    json_decref(expected);
}
END_TEST

START_TEST(a_missing_frame_is_not_held_against_one_that_came)
{
    run_outcome outcome = {0};
    verdict_add(&outcome.verdict, STATUS_MISSING);
    verdict_add_reason(&outcome.verdict, "left before frame %d", 9);
    test_result came = result_with("came", STATUS_IDENTICAL), absent = result_new("absent");
    result_adopt_outcome(&came, &outcome, STATUS_BIT(STATUS_MISSING));
    result_adopt_outcome(&absent, &outcome, 0);
    ck_assert(result_passes(&came) && !came.verdict.reason);
    ck_assert_int_eq(result_status_of(&absent), STATUS_MISSING);
    ck_assert_str_eq(absent.verdict.reason, "left before frame 9");
    RELEASE(test_result, &came);
    RELEASE(test_result, &absent);
    RELEASE(run_outcome, &outcome);
}
END_TEST

static const struct {
    result_status statuses[2];
    bool may_be_idle;
    exit_status expected;
} conclusions[] = {
    {{STATUS_IDENTICAL, STATUS_TOLERATED}, false, EXIT_PASSED},
    {{STATUS_SKIPPED, STATUS_EXPECTED_FAILURE}, false, EXIT_PASSED},
    {{STATUS_SKIPPED, STATUS_SKIPPED}, false, EXIT_ERROR},
    {{STATUS_SKIPPED, STATUS_SKIPPED}, true, EXIT_PASSED},
    {{STATUS_NEW, STATUS_IDENTICAL}, false, EXIT_FAILED},
    {{STATUS_IDENTICAL, STATUS_UNEXPECTED_PASS}, false, EXIT_FAILED},
    {{STATUS_DIFFERENT, STATUS_ERROR}, false, EXIT_ERROR},
};

START_TEST(a_run_ends_as_its_worst_result)
{
    run_results run = run_with(conclusions[_i].statuses, 2);
    exit_status status = run_conclude(&run, conclusions[_i].may_be_idle, &(pxi_error){""});
    ck_assert_int_eq(status, conclusions[_i].expected);
    ck_assert(run.passed == (status == EXIT_PASSED));
    RELEASE(run_results, &run);
}
END_TEST

START_TEST(only_a_trusted_image_that_is_new_or_differs_can_be_approved)
{
    static const char *const approvable =
        "memory-error api-error size-mismatch different new over-budget";
    test_result result = result_with("image", STATUS_DIFFERENT);
    verdict_add(&result.verdict, _i);
    ck_assert_ptr_nonnull(result_approval_obstacle(&result));
    result.actual_sha256 = must_copy("00");
    ck_assert(!result_approval_obstacle(&result) == words_contain(approvable, status_name(_i)));
    result.expected_wrong = true;
    ck_assert_ptr_nonnull(result_approval_obstacle(&result));
    RELEASE(test_result, &result);
}
END_TEST

START_TEST(an_offered_command_quotes_its_words_and_ends_its_options)
{
    run_results run = {0};
    LIST_ADD(run.results, result_with("-a b", STATUS_NEW));
    run.results.items->actual_sha256 = must_copy("00");
    offer_approval(&run, "my out");
    ck_assert_str_eq(run.results.items->approve, "pixinspect approve --from 'my out' -- '-a b'");
    ck_assert_str_eq(run.approve_all, "pixinspect approve --from 'my out' --all");
    ck_assert_str_eq(run.approve_prefix, "pixinspect approve --from 'my out' --");
    RELEASE(run_results, &run);
}
END_TEST

#define STORED(result) \
    "{\"schema\": 1, \"kind\": \"suite\", \"results\": [{\"name\": \"a\", " result "}]}"
#define NEW "\"passed\": false, \"status\": \"new\", \"failures\": [\"new\"]"

static const struct {
    const char *text, *message;
} damaged[] = {
    {STORED("\"passed\": true, \"status\": \"new\", \"failures\": []"), "do not agree"},
    {STORED("\"passed\": true, \"status\": \"identical\", \"failures\": [\"new\"]"),
     "do not agree"},
    {STORED("\"passed\": true, \"status\": \"fine\", \"failures\": []"), "do not agree"},
    {STORED(NEW ", \"alternative\": -1"), "\"alternative\" has the wrong type"},
    {STORED(NEW ", \"files\": {\"actual\": null}"), "\"files\" has the wrong type"},
    {STORED(NEW ", \"blank\": true, \"width\": 2"), "\"height\" is missing"},
    {STORED(NEW ", \"max_delta\": 3"), "\"compared_pixels\" is missing"},
    {STORED(NEW ", \"memory\": [{\"tool\": \"eyes\"}]"), "\"tool\" has the wrong type"},
    {STORED(NEW ", \"golden\": \"../a.png\""), "leads outside its folder"},
    {"{\"results\": [null], \"schema\": 2}", "a later release"},
    {"{\"schema\": 1, \"kind\": \"suite\", \"results\": [7]}", "\"results\" has the wrong type"},
    {"{\"schema\": 1, \"kind\": \"suite\", \"results\": {}}", "\"results\" has the wrong type"},
    {"{\"results\": [],\n\"results\": []}", "line 2: duplicate object key"},
    {"{\"results\": [{},\n{\n\"a\": }]}", "line 3: "},
    {"{\"results\": [{},]}", "line 1: "},
    {"{\"results\": [{} {}]}", "']' expected"},
    {"{\"results\" []}", "':' expected"},
    {"{1: []}", "string expected"},
    {"{\"results\": []", "'}' expected"},
    {STORED(NEW) "\n{}", "line 2: end of file expected"},
    {"[]", "does not hold"},
    {"", "line 1: "},
};

START_TEST(a_damaged_file_is_refused_by_its_cause)
{
    run_results run;
    pxi_error error;
    ck_assert(!results_parse(&run, damaged[_i].text, strlen(damaged[_i].text), &error));
    ck_assert_msg(strstr(error.message, damaged[_i].message), "%s", error.message);
    ck_assert_uint_eq(run.results.count, 0);
}
END_TEST

START_TEST(a_copy_keeps_every_key_and_outlives_its_source)
{
    static const char text[] =
        STORED(NEW ", \"blank\": false, \"width\": 2, \"height\": 3, \"seconds\": 0, \"memory\": "
                   "[], \"matrix\": {\"api\": \"gl\"}, \"of_a_later_release\": [1]");
    run_results run, copy;
    ck_assert(results_parse(&run, text, strlen(text), &(pxi_error){""}));
    COPY(run_results, &copy, &run);
    RELEASE(run_results, &run);
    json_t *stored = json_loads(text, 0, NULL), *written = schema_write(&run_results_schema, &copy);
    ck_assert(json_equal(json_object_get(stored, "results"), json_object_get(written, "results")));
    json_decref(stored);
    json_decref(written);
    RELEASE(run_results, &copy);
}
END_TEST

static char *printed(json_t *document)
{
    text_builder builder;
    json_print(document, text_builder_open(&builder));
    json_decref(document);
    return text_builder_finish(&builder);
}

START_TEST(results_written_one_at_a_time_print_as_a_whole_tree_does)
{
    run_results run = {.has_begun = true, .has_results = true, .is_finished = true};
    run.error = must_copy("\n \"results\": [");
    for (int count = 0; count < _i; count++)
        LIST_ADD(run.results, result_with("a \"b\"", STATUS_NEW));
    json_t *piecewise = json_object();
    run_write(&run, piecewise);
    char *found = printed(piecewise), *expected = printed(schema_write(&run_results_schema, &run));
    ck_assert_str_eq(found, expected);
    free(found);
    free(expected);
    RELEASE(run_results, &run);
}
END_TEST

START_TEST(secrets_leave_free_text_and_stay_in_names)
{
    secrets_add("TOKEN", "hunter2");
    test_result result = result_with("hunter2", STATUS_CRASHED);
    verdict_add_reason(&result.verdict, "said hunter2 and \xff");
    schema_make_presentable(&test_result_schema, &result);
    ck_assert_str_eq(result.name, "hunter2");
    ck_assert_str_eq(result.verdict.reason, "said ${TOKEN} and \xef\xbf\xbd");
    RELEASE(test_result, &result);
}
END_TEST

// Each letter of `cases` is one result, of the case of that name.
static void add_shard(shard_list *shards, shard part, const char *stamp, const char *cases)
{
    loaded_shard added = {.folder = stamp, .run.suite_stamp = must_copy(stamp), .part = part};
    for (; *cases; cases++) {
        test_result result = result_with((char[]){*cases, '\0'}, STATUS_IDENTICAL);
        result.case_name = must_copy(result.name);
        LIST_ADD(added.run.results, result);
    }
    LIST_ADD(*shards, added);
}

START_TEST(merging_restores_the_order_of_the_cases)
{
    shard_list shards = {0};
    add_shard(&shards, (shard){2, 2}, "same", "bddd");
    add_shard(&shards, (shard){1, 2}, "same", "aace");
    run_results merged = {0};
    ck_assert(shards_check_complete(&shards, NULL) && shards_join(&shards, "out", &merged, NULL));
    char order[9] = "";
    ck_assert_uint_eq(merged.results.count, 8);
    for (size_t index = 0; index < 8; index++)
        order[index] = *merged.results.items[index].name;
    ck_assert_str_eq(order, "aabcddde");
    RELEASE(run_results, &merged);
    shards_release(&shards);
}
END_TEST

static const struct {
    shard second;
    const char *stamp, *message;
} misfits[] = {
    {{3, 3}, "same", "shard 2/3 is missing"},
    {{1, 3}, "same", "shard 1/3 is there twice"},
    {{2, 2}, "same", "is one of 3 shards"},
    {{2, 3}, "other", "are of different suites"},
};

START_TEST(shards_that_do_not_make_one_whole_run_are_refused)
{
    shard_list shards = {0};
    add_shard(&shards, (shard){1, 3}, "same", "a");
    add_shard(&shards, misfits[_i].second, misfits[_i].stamp, "b");
    pxi_error error;
    ck_assert(!shards_check_complete(&shards, &error));
    ck_assert_msg(strstr(error.message, misfits[_i].message), "%s", error.message);
    shards_release(&shards);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_result_that_nothing_has_judged_is_an_error);
    tcase_add_loop_test(tests, any_failure_outweighs_a_pass_in_either_order, 0,
                        STATUS_EXPECTED_FAILURE);
    tcase_add_test(tests, the_gravest_failure_names_the_result);
    tcase_add_test(tests, a_missing_frame_is_not_held_against_one_that_came);
    tcase_add_loop_test(tests, a_run_ends_as_its_worst_result, 0, PXI_COUNT(conclusions));
    tcase_add_loop_test(tests, only_a_trusted_image_that_is_new_or_differs_can_be_approved, 0,
                        STATUS_EXPECTED_FAILURE);
    tcase_add_test(tests, an_offered_command_quotes_its_words_and_ends_its_options);
    tcase_add_loop_test(tests, a_damaged_file_is_refused_by_its_cause, 0, PXI_COUNT(damaged));
    tcase_add_test(tests, a_copy_keeps_every_key_and_outlives_its_source);
    tcase_add_loop_test(tests, results_written_one_at_a_time_print_as_a_whole_tree_does, 0, 3);
    tcase_add_test(tests, secrets_leave_free_text_and_stay_in_names);
    tcase_add_test(tests, merging_restores_the_order_of_the_cases);
    tcase_add_loop_test(tests, shards_that_do_not_make_one_whole_run_are_refused, 0,
                        PXI_COUNT(misfits));
}
