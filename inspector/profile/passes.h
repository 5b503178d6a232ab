// Adds up the spans of many frames into a tree of passes.
#pragma once

#include "inspector/profile/timings.h"

typedef struct pass_table pass_table;

// With a group, only the passes inside it are kept.
pass_table *passes_create(const char *group);
void passes_free(pass_table *table);

void passes_add_frame(pass_table *table, const timed_frame *frame);
// Each run gives a pass one median.
void passes_end_run(pass_table *table);

// Each pass follows its parent. Shares are of `gpu_ms`, the time of all the frames together.
json_t *passes_describe(pass_table *table, size_t frames, double gpu_ms);
