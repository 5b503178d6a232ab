// Private to this folder.
// Boils the failures of a run down to rows.
#pragma once

#include "inspector/results/run.h"

// One result, a rename, or the bad frames of one animation.
typedef struct row {
    const test_result *first; // of an animation, its first bad frame; of a rename, the new name
    const test_result *worst;
    size_t count;       // of the results in it, which is 1 for a rename
    size_t frame_count; // of the whole animation, good frames too
} row;
typedef LIST_OF(row) row_list;

// Whether a run's reports list the result as a failure, or as a change.
bool result_is_listed(const test_result *result);

// In the order of the results. Unless `folds`, each frame has its own row. Free the items.
row_list rows_of(const run_results *run, bool folds);
// The gravest status comes first, then structure before noise, and then the largest RMSE.
void rows_sort_worst_first(row_list *rows);

// For an animation's row, how many of its frames are bad and which is the worst; else NULL. The
// caller frees it.
char *row_frames(const row *self);
