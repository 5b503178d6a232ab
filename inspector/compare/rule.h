// The verdict options, turned into what the library takes.
#pragma once

#include "image/pixels.h"
#include "inspector/options/settings.h"
#include "inspector/support/json.h"

typedef struct rule {
    pxi_options options;
    pxi_rectangle *rectangles;
    pxi_image *mask;         // all that were given, as one
    pxi_pixels joined_masks; // its pixels, if there are several
    const settings *given;   // which outlive the rule
    json_t *description;     // the options that were given and apply, by name, as typed
} rule;

// Refuses an option that the mode does not use, unless it was inherited. Opens no file.
bool rule_check(const settings *given, pxi_error *error);
// Checks, and opens the masks. Close the rule whatever this returns.
bool rule_open(rule *self, const settings *given, pxi_error *error);
// Opens one of the two images, at the rule's layer.
pxi_image *rule_open_image(const rule *self, const char *path, pxi_error *error);
void rule_close(rule *self);

// Whether a rule's JSON gives the option as a list. A mask is a list only if there are several.
bool rule_lists_option(const settings *given, option_id id);
