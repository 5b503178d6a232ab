// Private to this folder.
// Puts the differences between two calls in the order in which to read them.
#pragma once

#include "inspector/blame/history.h"

// The good run's values of the inputs that differ, as BLAME_ENV_GOOD_VALUES has them, for the
// caller to free. NULL if there is nothing to gain from trying them.
char *blame_good_values(const json_t *differences);
// Takes the list and gives a new one. `entries` describe the two calls, and `effects` is what the
// hook found by trying the good values, or NULL.
json_t *blame_rank_differences(json_t *differences, json_t *const entries[2],
                               const json_t *effects);
