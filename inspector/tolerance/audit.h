// Finds out what damage to a golden its rule would let through. docs/tolerances.md describes the
// JSON.
#pragma once

#include "inspector/options/audit_options.h"
#include "inspector/options/rule.h"

typedef enum damage_outcome {
    DAMAGE_WAS_MISSED,
    DAMAGE_WAS_CAUGHT,
    DAMAGE_HAD_NO_EFFECT,
} damage_outcome;

typedef struct damage_trial {
    audit_check kind;
    damage_outcome outcome;
    char *text; // what was done to the golden
    uint64_t differing_pixels;
    double max_delta;
} damage_trial;

typedef LIST_OF(audit_check) audit_check_list;

typedef struct audit_findings {
    rule rule;
    double background_share, masked_share;
    LIST_OF(damage_trial) trials;
    audit_check_list missed; // the damage that would pass
    audit_check_list flags;  // what else makes the golden a weak test
    audit_check_list waived; // of either kind, and in neither of those lists
    bool passed;
} audit_findings;

extern const schema audit_findings_schema;

// `waivers` has a bit for each audit_check. NULL if the audit could not be made.
audit_findings *audit_golden(const char *path, const rule *rule_used, unsigned waivers,
                             unsigned threads, pxi_error *error);
