// Whether something passed, and why not. A verdict starts as an error, and passes only once it has
// been given a passing status and has no failure.
#pragma once

#include "inspector/results/status.h"

#define STATUS_BIT(status) (1u << (status))
// The failures of an image that was compared with its golden.
#define DIFFERENCES (STATUS_BIT(STATUS_DIFFERENT) | STATUS_BIT(STATUS_SIZE_MISMATCH))
// The failures after which a program's images cannot be trusted to be all there.
#define CUT_SHORT \
    (STATUS_BIT(STATUS_CRASHED) | STATUS_BIT(STATUS_TIMED_OUT) | STATUS_BIT(STATUS_ERROR))

typedef struct verdict {
    unsigned failures;           // STATUS_BIT() of each
    result_status unless_failed; // its status while it has no failure
    char *reason;                // why it crashed, was skipped or is expected to fail
    char *error;                 // why nothing could be checked
    string_list warnings;
} verdict;

extern const schema verdict_schema;

// The gravest failure, or else the passing status.
result_status verdict_status(const verdict *self);

static inline bool verdict_passes(const verdict *self)
{
    return status_passes(verdict_status(self));
}

static inline bool verdict_has(const verdict *self, result_status failure)
{
    return self->failures & STATUS_BIT(failure);
}

// Records a failure, or the way in which it passes.
void verdict_add(verdict *self, result_status status);
// Records that the check could not be made. The first message is kept.
void verdict_add_error(verdict *self, const char *message);
// Joins the text to any reason that it has, unless that says it already.
void verdict_add_reason(verdict *self, const char *format, ...) PXI_PRINTF(2);
// Takes on another verdict's warnings and error, and those of its failures that are not in
// `except`. The reason comes along only with a failure.
void verdict_adopt(verdict *self, const verdict *other, unsigned except);

// Whether the "passed", "status" and "failures" of a stored result are known and agree.
bool verdict_is_sound(const json_t *stored);
