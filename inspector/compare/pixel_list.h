// The list of differing pixels, for `diff --list`.
#pragma once

#include "inspector/support/support.h"

// Prints every differing pixel as CSV.
bool pixel_list_print(FILE *stream, const pxi_image *actual, const pxi_image *golden,
                      const pxi_options *options, pxi_error *error);
