// Asks the program git about a repository. Nothing here writes to one. For one thread.
#pragma once

#include "inspector/process/process.h"

// An object's name, in hexadecimal.
typedef struct git_id {
    char text[2 * SHA256_DIGEST_SIZE + 1];
} git_id;

typedef struct git_repository {
    char *top;          // of its checkout; absolute, and without links
    char *lfs_objects;  // the folder in which Git LFS keeps its files
    char *superproject; // the top of the checkout that has it as a submodule, or NULL
    bool is_shallow;
    // One `git cat-file` serves all requests for objects. `replies` is NULL until the first.
    process reader;
    FILE *replies;
} git_repository;

// The real path of a folder, or of the nearest one above it that exists. The caller frees it.
char *git_nearest_folder(const char *path);
// Opens the repository whose checkout holds the folder, or gives NULL.
git_repository *git_open(const char *folder, pxi_error *error);
// Accepts NULL.
void git_close(git_repository *self);
// "git", with the -C that a user here needs to reach the repository. The caller frees it.
char *git_command_for(const git_repository *self);

// Runs git in a folder with these words, which end with NULL, and adds the records of its output to
// a list. They end with a zero if one of the words is "-z", and are otherwise lines. A git that
// exits with 1 in silence has answered "there is none".
bool git_ask(const char *folder, char *const *words, string_list *records, pxi_error *error);
// The same for the first record, or "" if there is none. The caller frees it. NULL on a failure.
char *git_line(const char *folder, char *const *words, pxi_error *error);

typedef struct git_object {
    enum {
        GIT_ABSENT,
        GIT_BROKEN_LINK, // the path leads through a link, but to nothing in this commit
        GIT_FILE,
        GIT_FOLDER,
    } kind;
    git_id id;
    char *data; // has a zero after its end; the caller frees it
    size_t size;
} git_object;

// Reads a blob if `path` is NULL, and otherwise what a path from the top leads to in a commit,
// through any links.
bool git_read(git_repository *self, const git_id *id, const char *path, git_object *found,
              pxi_error *error);
