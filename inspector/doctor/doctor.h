// Finds out whether this machine can capture, and which optional tools it has.
#pragma once

#include "inspector/capture/result.h"

typedef enum doctor_status {
    DOCTOR_OK,
    DOCTOR_MISSING, // something is not installed, so one feature is unavailable
    DOCTOR_FAILED,  // it is installed and gives wrong results, which fails `doctor`
} doctor_status;

typedef struct doctor_check {
    doctor_status status;
    char *name, *detail;
    char *package; // to install, or NULL
    // These are set only for an API that could be captured.
    char *api, *renderer, *version;
    check_set checks;
    readback_set readbacks;
} doctor_check;

typedef struct doctor_report {
    char *version;  // of the tool
    char *renderer; // the first that could be captured, or NULL
    LIST_OF(doctor_check) checks;
} doctor_report;

extern const schema doctor_report_schema;

// NULL past the last status.
const char *doctor_status_name(unsigned status);
// Overwrites the report, which the caller releases whatever this returns.
exit_status doctor_examine(const capture_options *options, doctor_report *report, pxi_error *error);
