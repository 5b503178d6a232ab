// Turns reviewed images from a results folder into goldens.
#pragma once

#include "inspector/results/results.h"

typedef struct approval {
    const char *results_folder;
    const char *goldens_folder; // from goldens_folder_of()
    const char *suite_file;     // from suite_file_of()
    char *const *names;         // ends with NULL; NULL for every result that can be approved
    const char *variant;        // NULL for that of the run, "" for the common golden
    const char *run;            // if not NULL, what results_id() must give
    bool exact_names;           // else a name also selects what is below it, and may be a pattern
    bool add;
    bool known_wrong; // store the images as what their tests are expected to get wrong
    bool allow_blank;
    bool dry_run;
} approval;

// Adds to `document` "approved": [{"name", "golden", "action", "removed"}], where the action is
// "created", "replaced", "added", "pinned", "confirmed" or "unchanged", and "refused": [{"name",
// "reason"}]. One refusal does not hold up the others, but makes this return false.
bool approve_results(const approval *request, json_t *document, pxi_error *error);

// Where the goldens are: --goldens, or what the suite file says. A results folder has no say in
// it. The options are those of the groups "suite" and "goldens". The caller frees it.
char *goldens_folder_of(const settings *options, pxi_error *error);
// The suite that results must be of, or NULL under --goldens, where no suite has a say.
const char *suite_file_of(const settings *options);
