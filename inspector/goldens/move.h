// Private to this folder.
// Moves and deletes goldens, without harm to those that are links to them.
#pragma once

#include "golden/store.h"
#include "inspector/goldens/approval.h"

// Knows which of a store's goldens are one file, through links.
typedef struct golden_mover {
    const pxi_store *store;
    char **real_paths; // of each golden; NULL until the first move
    string_map uses;   // how many goldens have each real path
    bool dry_run;
} golden_mover;

bool goldens_need_moving(pxi_goldens goldens);
// Moves the files of one image that Windows cannot hold to their escaped paths, and adds them to
// `moved`. The store means the same after every single step, so a kill loses nothing. After any of
// these three, open the store again before it is next read.
bool move_image(golden_mover *self, const char *name, golden_move_list *moved, pxi_error *error);
// The same for any targets, one for each file. A file that is its own target stays.
bool move_files(golden_mover *self, pxi_goldens files, const string_list *targets,
                golden_move_list *moved, pxi_error *error);
bool delete_file(golden_mover *self, const pxi_golden *golden, pxi_error *error);
void golden_mover_release(golden_mover *self);
