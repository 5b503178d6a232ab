// Private to this folder.
// Compares the states of two calls, without GL's object names, which vary between programs.
#pragma once

#include "inspector/support/support.h"

// Equal states give equal numbers, whether or not their contents were read.
json_int_t blame_fingerprint(const json_t *value);
// Appends {"path", "actual", "good"} for each value that differs.
void blame_list_differences(json_t *list, const char *path, const json_t *actual,
                            const json_t *good);
