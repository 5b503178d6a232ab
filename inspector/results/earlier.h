// The failures of earlier runs, which a run of only some tests keeps so that they can still be
// reviewed and approved.
#pragma once

#include "inspector/results/stored.h"

// What awaits review in the folder, as a run that has only `earlier`. It is empty if nothing does.
run_results earlier_load(const char *folder);
// Stores such a run, in case the present one never finishes, and removes every image and log that
// it does not name.
bool earlier_store(const char *folder, const run_results *kept, pxi_error *error);
// Removes the stored run, once results.json holds the same.
void earlier_forget(const char *folder);

// Loads a folder's results, with the earlier ones moved to their end. After a run that did not
// finish, there are only the earlier ones.
bool results_load_for_review(run_results *run, const char *folder, pxi_error *error);
