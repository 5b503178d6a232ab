// Private to this folder.
// Takes one case from its recipe to its results.
#pragma once

#include "inspector/suite/run/case_state.h"

// There are no results only if the names that were asked for match none of its images.
void case_run_all(case_run *self);
// Gives it a result that says that it was not run.
void case_leave_out(case_run *self);
