// The failures of earlier runs, which a run of some tests keeps so that they can still be reviewed
// and approved. They are a document's "earlier", never its "results", and decide no exit status.
#pragma once

#include "inspector/results/results.h"

// What awaits review in the folder, as a document with "earlier" and no "results". NULL if nothing.
json_t *earlier_load(const char *folder);
// Stores such a document, for the case that this run never finishes, and removes every image and
// log that it does not name. NULL keeps nothing.
bool earlier_store(const char *folder, const json_t *held, pxi_error *error);
// Removes the stored document, once results.json holds the same.
void earlier_forget(const char *folder);

// A shallow copy of the document whose "results" go on with the earlier ones.
json_t *results_with_earlier(const json_t *document);
// The same for a folder. After a run that did not finish, it has only the earlier ones.
json_t *results_load_for_review(const char *folder, pxi_error *error);
