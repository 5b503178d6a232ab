// Which suite to read, and how to run it: the rows of suite.def, resolved. The strings belong
// to the settings that these were resolved from, but for the commands.
#pragma once

#include "inspector/options/settings.h"

typedef struct suite_choice {
    const char *file;
    const char *variant;          // "" for none
    const settings *command_line; // its options win over the file's keys; may be NULL
    bool was_named;               // with -c
    const char *goldens;          // the folder that takes the place of the suite's, or NULL
} suite_choice;

suite_choice suite_choice_resolve(const settings *given);

typedef struct shard {
    uint32_t index, count; // from 1
} shard;

extern const schema shard_schema;

// In the order of the option's choices.
typedef enum memcheck_choice {
    MEMCHECK_VALGRIND,
    MEMCHECK_ASAN,
    MEMCHECK_NONE,
} memcheck_choice;

typedef struct run_options {
    suite_choice suite;
    const char *results_folder;
    shard part; // 1/1 without --shard
    unsigned jobs, repeat;
    memcheck_choice memcheck;
    bool has_shard, explain, has_fail_on, only_failed, fail_fast, no_skips;
    bool renders; // the images are written to `suite.goldens`, and not compared with it
    // Shell commands for the results to offer. The first two take a name after them.
    char *rerun, *exact_rerun, *prune;
} run_options;

void run_options_resolve(run_options *self, const settings *given);
void run_options_release(run_options *self);

// For the option table.
option_check run_check_shard;
