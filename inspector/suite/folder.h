// Writes a results folder.
#pragma once

#include "inspector/suite/results.h"

typedef struct results_folder {
    const char *path;
    int lock;
    double started;
} results_folder;

// Takes the folder for this process and removes the earlier results, so that no failure from here
// on can leave an old pass behind. Other files in it stay. `inputs` ends with NULL: a folder that
// would be removed along with one of them is refused. Close the folder whatever this returns.
bool folder_open(results_folder *self, const char *path, const char *const *inputs,
                 pxi_error *error);
void folder_close(results_folder *self);

// Counts the "results" of `document`, gives them their commands for approval (which take the
// document's "approve_options") and writes all the reports. Unless `may_be_idle`, a run in which
// nothing was compared is an error.
exit_status folder_finish(const results_folder *self, json_t *document, bool may_be_idle,
                          unsigned threads, pxi_error *error);

// `start`, then those of the options that are in `groups`, as they were typed. Free it.
char *command_with_options(const char *start, const settings *given, const char *groups);
