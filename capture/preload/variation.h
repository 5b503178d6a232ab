// Tells the tool which sources of variation the program uses, so that an unstable test can say
// what to set.
#pragma once

#include "capture/protocol.h"

// Does nothing unless the call that returns to `caller` is the program's. A process tells of each
// source once, and after that this costs nothing.
void variation_note(enum capture_variation source, const void *caller);
