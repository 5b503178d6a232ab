// Private to this folder.
// The files of a revision as a checkout of it would show them: links are followed, and submodules
// are entered. Only the folders that are asked about are read.
#pragma once

#include "inspector/goldens/snapshot.h"

typedef struct git_tree {
    struct tree_node *root; // NULL if there is no commit
    string_map by_path;
    LIST_OF(struct tree_node *) nodes;
    LIST_OF(git_repository *) submodules;
} git_tree;

// An empty id gives an empty tree. Paths are from the top of the repository.
git_tree git_tree_of(git_repository *repository, const git_id *commit);
// The files of a snapshot last only as long as their tree.
void git_tree_release(git_tree *self);

// content->data is NULL if there is no such file.
bool git_tree_read_file(git_tree *self, const char *path, git_bytes *content, pxi_error *error);
// Adds the files below a folder, which need not exist.
bool git_tree_list(git_tree *self, const char *folder, snapshot *into, pxi_error *error);
