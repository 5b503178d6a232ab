// Makes results of the failures that unit tests have recorded.
#pragma once

#include "inspector/results/run.h"

// The folder that the results' names start from. No result leads to a golden outside it.
typedef struct assertion_tree {
    const char *path;
    bool was_named; // with --goldens
} assertion_tree;

// Repeats each comparison on the record's own copies, so the results show what the test saw.
// Fails unless the folder has a record that is of use here.
bool assertions_compare(const char *failures, assertion_tree tree, run_results *run,
                        pxi_error *error);
