// The shell commands that results offer for approving their images.
#pragma once

#include "inspector/results/run.h"

// The options with which `approve` finds the run in `folder`. With `before_names`, they end in "--"
// if one of the run's names would look like an option.
string_list approve_options_of(const run_results *run, const char *folder, bool before_names);
// `pixinspect approve` with these options, for the caller to free. With a `run`, it refuses the
// images of any other run.
char *approve_command_line(const string_list *options, const run_id *run);

// Gives the run and its results the commands that approve, pin, confirm, refresh and remove them.
void offer_approval(run_results *run, const char *folder);
