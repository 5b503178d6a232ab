#include "inspector/cli/results_command.h"
#include "inspector/suite/run/runner.h"

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    if (!settings_has(&call->options, OPTION_RENDER_OUTPUT))
        return cannot_check(error, "name the folder for the images with -o DIR");
    run_options options;
    run_results results = {0};
    run_options_resolve(&options, &call->options);
    exit_status status = suite_render(&options, call->operands, &results, error);
    present_run(call, &results, NULL, document);
    run_options_release(&options);
    return status;
}

const command render_command = {
    .name = "render",
    .summary = "run the suite, and save its images for 'test --goldens'",
    .usage = "-o DIR [NAME...] [OPTION...]",
    .example = "pixinspect render -o ../before\n"
               "pixinspect test --goldens ../before",
    .option_groups =
        GROUP_SUITE | GROUP_RENDER | GROUP_VARIANT | GROUP_JOBS | GROUP_LISTING | GROUP_LAUNCH,
    .rank = 43,
    .run = run,
};
