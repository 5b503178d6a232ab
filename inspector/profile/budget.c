#include "inspector/profile/budget.h"

#include "inspector/profile/measure.h"

// A few frames at the end may go untimed when a program leaves by itself.
#define LEAST_TIMED_SHARE 0.9

// Returns the reason why this limit cannot be checked against the profile, or NULL if it can.
static const char *find_obstacle(budget_limit limit, const profile_result *profile)
{
    if (profile->frames == 0)
        return "no frame was measured";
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
    return values[limit];
}

static exit_status judge_limit(budget_check *check, profile_result *profile, pxi_error *error)
{
    static const char *const units[LIMIT_COUNT] = {"ms of GPU time in the mean frame",
                                                   "ms of GPU time at the 95th percentile",
                                                   "stalls", "performance warnings"};
    const char *name = budget_limit_name(check->limit),
               *obstacle = find_obstacle(check->limit, profile);
    if (obstacle)
        return cannot_check(error, "the budget's %s cannot be measured: %s", name, obstacle);
    check->measured = must_allocate(1, sizeof *check->measured);
    *check->measured = measured_value(check->limit, profile);
    check->passed = *check->measured <= check->allowed;
    if (check->passed)
        return EXIT_PASSED;
    capture_fail(&profile->run, STATUS_OVER_BUDGET,
                 must_format("%.*f %s, where %s allows %g", check->limit >= LIMIT_STALLS ? 0 : 3,
                             *check->measured, units[check->limit], name, check->allowed));
    return EXIT_FAILED;
}

exit_status budget_judge(const budget *allowance, profile_result *profile, pxi_error *error)
{
    exit_status status = EXIT_PASSED;
    for (budget_limit limit = 0; limit < LIMIT_COUNT; limit++) {
        if (!(allowance->limits >> limit & 1))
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
        status = budget_judge(allowance, profile, error);
    if (status == EXIT_ERROR)
        text_set(&profile->run.error, error->message);
    budget_result borrowed = {profile->run.failures, profile->run.reasons, profile->budget, NULL};
    COPY(budget_result, result, &borrowed);
    result->profile = profile_document(profile);
    measurement_release(&taken);
    return status;
}
