// Compares a pixel's history with that in a known-good program.
#pragma once

#include "inspector/blame/history.h"

// Adds "against" and "divergence". May run either program again.
exit_status blame_against(history *actual, json_t *document, pxi_error *error);

// align.c: the calls of two frames side by side, in order. Either of a pair may be NULL.
typedef struct call_pair {
    const json_t *calls[2];
} call_pair;

// The caller frees the result.
call_pair *blame_align(const json_t *first, const json_t *second, size_t *count);

// difference.c. Neither function looks at GL's object names, which mean nothing across programs.

// Equal states give equal numbers, whether or not their contents were read.
json_int_t blame_fingerprint(const json_t *value);
// Appends {"path", "actual", "good"} for each value that differs.
void blame_list_differences(json_t *list, const char *path, const json_t *actual,
                            const json_t *good);
