// Private to this folder.
// The faults that an audit inflicts on a golden.
#pragma once

#include "inspector/options/audit_options.h"
#include "inspector/tolerance/specimen.h"

typedef struct damage {
    const char *description;
    // `to` starts as a copy of the specimen.
    void (*inflict)(const specimen *from, pxi_pixels *to);
} damage;

extern const damage damages[DAMAGE_KINDS];
