#pragma once

#include "diff/modes.h"

// Whether driver mode's analysis runs in the comparison's own pass, for the sake of the label.
// Otherwise it takes a second pass, which only a failure pays for.
bool pxi_triages_in_one_pass(const pxi_options *options);
