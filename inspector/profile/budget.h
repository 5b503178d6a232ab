// Limits on what a program's frames may cost: the suite file's `budget`, and `profile --budget`.
#pragma once

#include "inspector/capture/capture.h"

// Adds one limit to `budget`, a JSON object. The names are mean-gpu-ms, p95-gpu-ms, stalls and
// performance-warnings. The message says what is wrong with the name or the value.
bool budget_add(json_t *allowance, const char *name, const char *value, pxi_error *error);

// The same from "NAME=VALUE".
bool budget_set_from(json_t *allowance, const char *text, pxi_error *error);

// Profiles the request's program or trace in a run of its own, which reads no pixels; the
// request's folder, frames and extension are ignored. Sets in `result`:
//   "profile"  the document of `pixinspect profile`; its "failures" and "reasons" say why it
//              failed: "over-budget", or what capture_run gives
//   "budget"   [{"limit", "allowed", "measured", "passed"}]
// A limit that could not be measured gives EXIT_ERROR. Any number of threads may call this, but
// times mean little unless nothing else runs meanwhile.
exit_status budget_measure(const capture_request *request, const json_t *allowance, json_t *result,
                           pxi_error *error);

// Holds a finished profile against the limits, adding to its "budget", "failures" and "reasons".
exit_status budget_judge(const json_t *allowance, json_t *profile, pxi_error *error);
