#pragma once

#include "inspector/suite/results.h"

// Adds "orphans": [{"file", "reason"}] and "deleted" to `document`. Runs no program.
bool suite_prune(const settings *given, json_t *document, pxi_error *error);
