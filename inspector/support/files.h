// Copies, checksums and removals.
#pragma once

#include "base/error.h"

#include <nettle/sha2.h>

typedef struct digest {
    char text[2 * SHA256_DIGEST_SIZE + 1];
} digest;

digest digest_finish(struct sha256_ctx *state);
bool file_digest(const char *path, digest *sum, pxi_error *error);
// Makes the folders that `to` needs. `sum` may be NULL.
bool file_copy(const char *from, const char *to, digest *sum, pxi_error *error);
// The same for a program's output, of a few megabytes at most, with the secrets hidden.
bool log_copy(const char *from, const char *to, pxi_error *error);
// A file, or a folder with all in it, if it exists. Never follows a symbolic link.
bool remove_tree(const char *path, pxi_error *error);
// Whether it leads to a regular file, which can be read without waiting.
bool path_is_plain_file(const char *path);
// Whether `path` is `folder` or lies in it, once links are followed. False if either is absent.
bool path_is_inside(const char *path, const char *folder);
// The absolute path, without links, that it has or will have once it is made. The caller frees it.
char *path_resolve(const char *path);
