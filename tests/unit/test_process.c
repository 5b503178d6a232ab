#include "base/parallel.h"
#include "inspector/process/environment.h"
#include "inspector/process/process.h"
#include "inspector/support/string_list.h"
#include "tests/unit/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SHELL(script) ((char *[]){"sh", "-c", script, NULL})

static void expect_description(process_request request, const char *expected)
{
    process_result result;
    ck_assert(process_run(&request, &result, NULL));
    char *description = process_describe(&result);
    ck_assert_msg(strstr(description, expected), "%s", description);
    ck_assert(!process_succeeded(&result));
    free(description);
    process_result_release(&result);
}

START_TEST(each_bad_end_is_named)
{
    expect_description((process_request){.words = SHELL("exit 3")}, "exited with status 3");
    expect_description((process_request){.words = SHELL("exit 139")}, "SIGSEGV");
    expect_description((process_request){.words = SHELL("kill -KILL $$")}, "killed by SIGKILL");
    // Even a program that answers SIGTERM with success has timed out.
    expect_description(
        (process_request){.words = SHELL("trap 'exit 0' TERM; sleep 100"), .timeout = 0.1},
        "timed out");
}
END_TEST

START_TEST(environment_and_directory_are_the_childs)
{
    ck_assert_int_eq(mkdir("inner", 0700), 0);
    string_list environment = environment_with((char *[]){"LIST=b", "HOME", NULL});
    environment_prepend(&environment, "LIST", "a");
    process_request request = {SHELL("echo $LIST ${HOME-unset} ${PWD##*/} >&2"), environment.items,
                               .directory = "inner"};
    process_result result;
    ck_assert(process_run(&request, &result, NULL) && process_succeeded(&result));
    ck_assert_str_eq(result.output_tail, "a:b unset inner\n");
    process_result_release(&result);
    string_list_release(&environment);
}
END_TEST

START_TEST(a_flood_of_output_keeps_its_start_and_end)
{
    process_request request = {SHELL("echo first; head -c 50000000 /dev/zero; echo last"),
                               .log_path = "logs/flood.txt"};
    process_result result;
    ck_assert(process_run(&request, &result, NULL));
    ck_assert_str_eq(result.output_tail, "last\n");
    process_result_release(&result);

    static char log[2 * OUTPUT_HEAD_SIZE];
    FILE *file = fopen(request.log_path, "r");
    ck_assert_ptr_nonnull(file);
    size_t size = fread(log, 1, sizeof log, file);
    fclose(file);
    ck_assert_uint_lt(size, OUTPUT_HEAD_SIZE + OUTPUT_TAIL_SIZE + 100);
    ck_assert_str_eq(log, "first\n");
    ck_assert_str_eq(log + size - strlen("last\n"), "last\n");
}
END_TEST

static void run_one(void *codes, size_t index)
{
    char script[32];
    snprintf(script, sizeof script, "sleep 100 & exit %zu", index); // the orphan holds the pipe
    process_result result;
    if (process_run(&(process_request){.words = SHELL(script)}, &result, NULL))
        ((int *)codes)[index] = result.exit_code;
    process_result_release(&result);
}

START_TEST(threads_get_their_own_results)
{
    int codes[12] = {-1};
    pxi_parallel_for(12, 4, run_one, codes);
    for (int i = 0; i < 12; i++)
        ck_assert_int_eq(codes[i], i);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_bad_end_is_named);
    tcase_add_test(tests, environment_and_directory_are_the_childs);
    tcase_add_test(tests, a_flood_of_output_keeps_its_start_and_end);
    tcase_add_test(tests, threads_get_their_own_results);
}
