#include "inspector/profile/budget.h"

#include "base/file.h"
#include "base/size.h"
#include "inspector/cli/capture_request.h"
#include "inspector/profile/compare.h"
#include "inspector/profile/perf.h"
#include "inspector/profile/report.h"
#include "inspector/profile/summary.h"
#include "inspector/profile/text.h"
#include "inspector/profile/timeline.h"

enum {
    BASELINE_RUNS = 5
};

// All that can be refused is looked at before the program runs.
typedef struct plan {
    const settings *given;
    capture_options launch_options;
    profile_options options;
    capture_request request;
    size_t runs;
    const char *event; // NULL without --cpu
    budget allowance;
    json_t *baseline;
} plan;

static bool check_output(const plan *chosen, option_id id, pxi_error *error)
{
    const settings *options = chosen->given;
    const char *path = settings_text(options, id);
    const char *others[] = {
        chosen->request.trace, settings_text(options, OPTION_PROFILE_BASELINE),
        id == OPTION_PROFILE_REPORT ? settings_text(options, OPTION_PROFILE_TIMELINE) : NULL};
    if (!path)
        return true;
    for (size_t i = 0; i < PXI_COUNT(others); i++)
        if (others[i] && (strcmp(path, others[i]) == 0 || pxi_same_file(path, others[i])))
            return pxi_fail(error, "--%s would overwrite %s", option_table[id].name, others[i]);
    pxi_output trial;
    if (!pxi_make_parent_directories(path, error) || !pxi_output_open(&trial, path, error))
        return false;
    pxi_output_discard(&trial);
    return true;
}

static bool make_plan(plan *chosen, const invocation *call, pxi_error *error)
{
    const settings *options = &call->options;
    const char *baseline = settings_text(options, OPTION_PROFILE_BASELINE);
    chosen->runs = (size_t)settings_number(options, OPTION_PROFILE_RUNS);
    if (!chosen->runs)
        chosen->runs = baseline ? BASELINE_RUNS : 1;
    if (settings_flag(options, OPTION_PROFILE_CPU) || settings_has(options, OPTION_PROFILE_EVENT))
        chosen->event = settings_text(options, OPTION_PROFILE_EVENT);
    if (chosen->event && settings_has(options, OPTION_WRAPPER))
        return pxi_fail(error, "--cpu runs the program under perf, so it takes no --wrapper");
    return capture_request_from(&chosen->request, call, error) &&
           (!baseline || (chosen->baseline = baseline_load(baseline, error))) &&
           check_output(chosen, OPTION_PROFILE_TIMELINE, error) &&
           check_output(chosen, OPTION_PROFILE_REPORT, error) &&
           (!chosen->event || perf_check(chosen->event, error));
}

static bool find_bottleneck(const measurement *taken, json_t *document, pxi_error *error)
{
    if (profile_is_vulkan(document))
        return pxi_fail(error, "--bottleneck covers GL only, and the program uses Vulkan");
    timings run;
    json_t *without_raster = json_object();
    bool measured = measure_again(taken, (run_variation){.without_raster = true},
                                  "without rasterisation", &run, error) &&
                    summary_add(without_raster, &run, 1, taken->group, error);
    if (measured)
        bottleneck_judge(document, without_raster);
    json_decref(without_raster);
    timings_release(&run);
    return measured;
}

static exit_status investigate(const plan *chosen, const measurement *taken, json_t *document,
                               pxi_error *error)
{
    if (chosen->baseline)
        baseline_compare(document, chosen->baseline);
    if (settings_flag(chosen->given, OPTION_PROFILE_BOTTLENECK) &&
        !find_bottleneck(taken, document, error))
        return EXIT_ERROR;
    if (chosen->event && !perf_sample(taken, chosen->event, document, error))
        return EXIT_ERROR;
    return chosen->allowance.limits ? budget_judge(&chosen->allowance, document, error)
                                    : EXIT_PASSED;
}

static bool write_output(const measurement *taken, const json_t *document, const settings *given,
                         option_id id, pxi_error *error)
{
    const char *path = settings_text(given, id);
    pxi_output output;
    if (!path)
        return true;
    if (!pxi_output_open(&output, path, error))
        return false;
    if (id == OPTION_PROFILE_TIMELINE)
        timeline_write(output.stream, taken->runs, taken->group);
    else
        profile_write_report(output.stream, document);
    return pxi_output_commit(&output, error);
}

static void name_subject(const capture_request *request, json_t *document)
{
    json_t *words = json_array();
    if (request->trace)
        json_array_append_new(words, json_text(request->trace));
    for (char *const *word = request->program; word && *word; word++)
        json_array_append_new(words, json_text(*word));
    json_object_set_new(document, "subject", words);
}

static exit_status carry_out(const plan *chosen, json_t *document, pxi_error *error)
{
    measurement taken;
    name_subject(&chosen->request, document);
    exit_status status =
        measure_profile(&taken, &chosen->request, &chosen->options, chosen->runs, document, error);
    if (status == EXIT_PASSED)
        status = investigate(chosen, &taken, document, error);
    if (status != EXIT_ERROR && json_object_get(document, "frame_ms") &&
        !(write_output(&taken, document, chosen->given, OPTION_PROFILE_TIMELINE, error) &&
          write_output(&taken, document, chosen->given, OPTION_PROFILE_REPORT, error)))
        status = EXIT_ERROR;
    measurement_release(&taken);
    return status;
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    plan chosen = {&call->options, .options = profile_options_resolve(&call->options),
                   .allowance = budget_resolve(&call->options)};
    capture_options_resolve(&chosen.launch_options, &call->options);
    chosen.request.options = &chosen.launch_options;
    exit_status status =
        make_plan(&chosen, call, error) ? carry_out(&chosen, document, error) : EXIT_ERROR;
    json_object_set_new(document, "passed", json_boolean(status == EXIT_PASSED));
    if (!call->json)
        profile_print(document);
    capture_options_release(&chosen.launch_options);
    json_decref(chosen.baseline);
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
    .option_groups = "profile launch",
    .rank = 80,
    .takes_program = true,
    .run = run,
};
