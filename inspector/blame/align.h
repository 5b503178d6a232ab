// Private to this folder.
// Pairs the calls of two frames so that they are as alike as can be, as diff does with lines.
#pragma once

#include "inspector/support/support.h"

// Either call may be NULL.
typedef struct call_pair {
    const json_t *calls[2];
} call_pair;

// The pairs in order. The caller frees them.
call_pair *blame_align(const json_t *first, const json_t *second, size_t *count);
