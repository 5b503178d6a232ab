// One call that may write pixels, from before it runs until it has been reported.
#pragma once

#include "capture/blame/program.h"
#include "capture/blame/slots.h"
#include "capture/blame/tracked.h"

// A watched pixel of one of the call's targets.
struct blame_sample {
    const struct blame_slot *slot;
    struct blame_tracked *tracked;
    struct blame_point at;
    struct blame_value before, after;
};

struct blame_write {
    // As it began. A glBegin or a glNewList is over by the time the write ends, so its `arguments`
    // are these copies.
    struct gl_call call;
    GLint kept_argument;
    void *kept_arguments[1];

    long index;
    GLuint framebuffer; // that it draws to, unless it is a texture call or a dispatch
    struct blame_slots targets;
    struct blame_slots sources;     // of a blit or a copy
    struct blame_pipeline pipeline; // of a draw or a dispatch
    struct blame_sample *samples;   // grouped by point
    size_t sample_count;
};

// These run between blame_enter and blame_leave.
void blame_write_begin(struct blame_context *context, const struct gl_call *call, long index);
void blame_write_end(struct blame_context *context);
void blame_write_free(struct blame_write *write);

static inline bool blame_write_shades(const struct blame_write *write)
{
    enum gl_call_kind kind = write->call.kind;
    return kind == CALL_DRAW || kind == CALL_BEGIN || kind == CALL_LIST || kind == CALL_COMPUTE;
}

static inline bool blame_write_has_framebuffer(const struct blame_write *write)
{
    return write->call.kind != CALL_TEXTURE && write->call.kind != CALL_COMPUTE;
}

// flow.c

bool blame_call_writes(enum gl_call_id id, enum gl_call_kind kind);
// Fills in the framebuffer, the pipeline, the targets and the sources.
void blame_flow_find(const struct blame_context *context, struct blame_write *write);
// Whether a clear, a blit or a copy has this sample within its reach.
bool blame_flow_covers(const struct blame_context *context, const struct blame_write *write,
                       const struct blame_sample *sample);
// Adds the pixel that a blit or a copy took the sample from to an open array.
void blame_put_copied(struct blame_text *text, const struct blame_context *context,
                      const struct blame_write *write, const struct blame_sample *sample);

// locate.c

enum blame_coverage {
    BLAME_MISSES,
    BLAME_MAY_COVER,
    BLAME_COVERS
};

// For the samples of one point: adds to an open array the texels, of images rendered earlier in the
// frame, that the draw read there. A draw that changed nothing and reads none counts as a miss.
enum blame_coverage blame_put_sampled(struct blame_text *text, const struct blame_context *context,
                                      const struct blame_write *write,
                                      const struct blame_sample *samples, size_t count,
                                      bool changed);

// state.c and inputs.c. `checksums` also reads what the textures and buffers hold, which is slow.

void blame_put_state(struct blame_text *text, const struct blame_context *context,
                     const struct blame_write *write, bool checksums);
void blame_put_inputs(struct blame_text *text, const struct blame_context *context,
                      const struct blame_write *write, bool checksums);

// dump.c

void blame_dump(const struct blame_context *context, const struct blame_write *write);
