// Private to this folder.
// Finds the goldens that differ between two snapshots, and copies them out to be compared.
#pragma once

#include "inspector/goldens/snapshot.h"

typedef enum side {
    SIDE_BEFORE,
    SIDE_AFTER,
    SIDE_COUNT,
} side;

typedef struct changed_file {
    char *name;               // of its result
    char *files[SIDE_COUNT];  // below the goldens, fit to be stored; NULL on a side that lacks it
    char *copies[SIDE_COUNT]; // the paths of their content
    char *problem;            // why it could not be copied, or NULL
} changed_file;

typedef struct changed_files {
    LIST_OF(changed_file) images; // in the order of their names
    pxi_paths others;             // that differ too, but are not images
} changed_files;

changed_files changed_files_between(const snapshot sides[SIDE_COUNT], const char *scratch);
void changed_files_release(changed_files *self);
