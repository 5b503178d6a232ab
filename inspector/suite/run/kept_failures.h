// Private to this folder.
// Which failures of earlier runs a run of only some tests keeps.
#pragma once

#include "inspector/results/run.h"
#include "inspector/suite/file/plan.h"

// Drops those that are of another suite, that this run will replace, or whose goldens have changed.
void kept_failures_narrow(run_results *kept, const plan *whole);
