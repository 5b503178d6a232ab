// Ranks a program's single draws by their GPU time.
#pragma once

#include "inspector/profile/measure.h"

// Gives the profile its `limit` costliest draws. Unless the first run timed draws singly, this
// takes one more. If that fails, the profile gets a warning instead.
void draws_find(measurement *taken, size_t limit);
