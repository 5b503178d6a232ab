// Private to this folder.
// The images that are being calibrated.
#pragma once

#include "inspector/tolerance/calibrate.h"

typedef struct renderings {
    LIST_OF(pxi_image *) images; // the golden first, if there is one
    bool has_golden;
} renderings;

// Close them whatever this returns.
bool renderings_open(renderings *self, const calibration_request *request, const rule *rule_used,
                     pxi_error *error);
void renderings_close(renderings *self);

// Start with {0}.
typedef struct pairing {
    const pxi_image *actual, *golden;
    size_t next;
} pairing;

// Steps through each rendering against the golden, or against every other one. Deltas are the same
// both ways round, but not every verdict is.
bool renderings_next_pair(const renderings *self, bool both_ways, pairing *pair);
