// Private to this folder.
// Has git list a folder as a checkout shows it: links are followed, and submodules are entered.
#pragma once

#include "inspector/goldens/revisions.h"
#include "inspector/goldens/snapshot.h"

// Adds the files below a folder, which is a path from the top and need not exist. The working tree
// includes its untracked files, but not those that git ignores. Without a folder, it adds all the
// repository's own files that are named as images.
bool git_list(git_repository *repository, const revision *at, const char *folder, snapshot *into,
              pxi_error *error);
