#include "inspector/goldens/changes.h"
#include "base/parallel.h"
#include "inspector/cli/results_command.h"
#include "inspector/results/checkout.h"

// Like git, this works anywhere in a checkout. Gives the nearest folder that has the suite file, or
// else the top. The caller frees it.
static char *find_home(const char *suite_file)
{
    char *folder = must_copy("."), *top = checkout_top(".");
    while (top && !path_exists(folder, suite_file) && !pxi_same_file(folder, top) &&
           path_is_inside(folder, top)) {
        char *parent = path_join(folder, "..");
        free(folder);
        folder = parent;
    }
    free(top);
    return folder;
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    const settings *given = &call->options;
    const char *goldens = settings_text(given, OPTION_CHANGES_GOLDENS),
               *config = settings_text(given, OPTION_CONFIG),
               *output = settings_text(given, OPTION_CHANGES_OUTPUT);
    bool names_suite = settings_has(given, OPTION_CONFIG);
    if (goldens && names_suite)
        return cannot_check(error, "-c and --goldens both say where the goldens are; choose one");
    char *home = goldens || names_suite ? must_copy(".") : find_home(config);
    char *suite_file =
        names_suite || (!goldens && path_exists(home, config)) ? path_join(home, config) : NULL;
    char *folder = path_join(settings_has(given, OPTION_CHANGES_OUTPUT) ? "." : home, output);
    const changes_request request = {
        suite_file, goldens, call->operands, folder,
        pxi_thread_count((unsigned)settings_number(given, OPTION_JOBS))};
    run_results results = {0};
    exit_status status = changes_between_revisions(&request, &results, error);
    present_run(call, &results, folder, document);
    free(folder);
    free(suite_file);
    free(home);
    return status;
}

const command changes_command = {
    .name = "changes",
    .summary = "show the goldens that differ between two git revisions",
    .usage = "[REV [REV]] [OPTION...]\nREV...REV [OPTION...]",
    .example = "pixinspect changes\n"
               "pixinspect changes origin/main...HEAD\n"
               "pixinspect changes v1.0 v2.0 --goldens tests/images -o since-v1",
    .option_groups = GROUP_SUITE | GROUP_CHANGES | GROUP_JOBS | GROUP_LISTING,
    .rank = 47,
    .run = run,
};
