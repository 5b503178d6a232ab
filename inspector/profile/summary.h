// The figures of a profile, from the timings of one or more runs. docs/profile.md lists the keys.
#pragma once

#include "inspector/profile/timings.h"

// With a group, the figures are of that group, over the frames that it ran in. False when no
// frame is left to describe.
bool summary_add(json_t *document, const timings *runs, size_t run_count, const char *group,
                 pxi_error *error);

void profile_warn(json_t *document, const char *format, ...) PXI_PRINTF(2);
// Adds a failure and its reason, which it frees, and makes the document say that it failed.
void profile_fail(json_t *document, const char *failure, char *reason);
