// apitrace's replayer skips calls that only ask, so these stalls are counted in the file itself.
#pragma once

#include "inspector/profile/measure.h"

// Adds to the document's "stalls". They have no time, as they were not made.
bool recorded_stalls_add(const measurement *taken, json_t *document, pxi_error *error);
