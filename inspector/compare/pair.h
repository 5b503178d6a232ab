// Compares two images under a rule.
#pragma once

#include "inspector/options/masks.h"
#include "inspector/results/comparison.h"

// A rule with its masks open.
typedef struct comparer {
    const rule *rule;
    pxi_options options; // for the library; the caller may set the threads and the picture's path
    joined_mask mask;
} comparer;

// The rule must outlive the comparer. Close it whatever this returns.
bool comparer_open(comparer *self, const rule *rule_used, pxi_error *error);
void comparer_close(comparer *self);

// False if no comparison could be made. Also writes the maps that the rule asks for.
bool pair_compare(const comparer *self, const pxi_image *actual, const pxi_image *golden,
                  comparison *found, pxi_error *error);

// The same for two of the many files of a suite or a tree. If their bytes are the same, they may go
// undecoded. Only a comparison that draws a `picture` has causes and a triage. The caller releases
// and frees what this returns, which is NULL if no comparison could be made.
comparison *pair_compare_files(const rule *rule_used, const char *actual, const char *golden,
                               const char *picture, unsigned threads, pxi_error *error);
