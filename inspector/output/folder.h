// Writes a results folder.
#pragma once

#include "inspector/results/run.h"

typedef struct results_folder {
    const char *path;
    int lock;
    double started;
    run_results kept; // the earlier failures that it keeps, from earlier_load()
} results_folder;

typedef enum earlier_failures {
    DISCARD_EARLIER,
    KEEP_EARLIER, // for a run that replaces only some of them, or that will end in an error at once
} earlier_failures;

// Takes the folder for this process and removes the earlier reports, so that no failure from here
// on can leave an old pass behind. Other files in it stay, and one with a report's name is refused.
// So is a folder that would be removed along with one of `inputs`, which ends with NULL. Close the
// folder whatever this returns.
bool folder_open(results_folder *self, const char *path, const char *const *inputs,
                 earlier_failures earlier, pxi_error *error);
void folder_close(results_folder *self);

// Concludes the run, as run_conclude() does, gives it the failures that the folder holds, its
// renames, its animations and the commands for approval, and writes all the reports.
exit_status folder_finish(results_folder *self, run_results *run, bool may_be_idle,
                          unsigned threads, pxi_error *error);
