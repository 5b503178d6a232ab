// Files that are written whole or not at all.
#pragma once

#include "base/error.h"

#include <stdio.h>

typedef struct pxi_output {
    FILE *stream;
    char *path;
    char *temporary_path; // NULL for a device or a pipe, which is written in place
    bool unnamed;         // the temporary file gets its path only at the commit
    bool durable;         // set to reach the disk before the old file is replaced
} pxi_output;

// Write to output->stream without checking each call: the commit reports any failure.
// A symbolic link stays, and the file that it leads to is replaced.
bool pxi_output_open(pxi_output *output, const char *path, pxi_error *error);
// For a file that is kept for good. Replaces a link itself, since others may lead to the same file,
// and where the file system allows, leaves nothing behind if the process is killed as it writes.
bool pxi_output_open_own(pxi_output *output, const char *path, pxi_error *error);
bool pxi_output_commit(pxi_output *output, pxi_error *error);
// Leaves the old file as it was. Harmless after a commit or a failed open.
void pxi_output_discard(pxi_output *output);

// Whether this is the temporary file of an output whose process has gone.
bool pxi_is_abandoned_output(const char *path);

bool pxi_write_file(const char *path, const void *data, size_t size, pxi_error *error);

// As `mkdir -p`, for the path itself or for the folder that holds it.
bool pxi_make_directories(const char *path, pxi_error *error);
bool pxi_make_parent_directories(const char *path, pxi_error *error);

// The part of `path` after its last slash, which is all of it if it has none.
const char *pxi_file_name(const char *path);

// Whether both paths exist and lead to one file.
bool pxi_same_file(const char *first, const char *second);
