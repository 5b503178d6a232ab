// Finds the images that have only changed their names.
#pragma once

#include "inspector/results/run.h"

// Pairs each `new` result with a `missing` one whose golden has the same pixels, and sets their
// `renamed_from` and `renamed_to`. It reads the copies that are kept in the results `folder`.
void renames_find(run_results *run, const char *folder, unsigned threads);
