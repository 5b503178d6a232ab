// The words by which results are counted, and chosen for approval: a triage, a status, a cause or
// "renamed".
#pragma once

#include "inspector/results/result.h"

bool result_check_kind(const char *kind, pxi_error *error);
// Whether it has one of the kinds, such as "different" or "structure". Causes count only if they
// explain it fully and are all among the kinds, so that nothing else is approved along with them.
bool result_is_among(const test_result *self, const string_list *kinds);
// Its kinds of cause, such as "object-missing + edges-only", or NULL. Release with free().
char *result_causes(const test_result *self);

// The one that says most about it: "renamed", else its change if that is not "changed", else its
// triage, else its status.
const char *result_label(const test_result *self);
