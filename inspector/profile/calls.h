// Private to this folder.
// Adds up the GL calls of many frames, and the stalls among them.
#pragma once

#include "inspector/profile/result.h"
#include "inspector/profile/timings.h"

void calls_add_frame(profile_result *profile, const timings *run, const timed_frame *frame);
// Call once the profile has its number of frames.
void calls_finish(profile_result *profile);

// Returns the call's entry. `caller` may be NULL.
stall *stalls_add(stall_list *stalls, const char *call, double count, const char *group,
                  const char *caller);
void stalls_finish(stall_list *stalls, double frames);
