// Which of a suite's cases, and which of their images, were asked for.
#pragma once

#include "inspector/suite/file/plan.h"

// Leaves selected only the cases of `names`, which ends with NULL; none selects all.
bool plan_select(plan *self, char *const *names, pxi_error *error);
// Leaves selected only this shard's cases. They are dealt in turn, so shards are of one size.
void plan_select_shard(plan *self, shard part);
bool case_wants(const planned_case *chosen, const char *result_name);
