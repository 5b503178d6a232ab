#include "inspector/cli/capture_request.h"
#include "inspector/profile/baseline.h"
#include "inspector/profile/bottleneck.h"
#include "inspector/profile/budget.h"
#include "inspector/profile/draws.h"
#include "inspector/profile/perf.h"
#include "inspector/profile/report.h"
#include "inspector/profile/text.h"
#include "inspector/profile/timeline.h"

enum {
    BASELINE_RUNS = 5
};

typedef struct profile_plan {
    capture_options launch;
    capture_request request;
    profile_options options;
    budget allowance;
    size_t runs, draws;
    const char *event; // NULL without --cpu
    const char *baseline_path, *timeline_path, *report_path;
    baseline old;
    bool finds_bottleneck;
} profile_plan;

static void resolve(profile_plan *plan, const settings *given)
{
    bool cpu =
        settings_flag(given, OPTION_PROFILE_CPU) || settings_has(given, OPTION_PROFILE_EVENT);
    *plan = (profile_plan){
        .request.options = &plan->launch,
        .options = profile_options_resolve(given),
        .allowance = budget_resolve(given),
        .runs = (size_t)settings_number(given, OPTION_PROFILE_RUNS),
        .draws = (size_t)settings_number(given, OPTION_PROFILE_DRAWS),
        .event = cpu ? settings_text(given, OPTION_PROFILE_EVENT) : NULL,
        .baseline_path = settings_text(given, OPTION_PROFILE_BASELINE),
        .timeline_path = settings_text(given, OPTION_PROFILE_TIMELINE),
        .report_path = settings_text(given, OPTION_PROFILE_REPORT),
        .finds_bottleneck = settings_flag(given, OPTION_PROFILE_BOTTLENECK),
    };
    capture_options_resolve(&plan->launch, given);
    plan->options.shows_frame_times = true;
    if (!plan->runs)
        plan->runs = plan->baseline_path ? BASELINE_RUNS : 1;
}

static bool check_output(const profile_plan *plan, const char *flag, const char *path,
                         const char *other_output, pxi_error *error)
{
    const char *others[] = {plan->request.trace, plan->baseline_path, other_output};
    if (!path)
        return true;
    for (size_t i = 0; i < PXI_COUNT(others); i++)
        if (others[i] && (strcmp(path, others[i]) == 0 || pxi_same_file(path, others[i])))
            return pxi_fail(error, "--%s would overwrite %s", flag, others[i]);
    pxi_output attempt;
    if (!pxi_make_parent_directories(path, error) || !pxi_output_open(&attempt, path, error))
        return false;
    pxi_output_discard(&attempt);
    return true;
}

// Whatever can be refused is refused before the program runs.
static bool prepare(profile_plan *plan, const invocation *call, pxi_error *error)
{
    if (plan->event && plan->launch.wrapper.count)
        return pxi_fail(error, "--cpu runs the program under perf, so it takes no --wrapper");
    return capture_request_from(&plan->request, call, error) &&
           (!plan->baseline_path || baseline_load(&plan->old, plan->baseline_path, error)) &&
           check_output(plan, "timeline", plan->timeline_path, NULL, error) &&
           check_output(plan, "report", plan->report_path, plan->timeline_path, error) &&
           (!plan->event || perf_check(plan->event, error));
}

static exit_status investigate(const profile_plan *plan, measurement *taken, pxi_error *error)
{
    draws_find(taken, plan->draws);
    if (plan->baseline_path)
        baseline_compare(&taken->profile, &plan->old);
    if ((plan->finds_bottleneck && !bottleneck_find(taken, error)) ||
        (plan->event && !perf_sample(taken, plan->event, error)) ||
        !tallies_measure(taken, &plan->allowance, error))
        return EXIT_ERROR;
    return plan->allowance.limits ? budget_judge(&plan->allowance, &taken->profile, error)
                                  : EXIT_PASSED;
}

static bool write_output(const measurement *taken, const char *path, bool is_timeline,
                         pxi_error *error)
{
    pxi_output output;
    if (!path)
        return true;
    if (!pxi_output_open(&output, path, error))
        return false;
    if (is_timeline)
        timeline_write(output.stream, taken->runs, taken->options->group);
    else
        profile_write_report(output.stream, &taken->profile);
    return pxi_output_commit(&output, error);
}

static exit_status carry_out(const profile_plan *plan, measurement *taken, pxi_error *error)
{
    exit_status status = measure_profile(taken, &plan->request, &plan->options, plan->runs, error);
    if (plan->request.trace)
        string_list_add(&taken->profile.subject, plan->request.trace);
    string_list_add_all(&taken->profile.subject, plan->request.program);
    if (status == EXIT_PASSED)
        status = investigate(plan, taken, error);
    if (status != EXIT_ERROR && taken->profile.has_figures &&
        !(write_output(taken, plan->timeline_path, true, error) &&
          write_output(taken, plan->report_path, false, error)))
        status = EXIT_ERROR;
    return status;
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    profile_plan plan;
    resolve(&plan, &call->options);
    exit_status status = EXIT_ERROR;
    if (prepare(&plan, call, error)) {
        measurement taken;
        status = carry_out(&plan, &taken, error);
        if (call->json)
            json_object_update_new(document, profile_document(&taken.profile));
        else
            profile_print(&taken.profile, status == EXIT_PASSED);
        measurement_release(&taken);
    }
    baseline_release(&plan.old);
    capture_options_release(&plan.launch);
    return status;
}

const command profile_command = {
    .name = "profile",
    .summary = "time the frames, passes and calls of an unmodified program or a recording",
    .usage = "[OPTIONS] -- PROGRAM [ARGS]\n[OPTIONS] FILE.trace",
    .example = "pixinspect profile --count 200 -- glxgears\n"
               "pixinspect profile --bottleneck --cpu --report profile.html level1.trace\n"
               "pixinspect profile --runs 5 --json -- ./game >before.json\n"
               "pixinspect profile --baseline before.json -- ./game",
    .option_groups = GROUP_PROFILE | GROUP_LAUNCH | GROUP_WAITS,
    .rank = 80,
    .takes_program = true,
    .run = run,
};
