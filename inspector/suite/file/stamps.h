// Checksums of what a run was made from. They tell whether goldens changed under a run, whether
// shards belong together, and whether a result is of the test that the suite has now.
#pragma once

#include "inspector/results/run.h"
#include "inspector/suite/file/plan.h"

// Changes when a golden in the case's folder is written or removed on this machine.
digest stamp_goldens(const plan *whole, const planned_case *chosen);
// Changes with the tests, defaults and overrides in the suite file.
digest stamp_suite(const plan *whole);
// Changes with the keys that say how this case's images are made, and not with those that say how
// they are judged, nor with other tests.
digest stamp_test(const suite *source, const test_case *chosen, const char *variant);
// Of the content of the case's file from `each`, and of its recording. Empty if it has neither.
bool stamp_assets(const suite *source, const test_case *chosen, const char *variant, digest *sum,
                  pxi_error *error);

// Sets the run's stamp, which is the same for runs that may be merged, and for a shard the parts
// that went into it. Call it once the plan is resolved, and before its cases are dealt to the
// shards.
void stamp_run(const plan *whole, bool sharded, run_results *run);
