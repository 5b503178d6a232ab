// Adds up the GL calls of many frames, and the stalls among them.
#pragma once

#include "inspector/profile/timings.h"

typedef struct call_table {
    const char *group; // or NULL
    json_t *calls, *stalls, *totals;
} call_table;

call_table calls_create(const char *group);
void calls_add_frame(call_table *table, const timed_frame *frame, const json_t *places);
// Sets "calls", "stalls" and the counts of draws and primitives, and releases the table.
void calls_finish(call_table *table, size_t frames, json_t *document);

// Adds to a list of stalls, as in a document. `caller` may be NULL.
void stalls_add(json_t *stalls, const char *call, double count, const char *group,
                const json_t *caller);
json_t *stalls_describe(const json_t *stalls, double frames);
