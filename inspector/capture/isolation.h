// Private to this folder.
// The tool's side of --seed and --home. The program's side is capture/isolate/.
#pragma once

#include "inspector/capture/run.h"

// Makes the run's private folder, and adds to its environment. `program` is the path of the tested
// program's file.
bool isolation_prepare(capture *run, const char *program);
// Call this once the environment is complete.
void isolation_fix_stack_address(capture *run);
// The sources of variation that the options have under control.
variation_set isolation_covers(const capture_options *options);
