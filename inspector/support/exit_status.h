// The three exit statuses that every command has.
#pragma once

#include "base/error.h"

// In rising order of precedence: the status of several checks is the largest.
typedef enum exit_status {
    EXIT_PASSED = 0,
    EXIT_FAILED = 1,
    EXIT_ERROR = 2, // the check could not be made
} exit_status;

// Sets the error, as pxi_fail() does, and gives EXIT_ERROR.
#define cannot_check(...) (pxi_error_set(__VA_ARGS__), EXIT_ERROR)
