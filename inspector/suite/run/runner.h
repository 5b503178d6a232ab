// Runs a suite into a results folder, for `test`, or into a folder of images, for `render`.
#pragma once

#include "inspector/results/run.h"
#include "inspector/suite/file/plan.h"

// Leaves selected the cases that `test` would run in all its shards. `names` ends with NULL.
bool suite_select(plan *whole, const run_options *options, char *const *names, pxi_error *error);
// These fill in as much of the run as they get to.
exit_status suite_run(const run_options *options, char *const *names, run_results *run,
                      pxi_error *error);
exit_status suite_render(const run_options *options, char *const *names, run_results *run,
                         pxi_error *error);
