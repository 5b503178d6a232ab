// Private to this folder.
// The images that are being calibrated.
#pragma once

#include "inspector/tolerance/calibrate.h"

// Several renderings of one picture.
typedef struct rendering_set {
    char *name;        // its path below each folder; NULL if files were given
    string_list paths; // the golden first, if there is one
    image_size size;
} rendering_set;

typedef struct renderings {
    LIST_OF(rendering_set) sets;
    string_list unpaired; // the images that have no counterpart in another folder
    const char *layer;
    bool has_golden, are_folders;
} renderings;

// Release them whatever this returns.
bool renderings_list(renderings *self, const calibration_request *request, const rule *rule_used,
                     pxi_error *error);
void renderings_release(renderings *self);

typedef struct pairing {
    const rendering_set *set;
    const pxi_image *actual, *golden;
} pairing;

// Visits each rendering against its golden, or against every other one of its set, until a visit
// fails. Deltas are the same both ways round, but not every verdict is.
bool renderings_visit(const renderings *self, bool both_ways,
                      bool (*visit)(void *context, const pairing *pair, pxi_error *error),
                      void *context, pxi_error *error);
