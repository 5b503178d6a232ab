#include "base/file.h"
#include "base/size.h"
#include "inspector/cli/command.h"
#include "inspector/compare/masks.h"
#include "inspector/compare/metrics.h"
#include "inspector/compare/pair.h"
#include "inspector/compare/text.h"
#include "inspector/compare/trees.h"
#include "inspector/output/writers.h"
#include "inspector/report/report.h"
#include "inspector/support/files.h"
#include "inspector/support/names.h"
#include "inspector/support/paths.h"
#include "inspector/support/terminal.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool check_output(const invocation *call, option_id id, pxi_error *error)
{
    const char *output = settings_text(&call->options, id);
    if (output &&
        (pxi_same_file(output, call->operands[0]) || pxi_same_file(output, call->operands[1]) ||
         masks_include(&call->options, output)))
        return pxi_fail(error, "--%s %s would overwrite an input", option_table[id].name, output);
    return true;
}

// A device such as /dev/null can take any number of them.
static bool is_one_output(const char *first, const char *second)
{
    struct stat status;
    if (!first || !second || (stat(first, &status) == 0 && S_ISCHR(status.st_mode)))
        return false;
    char *one = path_resolve(first), *other = path_resolve(second);
    bool same = strcmp(one, other) == 0;
    free(one);
    free(other);
    return same;
}

static bool check_outputs_differ(const settings *given, pxi_error *error)
{
    static const option_id outputs[] = {OPTION_DIFF_OUTPUT, OPTION_DIFF_REPORT, OPTION_FLIP_MAP,
                                        OPTION_SSIM_MAP, OPTION_YIQ_MAP};
    for (const option_id *a = outputs; a < outputs + PXI_COUNT(outputs); a++)
        for (const option_id *b = outputs; b < a; b++)
            if (is_one_output(settings_text(given, *a), settings_text(given, *b)))
                return pxi_fail(error, "--%s and --%s would both write %s; give each its own file",
                                option_table[*b].name, option_table[*a].name,
                                settings_text(given, *a));
    return true;
}

static void warn(const json_t *document)
{
    size_t index;
    const json_t *warning;
    json_array_foreach (json_object_get(document, "warnings"), index, warning)
        terminal_warn("%s", json_string_value(warning));
}

static exit_status diff_files(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    bool list = settings_flag(given, OPTION_DIFF_LIST);
    if (list && settings_flag(given, OPTION_JSON))
        return cannot_check(error, "--list and --json both need standard output; choose one");

    rule held_to;
    pxi_image *actual = NULL, *golden = NULL;
    bool opened = rule_open(&held_to, given, error) && check_outputs_differ(given, error) &&
                  check_output(call, OPTION_DIFF_OUTPUT, error) &&
                  check_output(call, OPTION_DIFF_REPORT, error) &&
                  (actual = rule_open_image(&held_to, call->operands[0], error)) &&
                  (golden = rule_open_image(&held_to, call->operands[1], error));
    held_to.options.threads = (unsigned)settings_number(given, OPTION_JOBS);
    held_to.options.picture_path = settings_text(given, OPTION_DIFF_OUTPUT);
    // The list takes a second pass, so that none of it is printed for a damaged file.
    bool compared = opened && pair_compare(actual, golden, &held_to, document, error) &&
                    (!list || pair_list_pixels(actual, golden, &held_to, stdout, error));
    const char *page = settings_text(given, OPTION_DIFF_REPORT);
    compared = compared && (!page || report_write_images(page, document, actual, golden,
                                                         &held_to.options, error));
    warn(document);
    pxi_image_close(actual);
    pxi_image_close(golden);
    rule_close(&held_to);
    return !compared ? EXIT_ERROR : json_get_flag(document, "passed") ? EXIT_PASSED : EXIT_FAILED;
}

static const char *results_folder_of(const invocation *call)
{
    const char *output = settings_text(&call->options, OPTION_DIFF_OUTPUT);
    return output ? output : RESULTS_DEFAULT_FOLDER;
}

static exit_status diff_trees(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    if (settings_flag(given, OPTION_DIFF_LIST))
        return cannot_check(error, "--list is for two images, not two directories");
    if (settings_has(given, OPTION_DIFF_REPORT))
        return cannot_check(error, "--report is for two images; two directories get " REPORT_PAGE
                                   " in the folder that -o names");
    if (!metrics_refuse_maps(given, error))
        return EXIT_ERROR;
    return trees_compare(call->operands[0], call->operands[1], results_folder_of(call), given,
                         document, error);
}

static bool is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// Naming one file twice is deliberate: it checks that the file can be read.
static bool is_same_spelling(const char *first, const char *second)
{
    char *here = path_resolve("."), *one = path_join(here, first), *other = path_join(here, second);
    bool same = strcmp(one, other) == 0;
    free(other);
    free(one);
    free(here);
    return same;
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    if (call->operand_count != 2)
        return cannot_check(error, "diff takes two images or two directories: pixinspect diff "
                                   "ACTUAL GOLDEN");
    // With one directory, the other operand's fault is reported either way.
    const char *actual = call->operands[0], *golden = call->operands[1];
    bool trees = (is_directory(actual) && (is_directory(golden) || access(golden, F_OK) != 0)) ||
                 (is_directory(golden) && access(actual, F_OK) != 0);
    if (!trees && pxi_same_file(actual, golden)) {
        if (!is_same_spelling(actual, golden))
            return cannot_check(error, "%s and %s are one file, through a link", actual, golden);
        terminal_warn("%s is being compared with itself", actual);
    }
    return (trees ? diff_trees : diff_files)(call, document, error);
}

static void print(const invocation *call, const json_t *document)
{
    if (json_object_get(document, "results")) {
        write_text(stdout, document, results_folder_of(call));
        return;
    }
    FILE *stream = settings_flag(&call->options, OPTION_DIFF_LIST) ? stderr : stdout;
    bool passed = json_get_flag(document, "passed");
    fprintf(stream, "%s%s%s %s: ", terminal_style(stream, passed ? STYLE_GOOD : STYLE_BAD),
            passed ? "PASS" : "FAIL", terminal_style(stream, STYLE_PLAIN),
            json_get_text(document, "status"));
    result_print_summary(stream, document);
    fputc('\n', stream);
    result_print_details(stream, document);
    const char *picture = settings_text(&call->options, OPTION_DIFF_OUTPUT);
    if (picture)
        fprintf(stream, "  %-12s %s\n", "picture", picture);
    const char *page = settings_text(&call->options, OPTION_DIFF_REPORT);
    if (page)
        fprintf(stream, "  %-12s %s\n", "report", page);
}

const command diff_command = {
    .name = "diff",
    .summary = "compare an image with its golden, or two directories of them",
    .usage = "ACTUAL GOLDEN [OPTION...]\nACTUAL-DIR GOLDEN-DIR [OPTION...]",
    .example = "pixinspect diff out/frame-000030.png golden.png --tolerance 2 -o diff.png\n"
               "pixinspect diff build/shots goldens -o results",
    .option_groups = "verdict diff jobs",
    .rank = 10,
    .run = run,
    .print = print,
};
