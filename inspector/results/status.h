// What a result can come to. One table says all that depends on it, for every writer and the
// report.
#pragma once

#include "inspector/support/support.h"

// The gravest comes first, so that a status that nobody has set is an error.
typedef enum result_status {
    STATUS_ERROR,
    STATUS_MEMORY_ERROR,
    STATUS_CRASHED,
    STATUS_TIMED_OUT,
    STATUS_API_ERROR,
    STATUS_UNSTABLE,
    STATUS_SIZE_MISMATCH,
    STATUS_DIFFERENT,
    STATUS_NEW,
    STATUS_MISSING,
    STATUS_OVER_BUDGET,
    STATUS_UNEXPECTED_PASS,
    STATUS_UNEXPECTED_SKIP,
    STATUS_NOT_RUN,
    STATUS_EXPECTED_FAILURE,
    STATUS_SKIPPED,
    STATUS_RENDERED,
    STATUS_TOLERATED,
    STATUS_IDENTICAL,
    STATUS_COUNT,
} result_status;

typedef LIST_OF(result_status) status_list;

typedef struct status_row {
    const char *name; // in JSON and on the terminal
    exit_status exit;
    const char *tag;                    // starts a result's line on the terminal
    const char *label, *tone, *meaning; // for the report, whose styles give each tone a colour
} status_row;

extern const status_row status_table[STATUS_COUNT];
extern const schema result_status_schema;

// NULL past the last status.
const char *status_name(unsigned status);

static inline bool status_passes(result_status status)
{
    return status_table[status].exit == EXIT_PASSED;
}

// Whether the status is that of an image which matches its golden.
static inline bool status_is_match(result_status status)
{
    return status == STATUS_IDENTICAL || status == STATUS_TOLERATED;
}
