// Copies, checksums and removals.
#pragma once

#include "base/error.h"

#include <nettle/sha2.h>

typedef struct digest {
    char text[2 * SHA256_DIGEST_SIZE + 1];
} digest;

digest digest_finish(struct sha256_ctx *state);
digest digest_of(const void *bytes, size_t size);
bool file_digest(const char *path, digest *sum, pxi_error *error);
// Makes the folders that `to` needs. `sum` may be NULL.
bool file_copy(const char *from, const char *to, digest *sum, pxi_error *error);
// Puts a durable copy of `from` in the place of the symbolic link `link`, atomically.
bool file_replace_link(const char *from, const char *link, pxi_error *error);
// Like file_copy(), for a program's output, of a few megabytes at most, with the secrets hidden.
bool log_copy(const char *from, const char *to, pxi_error *error);
// The first line of FOLDER/NAME, in under `size` bytes, or "" if it cannot be read. The caller
// frees it.
char *file_first_line(const char *folder, const char *name, int size);
// A file, or a folder with all in it, if it exists. Never follows a symbolic link.
bool remove_tree(const char *path, pxi_error *error);
// Removes the folders of a file that is gone, if they are empty. `top` itself stays.
void remove_empty_folders(const char *top, const char *file);
