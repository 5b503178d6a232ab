// How a program's frames are timed, and what they may cost.
#pragma once

#include "inspector/options/settings.h"

// The strings belong to the settings that these were resolved from.
typedef struct profile_options {
    const char *group; // limits the figures to this debug group; or NULL
    const char *timer; // by the name that the hook takes
    uint32_t warm_up;
    uint32_t count;         // of the frames to measure; 0 if not given
    bool shows_frame_times; // so they are worth a run of their own
    bool has_warm_up, time_calls, heap, locks;
} profile_options;

profile_options profile_options_resolve(const settings *given);

typedef enum budget_limit {
    LIMIT_MEAN_GPU_MS,
    LIMIT_P95_GPU_MS,
    LIMIT_STALLS,
    LIMIT_PERFORMANCE_WARNINGS,
    LIMIT_PEAK_GPU_MEMORY_MB,
    LIMIT_GPU_GROWTH_BYTES,
    LIMIT_GPU_GROWTH_OBJECTS,
    LIMIT_MEAN_ALLOCATIONS,
    LIMIT_MEAN_ALLOCATED_BYTES,
    LIMIT_MEAN_LOCK_MS,
    LIMIT_COUNT,
} budget_limit;

// The suite file's `budget`, or `profile --budget`. Zero sets no limit.
typedef struct budget {
    unsigned limits; // a bit for each that is set
    double allowed[LIMIT_COUNT];
} budget;

static inline bool budget_has(const budget *self, budget_limit limit)
{
    return self->limits >> limit & 1;
}

// NULL past the last limit.
const char *budget_limit_name(unsigned limit);
// The message says what is wrong with the name or the value.
bool budget_set(budget *self, const char *name, const char *value, pxi_error *error);
budget budget_resolve(const settings *given);

// For the option table.
option_check budget_check_option;
