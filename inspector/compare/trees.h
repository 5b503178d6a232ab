#pragma once

#include "inspector/results/results.h"

// `diff DIR DIR`: pairs the images by relative path, and writes a results folder at `output`.
exit_status trees_compare(const char *actual, const char *golden, const char *output,
                          const settings *given, json_t *document, pxi_error *error);
