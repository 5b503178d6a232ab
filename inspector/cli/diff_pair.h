// `diff` for two images.
#pragma once

#include "inspector/cli/command.h"

typedef struct image_pair {
    const char *actual, *golden;
    const char *heading; // if not NULL, this is printed in place of PASS or FAIL and the status
} image_pair;

exit_status diff_pair(const invocation *call, const image_pair *pair, json_t *document,
                      pxi_error *error);
