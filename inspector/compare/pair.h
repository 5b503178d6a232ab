// Compares two images, and describes the outcome in the result model.
#pragma once

#include "inspector/compare/rule.h"

// Adds "passed", "status" and the measurements to `result`. False if no comparison could be made.
bool pair_compare(const pxi_image *actual, const pxi_image *golden, const rule *held_to,
                  json_t *result, pxi_error *error);

// The same for two of the many files of a suite or a tree. If their bytes are the same they may go
// undecoded, and the result then has "identical_files". `picture_path` may be NULL; `threads` 0
// means as many as help.
bool pair_compare_files(const char *actual_path, const char *golden_path, const settings *given,
                        const char *picture_path, unsigned threads, json_t *result,
                        pxi_error *error);

// [R, G, B, A]
json_t *pair_describe_pixel(const double rgba[4]);

// Prints every differing pixel as CSV.
bool pair_list_pixels(const pxi_image *actual, const pxi_image *golden, const rule *held_to,
                      FILE *stream, pxi_error *error);
