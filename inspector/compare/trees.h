// `diff DIR DIR`: pairs the images of two folders by their relative paths.
#pragma once

#include "inspector/results/run.h"

typedef struct trees {
    const char *actual, *golden, *results_folder;
    const rule *rule;
    char *rerun, *exact_rerun; // shell commands that take the two operands after them
    unsigned jobs;
    pxi_paths actual_files, golden_files, left_out;
} trees;

// Fills in the three lists. Release the trees, with their commands, whatever this returns.
bool trees_list(trees *self, pxi_error *error);
void trees_compare(const trees *self, run_results *run);
void trees_release(trees *self);
