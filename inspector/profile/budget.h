// Checks what a program's frames cost against the suite file's `budget`, or `profile --budget`.
#pragma once

#include "inspector/capture/capture.h"

typedef struct budget_result {
    status_list failures; // over budget, or what a capture_result can have
    string_list reasons;  // a sentence for each failure
    budget_check_list checks;
    json_t *profile; // the document of `pixinspect profile`
} budget_result;

extern const schema budget_result_schema;

// Profiles the request's program or recording in a run of its own, which reads no pixels; the
// request's folder, frames and extension are ignored. A limit that could not be measured gives
// EXIT_ERROR. Overwrites `result`, which the caller releases whatever this returns. Any number of
// threads may call this, but times mean little unless nothing else runs meanwhile.
exit_status budget_measure(const capture_request *request, const profile_options *options,
                           const budget *allowance, budget_result *result, pxi_error *error);

// Checks a finished profile against the limits, and adds the checks and failures to it.
struct profile_result;
exit_status budget_judge(const budget *allowance, struct profile_result *profile, pxi_error *error);
