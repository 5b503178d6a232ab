// Finds the overrides that name no file or no image. Their rules would silently not apply.
#pragma once

#include "inspector/results/run.h"
#include "inspector/suite/file/plan.h"

// Fails for an override whose `file`, `stem` or `result` matches no case.
bool overrides_check_cases(const plan *whole, pxi_error *error);
// Call this once the selected cases have their `image_names`. Adds an error to the run for each
// override whose image was not among them, or to its unused overrides if another shard may have it.
void overrides_check_images(const plan *whole, run_results *run);
