// Private to this folder.
// Chooses the results that an approval is for.
#pragma once

#include "inspector/goldens/approval.h"
#include "inspector/results/run.h"

typedef struct candidate {
    const test_result *result;
    struct candidate *partner; // the other side of its rename, or NULL
    bool selected;
    bool is_named;         // by the request, even if there is nothing to approve
    bool is_of_old_branch; // the checkout that made it has switched branches since
    approval_entry entry;
} candidate;
typedef LIST_OF(candidate) candidate_list;

// Lists every result of the run. Of a rename, only the new name is ever selected, unless the
// request is to remove goldens. `now` is the suite's checkout, or NULL. The caller frees the items.
bool candidates_choose(candidate_list *all, const approval *request, const run_results *run,
                       const checkout *now, pxi_error *error);

// Why this kind of request cannot be carried out for the result, or NULL.
const char *approval_obstacle(const approval *request, const test_result *result);
