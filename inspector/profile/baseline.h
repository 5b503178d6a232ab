// `profile --baseline`: compares a profile with what an earlier `profile --json` printed.
#pragma once

#include "inspector/profile/result.h"

typedef struct baseline {
    profile_result profile; // has only the renderer, the group, and the times' and passes' medians
    char *timer;
    bool is_single_run;
} baseline;

// `old` starts as zero; release it whatever this returns.
bool baseline_load(baseline *old, const char *path, pxi_error *error);
void baseline_compare(profile_result *profile, const baseline *old);
void baseline_release(baseline *old);
