// Private to this folder.
// Moves goldens from paths that Windows cannot hold to their escaped paths.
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
// Moves all the files of one image that need it, and adds them to `moved`. The store means the same
// after every single step, so a kill loses nothing. Open the store again before it is next read.
bool move_image(golden_mover *self, const char *name, golden_move_list *moved, pxi_error *error);
void golden_mover_release(golden_mover *self);
