// Private to this folder.
// Further runs of a GL or Vulkan case, after its images have been judged.
#pragma once

#include "inspector/suite/run/case_state.h"

// Times the program against its budget, and adds that to the outcome of its first run.
void case_measure_budget(running_case *self);
// Finds the calls behind the worst pixel of an image that differs.
void case_explain(const running_case *self, case_image *image);
