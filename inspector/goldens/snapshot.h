// Private to this folder.
// The files of a folder of goldens, as they are on disk or in a revision.
#pragma once

#include "inspector/goldens/git.h"

typedef struct snapshot_file {
    char *file; // below the folder
    // It has one of these three.
    char *path;        // on disk
    git_id blob;       // in `repository`
    char *broken_link; // the text of a symbolic link that leads to no file of the checkout

    git_repository *repository; // NULL for a file on disk
    const char *commit;         // that has the blob
} snapshot_file;

typedef struct snapshot {
    const char *label; // which side it is, for people
    LIST_OF(snapshot_file) files;
    git_repository *holder; // for files on disk that are LFS pointers; NULL until one is met
    const char *checkout;   // a folder in that repository
} snapshot;

// Adds the files below a folder, which need not exist.
bool snapshot_add_folder(snapshot *self, const char *folder, pxi_error *error);
// The same for a folder of the working tree `top`. No link is followed out of that, and the images
// that git ignores go to `ignored` instead.
bool snapshot_add_working_tree(snapshot *self, const char *folder, const char *top,
                               pxi_paths *ignored, pxi_error *error);
void snapshot_release(snapshot *self);

// Whether a quick look shows that the two files are the same. Any thread may ask.
bool snapshot_files_look_same(const snapshot_file *first, const snapshot_file *second);
// The checksum of a file's content. That of an LFS pointer is known without its picture.
bool snapshot_file_sum(const snapshot_file *file, digest *sum, pxi_error *error);
// Writes the content to a path. For an LFS pointer, that is the file which it stands for.
bool snapshot_extract(snapshot *self, const snapshot_file *file, const char *path,
                      pxi_error *error);
