// Shows what became of goldens between two git revisions, as a results folder.
#pragma once

#include "inspector/results/run.h"

typedef struct changes_request {
    const char *suite_file, *goldens_folder; // at most one; with neither, every image counts
    char *const *revisions;                  // as they were typed; ends with NULL
    const char *results_folder;
    unsigned jobs;
} changes_request;

// Passes whatever has changed, unless something could not be looked at. The run starts as zero.
exit_status changes_between_revisions(const changes_request *request, run_results *run,
                                      pxi_error *error);
// The same for the two folders in which `git difftool --dir-diff` lays out what differs. Of the
// request, only the results folder and the jobs count.
exit_status changes_between_folders(const changes_request *request, const char *before,
                                    const char *after, const rule *rule_used, run_results *run,
                                    pxi_error *error);
