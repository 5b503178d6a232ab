// Finds which results are the frames of one animation. docs/review.md gives the rule.
#pragma once

#include "inspector/results/run.h"

// Sets or clears each result's `frame`.
void animations_mark(const result_pointers *results);
// The same for a run's results together with its earlier ones.
void animations_mark_run(run_results *run);

// Of marked results, the frames that passed and lie near one that needs review. They show how the
// fault comes and goes, so their pictures are kept too. A long animation gives only its first ones.
result_pointers animations_near_failures(const result_pointers *results);
