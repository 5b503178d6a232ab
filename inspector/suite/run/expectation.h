// Private to this folder.
// `expect-fail`, and the known-wrong pictures that pin it.
#pragma once

#include "inspector/suite/run/case_state.h"

// Turns the differences that the suite file foresees into expected failures.
void case_apply_expectations(const running_case *self);
