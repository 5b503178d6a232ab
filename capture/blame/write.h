// One call that may write pixels, from before it runs until it has been reported.
#pragma once

#include "capture/blame/program.h"
#include "capture/blame/slots.h"
#include "capture/blame/tracked.h"

// What trying a draw at one point came to. All zero means that it misses the point.
struct blame_verdict {
    bool passes;                    // every test
    bool writes_colour;             // if only the value that is there
    bool writes_depth;              // wherever it passes
    const char *reason, *by, *face; // of a rejection, as in protocol.h
    struct blame_value fragment_depth;
    const char *untried;  // why nothing is known
    bool nothing_rejects; // although it is untried
};

// A watched pixel of one of the call's targets.
struct blame_sample {
    const struct blame_slot *slot;
    struct blame_tracked *tracked;
    struct blame_point at;
    struct blame_value before, after;
    struct blame_verdict verdict; // in the first sample of a point
};

static inline bool blame_sample_changed(const struct blame_sample *sample)
{
    return sample->after.encoding && !blame_value_equal(&sample->before, &sample->after);
}

struct blame_write {
    // As it began. A glBegin or a glNewList is over by the time the write ends, so its `arguments`
    // are these copies.
    struct gl_call call;
    GLint kept_argument;
    void *kept_arguments[1];

    long index;
    uint64_t list_digest; // before the call
    bool list_is_plain;   // the call has proved to be of a list that can be called again
    GLuint framebuffer;   // that it draws to, unless it is a texture call or a dispatch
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

// Whether it is a display list that may have drawn with any state at all.
static inline bool blame_write_is_opaque(const struct blame_write *write)
{
    enum gl_call_id id = write->call.id;
    return (id == CALL_glCallList || id == CALL_glCallLists || id == CALL_glNewList) &&
           !write->list_is_plain;
}

// flow.c
// Whether a clear, a blit or a copy is about this slot.
bool blame_call_touches(const struct gl_call *call, const struct blame_slot *slot);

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
// frame, that the draw read there. An untried draw that changed nothing and reads none is a miss.
enum blame_coverage blame_put_sampled(struct blame_text *text, const struct blame_context *context,
                                      const struct blame_write *write,
                                      const struct blame_sample *samples, size_t count,
                                      bool changed);

// state.c and inputs.c. Only a `detailed` state has what is slow to read.

void blame_put_state(struct blame_text *text, const struct blame_context *context,
                     const struct blame_write *write, bool detailed);
void blame_put_inputs(struct blame_text *text, const struct blame_context *context,
                      const struct blame_write *write, bool detailed);

// dump.c

void blame_dump(const struct blame_context *context, const struct blame_write *write);
