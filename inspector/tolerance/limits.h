// Private to this folder.
// Chooses a rule's limits.
#pragma once

#include "inspector/tolerance/renderings.h"

// Adds the limits of the rule's mode to the rule, and to the list of them.
bool limits_choose(calibration *self, const renderings *all, pxi_error *error);
