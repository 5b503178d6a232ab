// What the commands that write or read a results folder share.
#pragma once

#include "inspector/cli/command.h"
#include "inspector/goldens/approval.h"
#include "inspector/results/run.h"

// Shows as much of the run as there is, and releases it.
void present_run(const invocation *call, run_results *run, const char *folder, json_t *document);

// Fills in what `approve` and `review` have in common. Returns the request's folder of goldens, for
// the caller to free; or NULL if the results are not of the suite. First brings the results of a
// folder of unit tests' failures up to date.
char *approval_from(approval *request, const settings *given, pxi_error *error);
