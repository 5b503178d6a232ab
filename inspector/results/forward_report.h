// What --fast-forward left out of a run. docs/fast-forward.md describes its JSON.
#pragma once

#include "inspector/support/support.h"

typedef struct forward_report {
    uint64_t dropped_calls;
    uint32_t frames; // in which any were dropped
    uint32_t reruns;
    string_list skipped_checks;
    char *reason; // why some or all of the drawing was kept, or NULL
} forward_report;

extern const schema forward_report_schema;
