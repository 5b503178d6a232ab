// Private to this folder.
// The files of a folder of goldens, as they are on disk or in a revision.
#pragma once

#include "inspector/goldens/git.h"

typedef struct snapshot_file {
    char *file; // below the folder
    char *path; // on disk
    git_id blob, commit;
    git_repository *repository;
} snapshot_file;

// Whether it is a link that leads to no file of the repository.
static inline bool snapshot_is_broken_link(const snapshot_file *file)
{
    return !file->path && !*file->blob.text;
}

typedef struct snapshot {
    const char *label; // which side it is, for people
    LIST_OF(snapshot_file) files;
    LIST_OF(git_repository *) opened; // to be closed with it
} snapshot;

// Opens the repository that holds a folder, for as long as the snapshot lasts. NULL on a failure.
git_repository *snapshot_open_repository(snapshot *self, const char *folder, pxi_error *error);
void snapshot_release(snapshot *self);

// Whether they are known to hold the same bytes. An LFS pointer counts as the file that it stands
// for, which need not have been fetched.
bool snapshot_files_are_same(const snapshot_file *first, const snapshot_file *second);
// Writes those bytes to a path.
bool snapshot_extract(const snapshot_file *file, const char *path, pxi_error *error);
