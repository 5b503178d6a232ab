#include "inspector/options/profile_options.h"

profile_options profile_options_resolve(const settings *given)
{
    return (profile_options){
        .group = settings_text(given, OPTION_PROFILE_GROUP),
        .timer = settings_text(given, OPTION_PROFILE_TIMER),
        .warm_up = (uint32_t)settings_number(given, OPTION_PROFILE_WARMUP),
        .count = (uint32_t)settings_number(given, OPTION_PROFILE_COUNT),
        .has_warm_up = settings_has(given, OPTION_PROFILE_WARMUP),
        .time_calls = settings_flag(given, OPTION_PROFILE_TIME_CALLS),
        .heap = settings_flag(given, OPTION_PROFILE_HEAP),
        .locks = settings_flag(given, OPTION_PROFILE_LOCKS),
    };
}

const char *budget_limit_name(unsigned limit)
{
    return NAME_AT(limit, "mean-gpu-ms", "p95-gpu-ms", "stalls", "performance-warnings",
                   "peak-gpu-memory-mb", "gpu-growth-bytes", "gpu-growth-objects",
                   "mean-allocations", "mean-allocated-bytes", "mean-lock-ms");
}

static bool refuse_name(const char *name, pxi_error *error)
{
    char *names = NULL;
    for (unsigned limit = 0; limit < LIMIT_COUNT; limit++)
        text_append(&names, "%s%s",
                    limit == 0                ? ""
                    : limit + 1 < LIMIT_COUNT ? ", "
                                              : " or ",
                    budget_limit_name(limit));
    pxi_error_set(error, "'%s' is not %s", name, names);
    free(names);
    return false;
}

bool budget_set(budget *self, const char *name, const char *value, pxi_error *error)
{
    unsigned limit;
    if (!name_find(budget_limit_name, name, &limit))
        return refuse_name(name, error);
    char *end;
    double allowed = strtod(value, &end);
    bool is_count = limit == LIMIT_STALLS || limit == LIMIT_PERFORMANCE_WARNINGS;
    if (end == value || *end || !isfinite(allowed) || allowed < 0 ||
        (is_count && allowed != floor(allowed)))
        return pxi_fail(error, "%s needs a %s of 0 or more, not '%s'", name,
                        is_count              ? "whole number"
                        : strstr(name, "-ms") ? "number of milliseconds"
                                              : "number",
                        value);
    self->limits |= 1u << limit;
    self->allowed[limit] = allowed;
    return true;
}

// `text` is NAME=VALUE.
static bool set_from_option(budget *self, const char *text, pxi_error *error)
{
    const char *equals = strchr(text, '=');
    if (!equals)
        return pxi_fail(error, "expected a limit such as mean-gpu-ms=14, not '%s'", text);
    char *name = must_format("%.*s", (int)(equals - text), text);
    bool set = budget_set(self, name, equals + 1, error);
    free(name);
    return set;
}

bool budget_check_option(const char *value, pxi_error *error)
{
    return set_from_option(&(budget){0}, value, error);
}

budget budget_resolve(const settings *given)
{
    budget chosen = {0};
    FOR_EACH_VALUE (limit, given, OPTION_PROFILE_BUDGET)
        set_from_option(&chosen, limit->text, NULL);
    return chosen;
}
