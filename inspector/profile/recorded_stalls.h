// Private to this folder.
// Counts stalls in a recording's file, because apitrace's replayer skips calls that only query.
#pragma once

#include "inspector/profile/measure.h"

// Adds to the profile's stalls. The new ones have no time, as their calls were not made.
bool recorded_stalls_add(measurement *taken, pxi_error *error);
