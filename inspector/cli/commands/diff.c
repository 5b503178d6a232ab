#include "base/parallel.h"
#include "inspector/cli/results_command.h"
#include "inspector/compare/pair.h"
#include "inspector/compare/pixel_list.h"
#include "inspector/compare/text.h"
#include "inspector/compare/trees.h"
#include "inspector/output/folder.h"
#include "inspector/report/report.h"

static bool check_output(const invocation *call, const rule *rule_used, option_id id,
                         pxi_error *error)
{
    const char *output = settings_text(&call->options, id);
    if (output && (pxi_same_file(output, call->operands[0]) ||
                   pxi_same_file(output, call->operands[1]) || rule_has_mask(rule_used, output)))
        return pxi_fail(error, "--%s %s would overwrite an input", option_table[id].name, output);
    return true;
}

// Whether two outputs would overwrite each other. Several may go to a device such as /dev/null.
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

static void print_pair(FILE *stream, const comparison *found, bool quiet, const char *picture,
                       const char *page)
{
    fprintf(stream, "%s%s%s %s: ", terminal_style(stream, found->passed ? STYLE_GOOD : STYLE_BAD),
            found->passed ? "PASS" : "FAIL", terminal_style(stream, STYLE_PLAIN),
            status_name(found->status));
    comparison_print_summary(stream, found);
    fputc('\n', stream);
    if (!quiet)
        comparison_print_details(stream, found);
    if (picture)
        fprintf(stream, LABEL "%s\n", "picture", picture);
    if (page)
        fprintf(stream, LABEL "%s\n", "report", page);
}

static exit_status diff_images(const invocation *call, comparer *with, const pxi_image *actual,
                               const pxi_image *golden, json_t *document, pxi_error *error)
{
    const char *page = settings_text(&call->options, OPTION_DIFF_REPORT);
    bool list = settings_flag(&call->options, OPTION_DIFF_LIST);
    with->options.threads = (unsigned)settings_number(&call->options, OPTION_JOBS);
    with->options.picture_path = settings_text(&call->options, OPTION_DIFF_OUTPUT);
    with->options.triage = !with->options.no_causes;
    comparison found;
    if (!pair_compare(with, actual, golden, &found, error))
        return EXIT_ERROR;
    // The list takes a second pass, so that none of it is printed for a damaged file.
    bool written =
        (!list || pixel_list_print(stdout, actual, golden, &with->options, error)) &&
        (!page || report_write_images(page, &found, actual, golden, &with->options, error));
    found.passed &= written;
    bool as_text = command_present(call, &comparison_schema, &found, document);
    FOR_EACH (char *const, warning, found.warnings)
        terminal_warn("%s", *warning);
    if (as_text)
        print_pair(list ? stderr : stdout, &found, settings_flag(&call->options, OPTION_QUIET),
                   with->options.picture_path, page);
    exit_status status = written ? status_table[found.status].exit : EXIT_ERROR;
    RELEASE(comparison, &found);
    return status;
}

static exit_status diff_files(const invocation *call, json_t *document, pxi_error *error)
{
    if (settings_flag(&call->options, OPTION_DIFF_LIST) && call->json)
        return cannot_check(error, "--list and --json both need standard output; choose one");
    rule rule_used;
    comparer with = {0};
    pxi_image *actual = NULL, *golden = NULL;
    bool opened = rule_resolve(&rule_used, &call->options, NULL, error) &&
                  comparer_open(&with, &rule_used, error) &&
                  check_outputs_differ(&call->options, error) &&
                  check_output(call, &rule_used, OPTION_DIFF_OUTPUT, error) &&
                  check_output(call, &rule_used, OPTION_DIFF_REPORT, error) &&
                  (actual = pxi_image_open_layer(call->operands[0], rule_used.layer, error)) &&
                  (golden = pxi_image_open_layer(call->operands[1], rule_used.layer, error));
    exit_status status =
        opened ? diff_images(call, &with, actual, golden, document, error) : EXIT_ERROR;
    pxi_image_close(actual);
    pxi_image_close(golden);
    comparer_close(&with);
    RELEASE(rule, &rule_used);
    return status;
}

static bool check_tree_options(const settings *given, pxi_error *error)
{
    if (settings_flag(given, OPTION_DIFF_LIST))
        return pxi_fail(error, "--list is for two images, not two directories");
    if (settings_has(given, OPTION_DIFF_REPORT))
        return pxi_fail(error, "--report is for two images; two directories get " REPORT_PAGE
                               " in the folder that -o names");
    for (pxi_metric metric = 0; metric < PXI_METRICS; metric++)
        if (settings_has(given, rule_map_option(metric)))
            return pxi_fail(error, "--%s is for two files, not two directories",
                            option_table[rule_map_option(metric)].name);
    return true;
}

// The results folder loses its old results even if the trees cannot be compared, so that no old
// pass stays.
static exit_status diff_trees(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    if (!check_tree_options(given, error))
        return EXIT_ERROR;
    rule rule_used;
    const char *output = settings_text(given, OPTION_DIFF_OUTPUT);
    trees both = {.actual = call->operands[0],
                  .golden = call->operands[1],
                  .results_folder = output ? output : RESULTS_DEFAULT_FOLDER,
                  .rule = &rule_used,
                  .jobs = pxi_thread_count((unsigned)settings_number(given, OPTION_JOBS)),
                  .rerun = settings_as_command(given, "pixinspect diff", GROUP_VERDICT, false),
                  .exact_rerun =
                      settings_as_command(given, "pixinspect diff", GROUP_VERDICT, true)};
    bool resolved = rule_resolve(&rule_used, given, NULL, error);
    bool listed =
        (!pxi_same_file(both.actual, both.golden) ||
         pxi_fail(error, "%s and %s are one folder, which would only be compared with itself",
                  both.actual, both.golden)) &&
        resolved && trees_list(&both, error);
    string_list inputs = {0};
    string_list_add_all(&inputs, call->operands);
    string_list_add_all(&inputs, rule_used.masks.items);
    results_folder folder;
    run_results results = {0};
    exit_status status = EXIT_ERROR;
    if (folder_open(&folder, both.results_folder, (const char *const *)inputs.items,
                    listed ? DISCARD_EARLIER : KEEP_EARLIER, error) &&
        listed) {
        trees_compare(&both, &results);
        status = folder_finish(&folder, &results, false, both.jobs, error);
    }
    folder_close(&folder);
    present_run(call, &results, both.results_folder, document);
    string_list_release(&inputs);
    trees_release(&both);
    RELEASE(rule, &rule_used);
    return status;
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
    // A directory and a path that does not exist count as two trees, one of them missing.
    const char *actual = call->operands[0], *golden = call->operands[1];
    bool are_trees =
        (is_directory(actual) && (is_directory(golden) || access(golden, F_OK) != 0)) ||
        (is_directory(golden) && access(actual, F_OK) != 0);
    if (!are_trees && pxi_same_file(actual, golden)) {
        if (!is_same_spelling(actual, golden))
            return cannot_check(error, "%s and %s are one file, through a link", actual, golden);
        terminal_warn("%s is being compared with itself", actual);
    }
    return (are_trees ? diff_trees : diff_files)(call, document, error);
}

const command diff_command = {
    .name = "diff",
    .summary = "compare an image with its golden, or two directories of them",
    .usage = "ACTUAL GOLDEN [OPTION...]\nACTUAL-DIR GOLDEN-DIR [OPTION...]",
    .example = "pixinspect diff out/frame-000030.png golden.png --tolerance 2 -o diff.png\n"
               "pixinspect diff build/shots goldens -o results",
    .option_groups = GROUP_VERDICT | GROUP_DIFF | GROUP_JOBS | GROUP_LISTING,
    .rank = 10,
    .run = run,
};
