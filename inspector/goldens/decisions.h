// Works out, from the golden files alone, which results of a run have been dealt with since. So it
// does not matter who changed a golden, and restoring the golden undoes the decision.
#pragma once

#include "inspector/goldens/approval.h"
#include "inspector/results/run.h"

typedef enum decision {
    DECISION_NONE,
    DECISION_APPROVED, // a golden that its test would be compared with has the image's pixels
    DECISION_PINNED,   // its known-wrong picture has them
    DECISION_REMOVED,  // it is missing, and its golden is gone too
} decision;

typedef struct watched_result {
    decision decided;
    digest files; // of the names and times of the goldens that this was worked out from
} watched_result;

// One item for each result of one run. Zero is empty, and free(items) releases it.
typedef LIST_OF(watched_result) decision_list;

// NULL past the last decision.
const char *decision_name(unsigned decided);

// Reads only the goldens whose files have changed since the last call. `request` gives the two
// folders. Where a file cannot be read, nothing counts as decided.
void decisions_update(decision_list *self, const run_results *run, const approval *request);
