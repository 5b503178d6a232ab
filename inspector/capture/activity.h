// What a program did that could end a frame, and what follows from it.
#pragma once

#include "capture/protocol.h"

typedef struct program_activity {
    uint32_t counts[CAPTURE_ACTIVITY_COUNT]; // each stops at CAPTURE_MOST_COUNTED
    char group[128];                         // the name of the last outermost debug group
} program_activity;

void activity_add(program_activity *self, enum capture_activity kind, const char *name);

// Whether the program drew off screen, and never where its frames are taken from.
bool activity_drew_elsewhere(const program_activity *self);
// Such as "1 swap and 40 reads". Like the next, it is the caller's to free.
char *activity_describe(const program_activity *self);
// The value of --boundary, other than `tried`, that fits best; or NULL if none would end a frame.
char *activity_fitting_boundary(const program_activity *self, const char *tried);
