#pragma once

#include "inspector/results/results.h"

// Joins the results folders of all the shards of one run. `folders` ends with NULL.
exit_status results_merge(char *const *folders, size_t count, const char *output, json_t *document,
                          pxi_error *error);
