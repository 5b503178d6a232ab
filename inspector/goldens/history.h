// Private to this folder.
// Finds a suite's goldens in two revisions of the repository that holds them.
#pragma once

#include "inspector/goldens/changed_files.h"
#include "inspector/goldens/changes.h"
#include "inspector/goldens/revisions.h"

typedef struct history {
    snapshot sides[SIDE_COUNT];
    // The snapshots borrow from the rest.
    git_repository *repository;
    revision revisions[SIDE_COUNT];
    char *folders[SIDE_COUNT]; // from the top of the repository; NULL for all its images
    char *goldens;             // the folder as it is today, from the current directory; likewise
} history;

// Close the history whatever this returns.
bool history_open(history *self, const changes_request *request, pxi_error *error);
void history_close(history *self);
