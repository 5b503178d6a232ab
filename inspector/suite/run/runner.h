// Runs a whole suite into a results folder, for `pixinspect test`.
#pragma once

#include "inspector/results/run.h"

// `names` ends with NULL. Fills in as much of the run as it gets to.
exit_status suite_run(const run_options *options, char *const *names, run_results *run,
                      pxi_error *error);
