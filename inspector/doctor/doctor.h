// The checks that `doctor` makes. Each adds rows to a JSON array.
#pragma once

#include "inspector/options/settings.h"
#include "inspector/support/json.h"

typedef enum doctor_status {
    DOCTOR_OK,
    DOCTOR_MISSING, // something is not installed, so one feature is unavailable
    DOCTOR_FAILED,  // it is installed and gives wrong results, which fails `doctor`
} doctor_status;

// Adds {"name", "status", "detail"}, and "package" unless all is well or that is NULL. Gives the
// row, which the array owns. A row with a "renderer" that is OK counts as a way to capture.
json_t *doctor_add(json_t *checks, const char *name, doctor_status status, const char *detail,
                   const char *package);

// Captures the probe through "egl" or "glx".
void doctor_check_gl(json_t *checks, const settings *options, const char *window_system);
void doctor_check_vulkan(json_t *checks, const settings *options);
void doctor_check_tools(json_t *checks);
