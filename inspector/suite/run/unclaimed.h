// Private to this folder.
// The goldens that lie in the folder of none of a suite's cases.
#pragma once

#include "inspector/results/run.h"
#include "inspector/suite/file/plan.h"

// Adds a `missing` result for each, or for a shard an unclaimed one. The goldens of another suite
// file are only counted, as the run's shared goldens.
void unclaimed_report(const plan *whole, const run_options *options, run_results *run);
