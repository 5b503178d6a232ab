// Recognises the ways in which git calls `diff`. docs/git.md describes them.
#pragma once

#include "inspector/cli/command.h"

typedef struct git_version {
    const char *name; // in the repository
    const char *file; // that holds its content; NULL if it does not exist
    const char *mode; // NULL if git does not say
} git_version;

// One file that git asks about. Neither version exists for a file that is unmerged.
typedef struct git_call {
    git_version before, after;
    bool is_external_diff; // and not a difftool
} git_call;

// How many words at the end are those that git appends.
size_t git_call_count_operands(char *const *words, size_t count);
// False if it is not git that asks.
bool git_call_of_file(const invocation *call, git_call *asked);
// The same for `git difftool --dir-diff`. The operands may be in either order.
bool git_call_of_folders(const invocation *call, const char **before, const char **after);
