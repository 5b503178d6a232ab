// Private to this folder.
// `test --repeat`
#pragma once

#include "inspector/suite/run/case_state.h"

// Runs the program again, as often as was asked, and fails the images that change.
void case_repeat(running_case *self);
