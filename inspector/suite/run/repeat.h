// Private to this folder.
// Finds images that change between runs, for `test --repeat`.
#pragma once

#include "inspector/suite/run/case_state.h"

// Runs the program again, as often as was asked, and fails the images that change.
void case_repeat(running_case *self);
