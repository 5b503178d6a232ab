// The verdict options, turned into what the library takes.
#pragma once

#include "inspector/options/settings.h"
#include "inspector/support/json.h"

typedef struct rule {
    pxi_options options;
    pxi_rectangle *rectangles;
    pxi_image *mask;
    const settings *given; // which outlive the rule
    json_t *description;   // the options that were given and apply, by name, as typed
} rule;

// Refuses an option that the mode does not use, unless it was inherited. Opens no file.
bool rule_check(const settings *given, pxi_error *error);
// Checks, and opens the mask. Close the rule whatever this returns.
bool rule_open(rule *self, const settings *given, pxi_error *error);
// Opens one of the two images, at the rule's layer.
pxi_image *rule_open_image(const rule *self, const char *path, pxi_error *error);
void rule_close(rule *self);
