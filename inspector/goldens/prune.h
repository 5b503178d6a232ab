#pragma once

#include "inspector/results/results.h"

// Adds "orphans": [{"file", "reason"}] and "deleted", and in the same form "kept" for what only
// this suite has no use for, to `document`. Runs no program.
bool suite_prune(const settings *given, json_t *document, pxi_error *error);
