// Tells the tool what the program does, so that a run without a picture can be explained.
#pragma once

#include "capture/protocol.h"

// Counts one event. `name` is NULL but for a debug group.
void activity_note(enum capture_activity kind, const char *name);
