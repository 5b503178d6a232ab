// What `audit` looks for, and what `audit-allow` can waive.
#pragma once

#include "inspector/options/settings.h"

typedef enum audit_check {
    DAMAGE_BLANK,
    DAMAGE_SHIFTED,
    DAMAGE_FLIPPED,
    DAMAGE_MIRRORED,
    DAMAGE_TINTED,
    DAMAGE_DARKENED,
    DAMAGE_PATCH,
    DAMAGE_ALIASED,
    DAMAGE_BLURRED,
    DAMAGE_KINDS,
    AUDIT_BLANK_GOLDEN = DAMAGE_KINDS,
    AUDIT_LARGE_MASK,
} audit_check;

// NULL past the last check.
const char *audit_check_name(unsigned check);
// A bit for each check that is waived.
unsigned audit_waivers_resolve(const settings *given);

// For the option table.
option_check audit_check_waiver;
