// Works out the tightest rule that accepts several good renderings.
#pragma once

#include "diff/scan.h"
#include "inspector/compare/rule.h"

typedef struct calibration {
    const char **paths; // the golden's first, if there is one
    pxi_image **images;
    size_t count;
    bool has_golden;
    settings rule;   // starts as what was given, and gains what is worked out
    double headroom; // as a factor
    pxi_pixels mask; // GREY8; white where the renderings are unstable or the user left pixels out
    uint64_t unstable_pixels, unstable_regions;
} calibration;

// Each rendering against the golden, or against every other one. Deltas are the same both ways
// round, but not every verdict is. Start with {0}.
typedef struct pairing {
    size_t actual, golden, next;
} pairing;
bool calibration_next_pair(const calibration *self, bool both_ways, pairing *pair);

// The rule as it stands. Close it whatever this returns.
bool calibration_open_rule(const calibration *self, rule *opened, pxi_error *error);

// Fills in the mask. `regions` gains a {"x", "y", "width", "height", "pixels"} for each unstable
// one, or for the largest if there are very many.
bool calibration_find_unstable(calibration *self, json_t *regions, pxi_error *error);

// Adds the mode's limits to the rule, and to `limits` a {"key", "needed", "allowed"} for each.
bool calibration_choose_limits(calibration *self, json_t *limits, pxi_error *error);

// The command's JSON document, as lines for the suite file.
void calibration_print(FILE *stream, const json_t *document);
