#include "inspector/profile/result.h"

#include "inspector/profile/timings.h"

typedef enum profile_timer timer_kind;
typedef double sample_ms;

const char *bound_name(unsigned bound)
{
    return NAME_AT(bound, "mixed", "vertex", "fragment");
}

const char *change_verdict_name(unsigned verdict)
{
    return NAME_AT(verdict, "new", "gone", "noise-unknown", "within-noise", "slower", "faster");
}

static json_t *write_sample(const void *value)
{
    double time = *(const double *)value;
    return isnan(time) ? json_null() : json_measure(rounded(time));
}

static const schema sample_ms_schema = {sizeof(double), .write = write_sample};
static ENUM_SCHEMA(timer_kind, profile_timer_name);
static ENUM_SCHEMA(bound_kind, bound_name);
static ENUM_SCHEMA(change_verdict, change_verdict_name);

static SCHEMA(time_figures, {"total", VALUE(time_figures, total)},
              {"mean", VALUE(time_figures, mean)}, {"median", VALUE(time_figures, median)},
              {"p95", VALUE(time_figures, p95)}, {"p99", VALUE(time_figures, p99)},
              {"max", VALUE(time_figures, max)}, {"worst_frame", VALUE(time_figures, worst_frame)},
              {"run_medians_ms", LIST(time_figures, run_medians, double)});

static SCHEMA(workload, {"draws", VALUE(workload, draws)},
              {"primitives", VALUE(workload, primitives)},
              {"raster_calls", VALUE(workload, raster_calls)},
              {"dispatches", VALUE(workload, dispatches)});

static SCHEMA(bottleneck, {"median_ms", VALUE(bottleneck, median)},
              {"bound", NESTED(bottleneck, bound, bound_kind), ONLY_IF(bottleneck, has_bound)},
              {"without_raster_ms", VALUE(bottleneck, without_raster),
               ONLY_IF(bottleneck, has_bound)});

static SCHEMA(pass_figures, {"name", VALUE(pass_figures, name)},
              {"path", VALUE(pass_figures, path)}, {"depth", VALUE(pass_figures, depth)},
              {"inferred", VALUE(pass_figures, inferred), IF_SET},
              {"count", VALUE(pass_figures, count)}, {"gpu_ms", VALUE(pass_figures, gpu)},
              {"self_ms", VALUE(pass_figures, self)}, {"cpu_ms", VALUE(pass_figures, cpu)},
              {"total_ms", VALUE(pass_figures, total)}, {"mean_ms", VALUE(pass_figures, mean)},
              {"share", VALUE(pass_figures, share)},
              {"run_medians_ms", LIST(pass_figures, run_medians, double)},
              {NESTED(pass_figures, time, bottleneck)}, {NESTED(pass_figures, load, workload)});

SCHEMA(call_figures, {"call", VALUE(call_figures, call)}, {"count", VALUE(call_figures, count)},
       {"cpu_ms", VALUE(call_figures, cpu)}, {"gpu_ms", VALUE(call_figures, gpu), IF_SET},
       {"total_ms", VALUE(call_figures, total)}, {"mean_ms", VALUE(call_figures, mean)});

SCHEMA(draw_figures, {"call", VALUE(draw_figures, call)}, {"group", VALUE(draw_figures, group)},
       {"frame", VALUE(draw_figures, frame)}, {"index", VALUE(draw_figures, index)},
       {"caller", VALUE(draw_figures, caller), IF_SET},
       {"stack", LIST(draw_figures, stack, string), IF_SET},
       {"program", VALUE(draw_figures, program), IF_SET},
       {"primitives", VALUE(draw_figures, primitives), ONLY_IF(draw_figures, has_primitives)},
       {"gpu_ms", VALUE(draw_figures, gpu)}, {"median_ms", VALUE(draw_figures, median)},
       {"share", VALUE(draw_figures, share)});

SCHEMA(occurrence, {"text", VALUE(occurrence, text), IF_SET}, {"group", VALUE(occurrence, group)},
       {"caller", VALUE(occurrence, caller), IF_SET}, {"count", VALUE(occurrence, count)});

SCHEMA(stall, {"call", VALUE(stall, call)}, {"count", VALUE(stall, count)},
       {"per_frame", VALUE(stall, per_frame)}, {"remedy", VALUE(stall, remedy)},
       {"total_ms", VALUE(stall, total), ONLY_IF(stall, was_timed)},
       {"sites", LIST(stall, sites, occurrence)});

static SCHEMA(time_change, {"name", VALUE(time_change, name), IF_SET},
              {"path", VALUE(time_change, path), IF_SET},
              {"before_ms", VALUE(time_change, before), ONLY_IF(time_change, has_before)},
              {"after_ms", VALUE(time_change, after), ONLY_IF(time_change, has_after)},
              {"change_ms", VALUE(time_change, change), ONLY_IF(time_change, has_both)},
              {"change", VALUE(time_change, relative_change),
               ONLY_IF(time_change, has_relative_change)},
              {"noise_ms", VALUE(time_change, noise), IF_SET},
              {"verdict", NESTED(time_change, verdict, change_verdict)});

// A field for each kind of time, and what that field holds in three places of the document.
// clang-format off
#define EACH_TIME(holds) {"frame_ms", holds(TIME_FRAME)}, {"cpu_ms", holds(TIME_CPU)}, \
                         {"gpu_ms", holds(TIME_GPU)}, {"present_ms", holds(TIME_PRESENT)}
// clang-format on
#define FIGURES(kind) \
    NESTED(profile_result, times[kind], time_figures), ONLY_IF(profile_result, times[kind].is_known)
#define SAMPLES(kind) LIST(profile_result, samples[kind], sample_ms), IF_SET
#define CHANGE(kind)                                         \
    NESTED(profile_result, time_changes[kind], time_change), \
        ONLY_IF(profile_result, time_changes[kind].has_both)

static const schema timings_part = {
    FIELDS({"warmup", VALUE(profile_result, warm_up)}, {NESTED(profile_result, load, workload)},
           {"uncounted_draws", VALUE(profile_result, uncounted_draws)},
           {"calls", LIST(profile_result, calls, call_figures)},
           {"costliest_draws", LIST(profile_result, costliest_draws, draw_figures)},
           {"stalls", LIST(profile_result, stalls, stall)},
           {"samples", GROUP({"frame", LIST(profile_result, frame_numbers, double), IF_SET},
                             {"run", LIST(profile_result, run_numbers, double), IF_SET},
                             EACH_TIME(SAMPLES))})};

static const schema figures_part = {FIELDS(
    {"group", VALUE(profile_result, group), IF_SET},
    {"timer", NESTED(profile_result, timer, timer_kind)}, {"runs", VALUE(profile_result, runs)},
    {"timed_frames", VALUE(profile_result, timed_frames)}, {"fps", VALUE(profile_result, fps)},
    {"frames_timed_apart", VALUE(profile_result, frames_timed_apart), IF_SET}, EACH_TIME(FIGURES),
    {"passes", LIST(profile_result, passes, pass_figures)},
    {"performance_warnings", LIST(profile_result, performance_warnings, occurrence)})};

// The capture has a key "frames" too, for its list. The profile's count comes first, so it wins.
SCHEMA(profile_result, {"frames", VALUE(profile_result, frames)},
       {"subject", LIST(profile_result, subject, string), IF_SET},
       {NESTED(profile_result, run, capture_result)},
       {.type = &figures_part, ONLY_IF(profile_result, has_figures)},
       {.type = &timings_part, ONLY_IF(profile_result, has_timings)},
       {"bottleneck", POINTER(profile_result, bottleneck, bottleneck), IF_SET},
       {"cpu", POINTER(profile_result, cpu, cpu_figures), IF_SET},
       {"memory", POINTER(profile_result, memory, memory_figures), IF_SET},
       {"heap", POINTER(profile_result, heap, tally_figures), IF_SET},
       {"locks", POINTER(profile_result, locks, tally_figures), IF_SET},
       {"waits", POINTER(profile_result, waits, tally_figures), IF_SET},
       {"baseline",
        GROUP(EACH_TIME(CHANGE), {"passes", LIST(profile_result, pass_changes, time_change)}),
        ONLY_IF(profile_result, has_baseline)},
       {"budget", LIST(profile_result, budget, budget_check), IF_SET});

bool profile_covers(const profile_result *profile, const char *path)
{
    return group_relate(path, profile->group) != GROUP_OUTSIDE ||
           (!*path && profile->passes.count && profile->passes.items[0].inferred);
}

const char *profile_timer_fault(const profile_result *profile)
{
    const graphics_context *context = &profile->run.context;
    return profile->timer == PROFILE_TIMER_QUERY && !context->is_vulkan &&
                   profile_is_software(context->renderer)
               ? "--timer query misses most of a software renderer's work"
               : NULL;
}

json_t *profile_document(const profile_result *profile)
{
    bool passed = capture_status(&profile->run) == EXIT_PASSED;
    json_t *document = json_pack("{s:i, s:b, s:s*}", "schema", 1, "passed", passed, "status",
                                 passed ? "profiled" : NULL);
    schema_write_fields(&profile_result_schema, profile, document);
    json_object_del(document, "readback"); // a profile reads no pixels
    return document;
}
