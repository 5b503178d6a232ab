// Tells whether an amount grows over the measured frames, or only goes up and down.
#pragma once

#include <stdint.h>

// Zero is an amount that has not changed. Only its values at the ends of frames count.
typedef struct trend {
    double value, pending; // since the start, and within `frame`
    double highest, lowest, deepest_fall, steepest_climb;
    uint32_t frame, rises, falls;
} trend;

// Frames must come in order.
void trend_add(trend *self, uint32_t frame, double change);
// Call after the last change.
void trend_settle(trend *self);

// How far it has risen beyond its deepest fall, or 0. What is freed in batches so has no growth.
double trend_growth(const trend *self);
// The same if it rose in more than one frame. If it fell so, the opposite, which is negative.
double trend_drift(const trend *self);
