// Git LFS commits a small pointer in place of each file, and keeps the files in a folder of the
// repository. They are read from there, so nothing is downloaded and git-lfs is never run.
#pragma once

#include "inspector/goldens/git.h"

// Whether the bytes are a pointer. `sum` then gets the checksum of the file that it stands for.
bool lfs_parse_pointer(git_bytes content, digest *sum);
// The same for a file.
bool lfs_read_pointer(const char *path, digest *sum);

// Where the file with this checksum is kept, for the caller to free. If it is not there, the error
// gives the command that fetches the files of `commit`, which is NULL where it is not known.
char *lfs_find_object(git_repository *repository, const digest *sum, const char *commit,
                      pxi_error *error);
