#include "inspector/profile/budget.h"

#include "inspector/profile/measure.h"

// A few frames at the end may go untimed when a program leaves by itself.
#define LEAST_TIMED_SHARE 0.9
#define CALLS_NAMED 3

static bool is_of_gpu_memory(budget_limit limit)
{
    return limit >= LIMIT_PEAK_GPU_MEMORY_MB && limit <= LIMIT_GPU_GROWTH_OBJECTS;
}

// Returns the reason why this limit cannot be checked against the profile, or NULL if it can.
static const char *find_obstacle(budget_limit limit, const profile_result *profile)
{
    if (profile->frames == 0)
        return "no frame was measured";
    if (is_of_gpu_memory(limit) && !profile->memory)
        return "the program's GPU objects were not followed";
    if (is_of_gpu_memory(limit))
        return limit == LIMIT_PEAK_GPU_MEMORY_MB || profile->memory->has_growth
                   ? NULL
                   : "growth needs a frame after the program's first";
    if (limit == LIMIT_MEAN_ALLOCATIONS || limit == LIMIT_MEAN_ALLOCATED_BYTES)
        return profile->heap ? NULL : "no allocations were counted";
    if (limit == LIMIT_MEAN_LOCK_MS)
        return profile->locks ? NULL : "no locks were timed";
    if (limit == LIMIT_STALLS)
        return NULL;
    if (limit == LIMIT_PERFORMANCE_WARNINGS)
        return profile->run.checks &
                       (CAPTURE_CHECK_GL_DEBUG_OUTPUT | CAPTURE_CHECK_VULKAN_VALIDATION)
                   ? NULL
                   : "the driver's messages were not heard (no debug output, or --no-api-checks)";
    if (profile->timed_frames < LEAST_TIMED_SHARE * profile->frames)
        return "too many frames have no GPU time";
    return profile->timer == PROFILE_TIMER_OFF ? "no GPU work was seen"
                                               : profile_timer_fault(profile);
}

static double measured_value(budget_limit limit, const profile_result *profile)
{
    double values[LIMIT_COUNT] = {[LIMIT_MEAN_GPU_MS] = profile->times[TIME_GPU].mean,
                                  [LIMIT_P95_GPU_MS] = profile->times[TIME_GPU].p95};
    FOR_EACH (const stall, each, profile->stalls)
        values[LIMIT_STALLS] += each->count;
    FOR_EACH (const occurrence, each, profile->performance_warnings)
        values[LIMIT_PERFORMANCE_WARNINGS] += each->count;
    if (profile->memory) {
        values[LIMIT_PEAK_GPU_MEMORY_MB] = profile->memory->peak_bytes / 1e6;
        values[LIMIT_GPU_GROWTH_BYTES] = profile->memory->growth[IN_BYTES];
        values[LIMIT_GPU_GROWTH_OBJECTS] = profile->memory->growth[IN_OBJECTS];
    }
    if (profile->heap) {
        values[LIMIT_MEAN_ALLOCATIONS] = profile->heap->program.count;
        values[LIMIT_MEAN_ALLOCATED_BYTES] = profile->heap->program.amount;
    }
    if (profile->locks)
        values[LIMIT_MEAN_LOCK_MS] = profile->locks->program.amount;
    return values[limit];
}

// Such a value can show that the limit is exceeded, but not that it is kept.
static bool is_too_low(budget_limit limit, const profile_result *profile)
{
    return (limit == LIMIT_PEAK_GPU_MEMORY_MB && profile->memory->peak_is_too_low) ||
           (limit == LIMIT_GPU_GROWTH_BYTES && profile->memory->growth_is_too_low);
}

// A suite shows this sentence without the rest of the profile, so it names a leak's maker.
static char *explain_excess(const budget_check *check, const profile_result *profile)
{
    static const struct {
        const char *text;
        int decimals;
    } units[LIMIT_COUNT] = {{"ms of GPU time in the mean frame", 3},
                            {"ms of GPU time at the 95th percentile", 3},
                            {"stalls", 0},
                            {"performance warnings", 0},
                            {"MB of GPU memory at the peak", 3},
                            {"more bytes of GPU memory each frame", 2},
                            {"more GPU objects each frame", 3},
                            {"heap allocations in the mean frame", 2},
                            {"bytes allocated in the mean frame", 2},
                            {"ms blocked on locks in the mean frame", 3}};
    budget_limit limit = check->limit;
    char *text =
        must_format("%.*f %s, where %s allows %.15g", units[limit].decimals, *check->measured,
                    units[limit].text, budget_limit_name(limit), check->allowed);
    bool grows = limit == LIMIT_GPU_GROWTH_BYTES || limit == LIMIT_GPU_GROWTH_OBJECTS;
    const object_figures *most =
        grows && profile->memory->growing.count ? profile->memory->growing.items : NULL;
    for (size_t i = 0; most && i < PXI_MIN(most->stack.count, CALLS_NAMED); i++)
        text_append(&text, "%s %s", i ? ", by" : "; the most is made at", most->stack.items[i]);
    return text;
}

static exit_status judge_limit(budget_check *check, profile_result *profile, pxi_error *error)
{
    const char *obstacle = find_obstacle(check->limit, profile);
    double value = measured_value(check->limit, profile);
    if (!obstacle && value <= check->allowed && is_too_low(check->limit, profile))
        obstacle = "the size of some objects is not known (gpu-growth-objects needs no sizes)";
    if (obstacle)
        return cannot_check(error, "the budget's %s cannot be measured: %s",
                            budget_limit_name(check->limit), obstacle);
    check->measured = must_allocate(1, sizeof *check->measured);
    *check->measured = value;
    check->passed = value <= check->allowed;
    if (check->passed)
        return EXIT_PASSED;
    capture_fail(&profile->run, STATUS_OVER_BUDGET, explain_excess(check, profile));
    return EXIT_FAILED;
}

exit_status budget_judge(const budget *allowance, profile_result *profile, pxi_error *error)
{
    exit_status status = EXIT_PASSED;
    for (budget_limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (!budget_has(allowance, limit))
            continue;
        budget_check check = {limit, .allowed = allowance->allowed[limit]};
        exit_status verdict = judge_limit(&check, profile, error);
        status = PXI_MAX(status, verdict);
        LIST_ADD(profile->budget, check);
    }
    return allowance->limits ? status : cannot_check(error, "the budget sets no limit");
}

SCHEMA(budget_result, {"failures", LIST(budget_result, failures, result_status)},
       {"reasons", LIST(budget_result, reasons, string)},
       {"budget", LIST(budget_result, checks, budget_check)},
       {"profile", VALUE(budget_result, profile)});

exit_status budget_measure(const capture_request *request, const profile_options *options,
                           const budget *allowance, budget_result *result, pxi_error *error)
{
    measurement taken;
    exit_status status = measure_profile(&taken, request, options, 1, error);
    profile_result *profile = &taken.profile;
    if (status == EXIT_PASSED)
        status = tallies_measure(&taken, allowance, error) ? budget_judge(allowance, profile, error)
                                                           : EXIT_ERROR;
    if (status == EXIT_ERROR)
        text_set(&profile->run.error, error->message);
    budget_result borrowed = {profile->run.failures, profile->run.reasons, profile->budget, NULL};
    COPY(budget_result, result, &borrowed);
    result->profile = profile_document(profile);
    measurement_release(&taken);
    return status;
}
