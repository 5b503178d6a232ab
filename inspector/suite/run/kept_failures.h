// Private to this folder.
// The failures of earlier runs: which of them a run of only some tests keeps, and which cases
// `test --failed` runs.
#pragma once

#include "inspector/results/run.h"
#include "inspector/suite/file/plan.h"

// Drops those that are of another suite or folder of goldens, that this run will replace, or whose
// goldens have changed. With `sees_orphans`, the run replaces the results of orphans too.
void kept_failures_narrow(run_results *kept, const plan *whole, bool sees_orphans);
// Of the selected cases, leaves those that did not pass in the results `folder`. If there are none,
// all stay, since a run of nothing would pass.
bool kept_failures_select(plan *whole, const char *folder, pxi_error *error);
