#include "inspector/cli/results_command.h"
#include "inspector/suite/file/selection.h"
#include "inspector/suite/run/runner.h"

// Nothing is listed unless every case is valid.
static exit_status list_cases(const invocation *call, const run_options *options, json_t *document,
                              pxi_error *error)
{
    plan whole;
    bool ok = plan_open(&whole, options->suite, error) &&
              suite_select(&whole, options, call->operands, error);
    plan_select_shard(&whole, options->part);
    json_t *tests = json_array();
    FOR_EACH (const planned_case, each, whole.cases) {
        if (!ok || !each->selected)
            continue;
        recipe made;
        ok = plan_recipe(&whole, each, options->suite.variant, NULL, &made, error);
        json_array_append_new(tests,
                              json_pack("{s:s, s:s, s:s, s:s*}", "name", each->as.name, "test",
                                        each->as.test->name, "kind",
                                        test_kind_keys[each->as.test->kind], "skip", made.skip));
        recipe_release(&made);
    }
    FOR_EACH (const planned_case, each, whole.cases)
        if (ok && each->selected && !call->json)
            puts(each->as.name);
    if (ok)
        json_object_set(document, "tests", tests);
    json_decref(tests);
    plan_release(&whole);
    return ok ? EXIT_PASSED : EXIT_ERROR;
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    run_options options;
    run_results results = {0};
    run_options_resolve(&options, &call->options);
    exit_status status = settings_flag(&call->options, OPTION_LIST_TESTS)
                             ? list_cases(call, &options, document, error)
                             : suite_run(&options, call->operands, &results, error);
    present_run(call, &results, options.results_folder, document);
    run_options_release(&options);
    return status;
}

const command test_command = {
    .name = "test",
    .summary = "run the suite, and compare each image with its golden",
    .usage = "[NAME...] [OPTION...]",
    .example = "pixinspect test\n"
               "pixinspect test gears 'svg/*/backend=gl' --repeat 5\n"
               "pixinspect test --failed --fail-fast\n"
               "pixinspect test --shard 2/4 -o shard-2",
    .option_groups = GROUP_SUITE | GROUP_GOLDENS | GROUP_RESULTS | GROUP_VARIANT | GROUP_JOBS |
                     GROUP_TEST | GROUP_CHECKS | GROUP_LISTING | GROUP_VERDICT | GROUP_LAUNCH,
    .rank = 41,
    .run = run,
};
