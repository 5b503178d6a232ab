// Spells an assertion's options as the tool's, for the record of a failure.
#pragma once

#include "base/error.h"

#include <stdio.h>

// Prints NAME=VALUE lines for all that bears on the verdict or the report, but for the mask.
// A mode or a metric is given by its number. `layer` may be NULL.
bool pxi_print_options(FILE *stream, const pxi_options *options, const char *layer,
                       pxi_error *error);
