#pragma once

#include "inspector/results/results.h"
#include "inspector/suite/file/plan.h"

// `pixinspect test`, and the same with --list.
exit_status suite_run(const settings *given, char *const *names, json_t *document,
                      pxi_error *error);
exit_status suite_list(const settings *given, char *const *names, json_t *document,
                       pxi_error *error);

enum {
    MOST_SHARDS = 100000
};

typedef struct shard {
    unsigned index, count; // from 1
} shard;

// 1/1 without --shard.
shard shard_of(const settings *given);
// Leaves selected only this shard's cases. They are dealt in turn, so shards are of one size.
void shard_select(plan *self, shard part);
