// Private to this folder.
// Reads the revisions on the command line of `changes` as `git diff` would.
#pragma once

#include "inspector/goldens/git.h"

typedef struct revision {
    git_id id;   // empty for the working tree, and for a HEAD that has no commit yet
    char *label; // for people; the caller frees it
    bool is_working_tree;
} revision;

// Fails unless a submodule has the commit that its superproject names.
bool revision_check_fetched(const git_repository *submodule, const git_id *commit,
                            pxi_error *error);
// `words` ends with NULL, and holds at most two revisions or one range.
bool revisions_resolve(const git_repository *repository, char *const *words, revision *before,
                       revision *after, pxi_error *error);
