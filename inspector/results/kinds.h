// The words by which results are counted, and chosen for approval: a triage, a status, a cause or
// "renamed".
#pragma once

#include "inspector/results/result.h"

bool result_check_kind(const char *kind, pxi_error *error);
// A result is of several kinds, such as "different", "structure" and "shifted". Of its causes,
// only the likeliest counts.
bool result_is_of_kind(const test_result *self, const char *kind);

// The one that says most about it: "renamed", else its change if that is not "changed", else its
// triage, else its status.
const char *result_label(const test_result *self);
