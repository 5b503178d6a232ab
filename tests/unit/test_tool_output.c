// What each known version of the memory checkers and of perf prints: tests/data/tool-output.
#include "tests/unit/support.h"

#include "inspector/process/memory_reports.h"
#include "inspector/profile/lines.h"
#include "inspector/profile/samples.h"

#include <glob.h>

static char top_folder[PATH_MAX];

// The caller frees the list. Each kind of sample comes from at least two versions.
static glob_t samples_named(const char *start)
{
    char *pattern = must_format("tests/data/tool-output/%s-*.txt", start);
    glob_t found;
    ck_assert_int_eq(chdir(top_folder), 0);
    ck_assert_msg(glob(pattern, 0, NULL, &found) == 0 && found.gl_pathc >= 2, "%s", pattern);
    free(pattern);
    return found;
}

static FILE *text_stream(const char *text)
{
    return fmemopen((char *)text, strlen(text), "r");
}

static memory_reports read_reports(FILE *stream, bool valgrind)
{
    memory_reports found = {0};
    if (valgrind)
        memory_read_valgrind(&found, stream);
    else
        memory_read_sanitizer(&found, stream, false);
    fclose(stream);
    return found;
}

static void release_reports(memory_reports *found)
{
    RELEASE_LIST(memory_finding, &found->findings);
    FOR_EACH (reported_process, each, found->processes)
        free(each->command);
    free(found->processes.items);
}

static const struct {
    const char *samples, *culprit;
    memory_fault kind;
    bool checked_for_leaks;
} memory_cases[] = {
    {"asan-none", NULL, 0, true},
    {"asan-leak", "leak_a_block", FAULT_LEAK, true},
    {"asan-overrun", "read_past_the_end", FAULT_MEMORY_ERROR, false},
    {"valgrind-none", NULL, 0, true},
    {"valgrind-leak", "leak_a_block", FAULT_LEAK, true},
    {"valgrind-overrun", "read_past_the_end", FAULT_MEMORY_ERROR, true},
};

START_TEST(each_version_of_a_memory_checker_is_understood)
{
    glob_t paths = samples_named(memory_cases[_i].samples);
    for (char **path = paths.gl_pathv; *path; path++) {
        memory_reports found = read_reports(fopen(*path, "r"), strstr(*path, "valgrind"));
        const reported_process *program = found.processes.items;
        ck_assert_msg(found.processes.count == 1 && program->started &&
                          program->checked == memory_cases[_i].checked_for_leaks,
                      "%s", *path);
        ck_assert_msg((found.findings.count > 0) == !!memory_cases[_i].culprit, "%s", *path);
        FOR_EACH (const memory_finding, finding, found.findings)
            ck_assert_msg(finding->kind == memory_cases[_i].kind &&
                              strstr(finding->text, memory_cases[_i].culprit),
                          "%s", *path);
        release_reports(&found);
    }
    globfree(&paths);
}
END_TEST

static const struct {
    bool valgrind;
    const char *text;
} unknown_findings[] = {
    {false, "==7==ERROR: LeakSanitizer: detected memory leaks\nLost: 9 bytes\n"},
    {false, "==7==a remark==7==ERROR: LeakSanitizer: detected memory leaks"},
    {false, "Lost: 9 bytes\nSUMMARY: AddressSanitizer: 9 byte(s) leaked\n"},
    {true, "==7== Lost: 9 bytes\n==7== ERROR SUMMARY: 1 errors from 1 contexts\n"},
};

START_TEST(a_finding_in_an_unknown_form_still_counts)
{
    memory_reports found =
        read_reports(text_stream(unknown_findings[_i].text), unknown_findings[_i].valgrind);
    ck_assert_uint_eq(found.findings.count, 1);
    release_reports(&found);
}
END_TEST

static bool read_samples(FILE *stream, sample_reader *reader, pxi_error *error)
{
    LIST_ADD(reader->periods, (period){0, INT64_MAX});
    bool read = lines_read_stream(stream, "perf", samples_read_line, reader, error);
    fclose(stream);
    return read;
}

START_TEST(each_version_of_perf_gives_the_place_in_the_file)
{
    glob_t paths = samples_named(_i ? "perf-pie" : "perf-no-pie");
    for (char **path = paths.gl_pathv; *path; path++) {
        cpu_figures cpu = {0};
        sample_reader reader = {.cpu = &cpu};
        ck_assert_msg(read_samples(fopen(*path, "r"), &reader, NULL), "%s", *path);
        // The program's code is in its file's second page.
        ck_assert_uint_gt(cpu.instructions.count, 0);
        FOR_EACH (const hotspot, instruction, cpu.instructions)
            ck_assert_msg(instruction->offset >> 12 == 1, "%s", *path);
        samples_finish(&reader);
        ck_assert_str_eq(cpu.functions.items[0].name, "main");
        RELEASE(cpu_figures, &cpu);
    }
    globfree(&paths);
}
END_TEST

static const char *const unknown_perf_lines[] = {
    "game 7 [000] 1.5: 30 cpu-clock:\n",
    "game 7 1.5 30\n",
    "\t10 main (/game)\n",
    "game 7 1.5: 30\n\tmain at /game\n",
    "game 7 1.5: 30\n\t10 main (/game) game.c:3\n",
    "game 7 1.5: PERF_RECORD_MMAP2 7/7: from 0x1000 /game\n",
};

START_TEST(a_line_of_perf_that_is_not_understood_is_an_error)
{
    cpu_figures cpu = {0};
    sample_reader reader = {.cpu = &cpu};
    pxi_error error;
    ck_assert(!read_samples(text_stream(unknown_perf_lines[_i]), &reader, &error));
    ck_assert_ptr_nonnull(strstr(error.message, "this version of perf"));
    samples_finish(&reader);
    RELEASE(cpu_figures, &cpu);
}
END_TEST

void add_tests(TCase *tests)
{
    if (!getcwd(top_folder, sizeof top_folder))
        abort();
    tcase_add_loop_test(tests, each_version_of_a_memory_checker_is_understood, 0,
                        PXI_COUNT(memory_cases));
    tcase_add_loop_test(tests, a_finding_in_an_unknown_form_still_counts, 0,
                        PXI_COUNT(unknown_findings));
    tcase_add_loop_test(tests, each_version_of_perf_gives_the_place_in_the_file, 0, 2);
    tcase_add_loop_test(tests, a_line_of_perf_that_is_not_understood_is_an_error, 0,
                        PXI_COUNT(unknown_perf_lines));
}
