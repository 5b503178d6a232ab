// The names of tests and results, which are also paths among the goldens and words in commands.
#pragma once

#include "golden/files.h"

// Refuses what could lead out of a folder, or would not survive JSON or a command line.
bool name_check(const char *name, pxi_error *error);
// The same for the name that a program or a shot gives to a frame, which becomes one file's.
bool name_check_frame(const char *name, pxi_error *error);

// In lower case, so that names which differ only in case become equal. The caller frees it.
char *name_folded(const char *name);
// Finds two names that would be one on a file system that ignores case, or with `as_folders`, of
// which one would lie inside the other. `pair` gets their indices, the lower first.
bool names_collide(char *const *names, size_t count, bool as_folders, size_t pair[2]);

// Whether `name` is `folder` or lies below it.
bool name_within(const char *name, const char *folder);
// Whether a pattern with * ? or [ ] matches the name or a folder of it.
bool name_matches(const char *name, const char *pattern);
// As it was typed, less the final slash that completion adds. The caller frees it.
char *name_as_typed(const char *word);
