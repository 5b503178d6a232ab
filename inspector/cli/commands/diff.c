#include "base/parallel.h"
#include "inspector/cli/diff_for_git.h"
#include "inspector/cli/diff_pair.h"
#include "inspector/cli/results_command.h"
#include "inspector/compare/trees.h"
#include "inspector/output/folder.h"
#include "inspector/report/report.h"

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
    const char *before, *after;
    if (git_call_of_folders(call, &before, &after))
        return diff_git_folders(call, before, after, document, error);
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
    git_call asked;
    if (git_call_of_file(call, &asked))
        return diff_git_file(call, &asked, document, error);
    if (call->operand_count != 2)
        return cannot_check(error, "diff takes two images or two directories: pixinspect diff "
                                   "ACTUAL GOLDEN");
    // A directory and a path that does not exist count as two trees, one of them missing.
    const char *actual = call->operands[0], *golden = call->operands[1];
    bool are_trees =
        (path_is_folder(actual) && (path_is_folder(golden) || access(golden, F_OK) != 0)) ||
        (path_is_folder(golden) && access(actual, F_OK) != 0);
    if (!are_trees && pxi_same_file(actual, golden)) {
        if (!is_same_spelling(actual, golden))
            return cannot_check(error, "%s and %s are one file, through a link", actual, golden);
        terminal_warn("%s is being compared with itself", actual);
    }
    return are_trees ? diff_trees(call, document, error)
                     : diff_pair(call, &(image_pair){actual, golden, NULL}, document, error);
}

const command diff_command = {
    .name = "diff",
    .summary = "compare an image with its golden, or two directories of them",
    .usage = "ACTUAL GOLDEN [OPTION...]\nACTUAL-DIR GOLDEN-DIR [OPTION...]",
    .example = "pixinspect diff out/frame-000030.png golden.png --tolerance 2 -o diff.png\n"
               "pixinspect diff build/shots goldens -o results\n"
               "GIT_EXTERNAL_DIFF='pixinspect diff' git diff",
    .option_groups = GROUP_VERDICT | GROUP_DIFF | GROUP_JOBS | GROUP_LISTING,
    .rank = 10,
    .count_final_operands = git_call_count_operands,
    .run = run,
};
