// Git LFS commits a small pointer in place of each file, and keeps the files in a folder of the
// repository. They are read from there. To run `git lfs smudge` for each would be far slower than
// the comparison, and would use the network unasked.
#pragma once

#include "inspector/goldens/git.h"

// Whether the bytes, which have a zero after them, are a pointer. `sum` then gets the checksum of
// the file that it stands for.
bool lfs_parse_pointer(const char *bytes, size_t size, digest *sum);
// The same for a file.
bool lfs_read_pointer(const char *path, digest *sum);

// Where the file with this checksum is kept, for the caller to free. If it is not there, the error
// gives the command that fetches the files of `commit`, which is "" where it is not known.
char *lfs_find_object(const git_repository *repository, const digest *sum, const char *commit,
                      pxi_error *error);
