// The hook's own query objects in one context, and the batches that wait for their results.
#pragma once

#include "capture/profile/batch.h"

#ifndef GL_GPU_DISJOINT_EXT
#define GL_GPU_DISJOINT_EXT 0x8FBB
#endif

struct queries {
    const struct gl_api *gl;
    PFNGLGENQUERIESPROC generate;
    PFNGLDELETEQUERIESPROC remove;
    PFNGLBEGINQUERYPROC begin;
    PFNGLENDQUERYPROC end;
    PFNGLQUERYCOUNTERPROC counter;
    PFNGLGETQUERYIVPROC get_target;
    PFNGLGETQUERYOBJECTUIVPROC get;
    PFNGLGETQUERYOBJECTUI64VPROC get_wide;
    PFNGLGETINTEGER64VPROC get_time;

    int timestamp_bits; // 0 without timestamps
    bool counts_primitives, has_query_buffers, has_disjoint_flag;
    bool disjoint_owed;   // the hook read the flag, which cleared it, before the program could
    int64_t clock_offset; // from the GPU's clock to the CPU's
    struct batch *oldest, *newest;
};

int64_t profile_now(void);

void queries_load(struct queries *queries, const struct gl_api *gl);
// Drops the waiting batches without calling GL.
void queries_abandon(struct queries *queries);

// The GPU's clock now, without waiting for the work that it has been given. 0 if it cannot tell.
GLint64 queries_clock(const struct queries *queries);
GLuint queries_stamp(struct queries *queries);
// Gives 0 when there is no such query, or the program has one running.
GLuint queries_begin_counting(struct queries *queries);
void queries_end_counting(struct queries *queries);

// Takes a batch, to which nothing more is added.
void queries_await(struct queries *queries, struct batch *batch);
// Sends the batches whose results have arrived; with `wait`, all of them.
void queries_collect(struct queries *queries, bool wait);
// Whether this batch, or one after it, still needs the query.
bool queries_hold(const struct batch *batch, GLuint name);
// Timestamps that are outstanding now are not to be believed.
void queries_disown(struct queries *queries);
