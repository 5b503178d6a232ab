// Finds the other suite files that keep goldens in this suite's folder of goldens, so that theirs
// are neither called missing nor deleted.
#pragma once

#include "inspector/suite/file/plan.h"

typedef struct sharing {
    pxi_paths suites;   // as paths from the current directory
    const char **users; // for each of the store's goldens, another suite that uses it, or NULL
} sharing;

// For each golden in the plan's store, whether its suite uses it. The caller frees it.
typedef bool *golden_use(const plan *whole);

// Fails if a suite that may share the goldens cannot be read, since any golden may then be its own.
// Release the sharing whatever this returns.
bool sharing_find(sharing *self, const plan *whole, golden_use *uses, pxi_error *error);
void sharing_release(sharing *self);
