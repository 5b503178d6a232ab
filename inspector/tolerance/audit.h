// Finds out what damage to a golden its rule would let through.
#pragma once

#include "inspector/compare/rule.h"

// Adds "passed", "missed", "flags", "allowed" and "damage" to `result`; docs/tolerances.md
// describes them. `given` has the rule and any audit-allow values, and `also_allowed` (or NULL)
// more of those.
bool audit_golden(const char *path, const settings *given, const settings *also_allowed,
                  unsigned threads, json_t *result, pxi_error *error);
