// Writes a results folder.
#pragma once

#include "golden/files.h"
#include "inspector/results/results.h"

typedef struct results_folder {
    const char *path;
    int lock;
    double started;
    json_t *held; // the earlier failures that it keeps, from earlier_load(); or NULL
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

// Counts the "results" of `document`, adds the failures that the folder holds, offers the commands
// for approval and writes all the reports. Unless `may_be_idle`, a run in which nothing was
// compared is an error.
exit_status folder_finish(const results_folder *self, json_t *document, bool may_be_idle,
                          unsigned threads, pxi_error *error);

// Adds "left_out": how many files were passed over as no images, and the first of their paths.
void document_add_left_out(json_t *document, size_t count, const pxi_paths *paths);
