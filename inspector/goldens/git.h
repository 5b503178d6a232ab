// Asks the program git about a repository. Nothing here writes to one. For one thread.
#pragma once

#include "inspector/process/process.h"

// An object's name, in hexadecimal.
typedef struct git_id {
    char text[2 * SHA256_DIGEST_SIZE + 1];
} git_id;

typedef struct git_repository {
    char *top;          // of its checkout; absolute, and without links
    char *git_folder;   // the one that all its worktrees share
    char *superproject; // the top of the checkout that has it as a submodule, or NULL
    char *lfs_objects;  // see git_lfs.h; NULL until it is needed
    char *remote;       // from which to fetch what it lacks; likewise
    bool is_shallow;
    // One `git cat-file` serves all requests for objects. `replies` is NULL until the first.
    process reader;
    int reader_socket;
    FILE *replies;
} git_repository;

// Opens the repository whose checkout holds the folder, or gives NULL.
git_repository *git_open(const char *folder, pxi_error *error);
// Accepts NULL.
void git_close(git_repository *self);

typedef struct git_bytes {
    char *data; // has a zero after its end; the caller frees it
    size_t size;
} git_bytes;

// Runs git in a folder with these words, which end with NULL, and adds the records of its output to
// a list. They end with a zero if one of the words is "-z", and are otherwise lines. A git that
// exits with 1 in silence has answered "there is none".
bool git_ask(const char *folder, char *const *words, string_list *records, pxi_error *error);
// The same for the first record, or "" if there is none. The caller frees it. NULL on a failure.
char *git_line(const char *folder, char *const *words, pxi_error *error);

// Reads an object. `name` is an id, which may have a suffix such as "^{tree}". Unless git itself
// fails, content->data is NULL for one that the repository lacks.
bool git_read(git_repository *self, const char *name, git_bytes *content, pxi_error *error);
