// Private to this folder.
// Works out the figures of a profile from the timings of one or more runs.
#pragma once

#include "inspector/profile/result.h"
#include "inspector/profile/timings.h"

// If the profile has a group, the figures are of that group, over the frames that it ran in. False
// when no frame is left to describe.
bool summary_add(profile_result *profile, const timings *runs, size_t run_count, pxi_error *error);

// The GPU time of a frame, or of the group in it unless that is NULL.
double summary_gpu_ms(const timed_frame *frame, const char *group);
