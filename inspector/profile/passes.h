// Private to this folder.
// Adds up the spans of many frames into a tree of passes.
#pragma once

#include "inspector/profile/result.h"
#include "inspector/profile/timings.h"

typedef struct pass_table {
    const char *group;                 // only the passes inside it are kept; or NULL
    KEYED_LIST_OF(struct pass) passes; // by "DEPTH PATH", in order of appearance
    size_t frames;
} pass_table;

void passes_add_frame(pass_table *table, const timed_frame *frame);
// Gives each pass its median for the run that has just been added.
void passes_end_run(pass_table *table);
// Moves the passes into the profile, each after its parent, and releases the table. Shares are of
// `gpu_ms`, the time of all the frames together.
void passes_finish(pass_table *table, double gpu_ms, profile_result *profile);

// Finds or adds the entry for a pass, in a map that matches the passes of two profiles.
map_entry *pass_entry(string_map *map, const char *path, const char *name);
