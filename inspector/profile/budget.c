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

bool budget_add(json_t *allowance, const char *name, const char *value, pxi_error *error)
{
    const limit *chosen = limits;
    while (chosen < limits + PXI_COUNT(limits) && strcmp(chosen->name, name) != 0)
        chosen++;
    if (chosen == limits + PXI_COUNT(limits))
        return pxi_fail(
            error, "'%s' is not mean-gpu-ms, p95-gpu-ms, stalls or performance-warnings", name);
    char *end;
    double allowed = strtod(value, &end);
    if (end == value || *end || !isfinite(allowed) || allowed < 0 ||
        (chosen->is_count && allowed != floor(allowed)))
        return pxi_fail(error, "%s needs a %s of 0 or more, not '%s'", name,
                        chosen->is_count ? "whole number" : "number of milliseconds", value);
    json_set_number(allowance, name, allowed);
    return true;
}

bool budget_set_from(json_t *allowance, const char *text, pxi_error *error)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return pxi_fail(error, "expected a limit such as mean-gpu-ms=14, not '%s'", text);
    char *name = must_format("%.*s", (int)(equals - text), text);
    bool set = budget_add(allowance, name, equals + 1, error);
    free(name);
    return set;
}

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

exit_status budget_judge(const json_t *allowance, json_t *profile, pxi_error *error)
{
    json_t *rows = json_array();
    exit_status status = EXIT_PASSED;
    for (const limit *each = limits; each < limits + PXI_COUNT(limits); each++) {
        if (!json_object_get(allowance, each->name))
            continue;
        json_t *row = json_object();
        exit_status verdict =
            judge_limit(each, json_get_number(allowance, each->name), profile, row, error);
        status = PXI_MAX(status, verdict);
        json_array_append_new(rows, row);
    }
    json_object_set_new(profile, "budget", rows);
    return json_array_size(rows) ? status : cannot_check(error, "the budget sets no limit");
}

exit_status budget_measure(const capture_request *request, const json_t *allowance, json_t *result,
                           pxi_error *error)
{
    measurement taken;
    json_t *profile = json_object();
    exit_status status = measure_profile(&taken, request, 1, profile, error);
    measurement_release(&taken);
    if (status == EXIT_PASSED)
        status = budget_judge(allowance, profile, error);
    if (status == EXIT_ERROR) {
        json_object_set_new(profile, "passed", json_false());
        json_set_text(profile, "status", "error");
        json_set_text(profile, "error", error->message);
    }
    json_t *rows = json_object_get(profile, "budget");
    json_object_set_new(result, "budget", rows ? json_incref(rows) : json_array());
    json_object_set_new(result, "profile", profile);
    return status;
}
