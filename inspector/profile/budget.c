#include "inspector/profile/budget.h"

#include "base/size.h"
#include "inspector/profile/measure.h"
#include "inspector/profile/summary.h"
#include "inspector/support/memory.h"
#include "inspector/support/words.h"

#include <math.h>

// A few frames at the end may go untimed when a program leaves by itself.
#define LEAST_TIMED_SHARE 0.9

typedef struct limit {
    const char *name;
    const char *key;    // in the profile: a figure of "gpu_ms", or a list with counts
    const char *phrase; // with the measured value in front
    // Why the profile does not have it, or NULL.
    const char *(*obstacle)(const json_t *profile);
    bool is_count;
} limit;

static const char *gpu_obstacle(const json_t *profile)
{
    if (json_get_number(profile, "timed_frames") <
        LEAST_TIMED_SHARE * json_get_number(profile, "frames"))
        return "too many frames have no GPU time";
    return strcmp(json_get_text(profile, "timer"), profile_timer_name(PROFILE_TIMER_OFF)) == 0
               ? "no GPU work was seen"
               : profile_timer_fault(profile);
}

static const char *stalls_obstacle(const json_t *profile)
{
    return profile_is_vulkan(profile) ? "stalls are found in GL programs only" : NULL;
}

static const char *warnings_obstacle(const json_t *profile)
{
    size_t i;
    const json_t *check;
    json_array_foreach (json_object_get(profile, "checks"), i, check)
        if (words_contain("gl-debug-output vulkan-validation", json_string_value(check)))
            return NULL;
    return "the driver's messages were not heard (no debug output, or --no-api-checks)";
}

static const limit limits[] = {
    {"mean-gpu-ms", "mean", "ms of GPU time in the mean frame", gpu_obstacle, false},
    {"p95-gpu-ms", "p95", "ms of GPU time at the 95th percentile", gpu_obstacle, false},
    {"stalls", "stalls", "stalls", stalls_obstacle, true},
    {"performance-warnings", "performance_warnings", "performance warnings", warnings_obstacle,
     true},
};

static double measured_value(const limit *chosen, const json_t *profile)
{
    if (!chosen->is_count)
        return json_get_number(json_object_get(profile, "gpu_ms"), chosen->key);
    size_t i;
    const json_t *entry;
    double count = 0;
    json_array_foreach (json_object_get(profile, chosen->key), i, entry)
        count += json_get_number(entry, "count");
    return count;
}

static exit_status judge_limit(const limit *chosen, double allowed, json_t *profile, json_t *row,
                               pxi_error *error)
{
    const char *obstacle = json_get_number(profile, "frames") > 0 ? chosen->obstacle(profile)
                                                                  : "no frame was measured";
    double measured = measured_value(chosen, profile);
    json_set_text(row, "limit", chosen->name);
    json_set_number(row, "allowed", allowed);
    json_object_set_new(row, "measured", obstacle ? json_null() : json_measure(measured));
    json_object_set_new(row, "passed", json_boolean(!obstacle && measured <= allowed));
    if (obstacle)
        return cannot_check(error, "the budget's %s cannot be measured: %s", chosen->name,
                            obstacle);
    if (measured <= allowed)
        return EXIT_PASSED;
    profile_fail(profile, "over-budget",
                 must_format("%.*f %s, where %s allows %g", chosen->is_count ? 0 : 3, measured,
                             chosen->phrase, chosen->name, allowed));
    return EXIT_FAILED;
}

exit_status budget_judge(const budget *allowance, json_t *profile, pxi_error *error)
{
    json_t *rows = json_array();
    exit_status status = EXIT_PASSED;
    for (const limit *each = limits; each < limits + PXI_COUNT(limits); each++) {
        if (!(allowance->limits >> (each - limits) & 1))
            continue;
        json_t *row = json_object();
        exit_status verdict =
            judge_limit(each, allowance->allowed[each - limits], profile, row, error);
        status = PXI_MAX(status, verdict);
        json_array_append_new(rows, row);
    }
    json_object_set_new(profile, "budget", rows);
    return json_array_size(rows) ? status : cannot_check(error, "the budget sets no limit");
}

SCHEMA(budget_result, {"failures", LIST(budget_result, failures, result_status)},
       {"reasons", LIST(budget_result, reasons, string)},
       {"budget", LIST(budget_result, checks, budget_check)},
       {"profile", VALUE(budget_result, profile)});

exit_status budget_measure(const capture_request *request, const profile_options *options,
                           const budget *allowance, budget_result *result, pxi_error *error)
{
    measurement taken;
    json_t *profile = json_object();
    exit_status status = measure_profile(&taken, request, options, 1, profile, error);
    measurement_release(&taken);
    if (status == EXIT_PASSED)
        status = budget_judge(allowance, profile, error);
    if (status == EXIT_ERROR) {
        json_object_set_new(profile, "passed", json_false());
        json_set_text(profile, "status", "error");
        json_set_text(profile, "error", error->message);
    }
    *result = (budget_result){.profile = profile};
    json_t *copy = json_deep_copy(profile);
    (void)schema_read(&budget_result_schema, result, copy, &(pxi_error){""});
    json_decref(copy);
    return status;
}
