// Private to this folder.
// File patterns: * ? and [ ] within a name, and ** for any depth of folders.
#pragma once

#include "inspector/support/support.h"

typedef struct glob_scope {
    const char *folder; // that a relative pattern starts from
    // No wildcard enters these folders, nor one that `render` has filled. The second may be NULL.
    const char *excluded, *also_excluded;
} glob_scope;

// Adds the matches, spelt as the pattern spells them, and sorts. As in a shell, a wildcard does not
// match a leading dot; unlike in one, no match or a folder that cannot be read is an error.
bool glob_require(const glob_scope *scope, const char *pattern, pxi_paths *matches,
                  pxi_error *error);

// The length of the folders, with their last slash, that come before the first wildcard.
size_t glob_fixed_length(const glob_scope *scope, const char *pattern);
