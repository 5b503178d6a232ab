// The rule that decides whether a pair of images passes: the options of verdict*.def, resolved.
#pragma once

#include "diff/metrics/findings.h"
#include "inspector/options/settings.h"

typedef struct rule {
    pxi_options limits; // as the library takes them, but for the ignored rectangles and the mask
    LIST_OF(pxi_rectangle) ignored;
    string_list masks;       // their files
    char *layer;             // of EXR files; NULL for their plain colours
    char *maps[PXI_METRICS]; // where to write each metric's picture, if anywhere
    named_texts stated;      // the options that were given and apply, as typed; the rule's JSON
} rule;

extern const schema rule_schema, pxi_mode_schema;

// Refuses a mode that lacks its limit, and an option that the mode does not use, unless that was
// inherited. `culprit`, which may be NULL, gets that option. Release the rule whatever this
// returns.
bool rule_resolve(rule *self, const settings *given, option_id *culprit, pxi_error *error);
// The same for options by their names. One that the mode does not use counts as not given.
bool rule_of_texts(rule *self, const named_texts *options, pxi_error *error);
// A rule that leaves out the same pixels as `from`, and forgives no difference in the others.
rule rule_without_tolerances(const rule *from);

// An option's value as it was typed, or NULL if the rule has none.
const char *rule_stated(const rule *self, option_id id);
// The same as JSON, for an option that the rule has.
json_t *rule_write_stated(const rule *self, const char *name);
// Whether `path` leads to the file of one of the masks.
bool rule_has_mask(const rule *self, const char *path);
// The option that names the file for a metric's picture.
option_id rule_map_option(pxi_metric metric);

// NULL past the last mode.
const char *mode_name(unsigned mode);
// The names of a set of modes, between spaces.
short_text names_of_modes(unsigned modes);

// For the option table.
option_check rule_check_mode, rule_check_metrics;
