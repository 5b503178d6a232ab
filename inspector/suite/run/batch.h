// Private to this folder.
// Runs the selected cases of a plan side by side, for `test` and for `render`.
#pragma once

#include "inspector/results/run.h"
#include "inspector/suite/run/case_state.h"

#include <stdatomic.h>

typedef struct batch {
    const run_options *options;
    plan whole;
    bool any_to_run; // some selected case, of any shard, is not skipped
    char *scratch;
    LIST_OF(case_run) runs; // in the plan's order
    size_t progress_steps;
    atomic_bool has_failure;
} batch;

// Gives the selected cases their recipes, and refuses an option that none of them would use. Call
// it before they are dealt to the shards.
bool batch_resolve(batch *self, pxi_error *error);
// Finds what can be wrong with a case before any has run. The scratch folder will be in `folder`,
// which is also the results folder, unless this is a render.
bool batch_prepare(batch *self, const char *folder, pxi_error *error);
// Gives the run its results, and the files that were left out as no images, with `goldens_too` also
// those among the goldens.
void batch_run(batch *self, bool goldens_too, run_results *run);
void batch_release(batch *self);
