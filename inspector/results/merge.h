// Joins the results of all the shards of one run.
#pragma once

#include "inspector/results/stored.h"

typedef struct loaded_shard {
    const char *folder;
    run_results run;
    shard part;
    size_t taken; // how many of its results have been joined
} loaded_shard;
typedef LIST_OF(loaded_shard) shard_list;

// `folders` ends with NULL. Release the shards whatever this returns.
bool shards_load(shard_list *shards, char *const *folders, pxi_error *error);
// Puts the shards in order. Fails unless they are of one run, and each is there once.
bool shards_check_complete(shard_list *shards, pxi_error *error);
// Moves their results into `merged`, and copies their files into the folder `output`.
bool shards_join(shard_list *shards, const char *output, run_results *merged, pxi_error *error);
void shards_release(shard_list *shards);
