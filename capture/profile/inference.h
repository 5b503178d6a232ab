// Finds where a context's work turns to another target, or to another kind of work. Outside the
// program's debug groups, each such part is a pass.
#pragma once

#include "capture/profile/meter.h"
#include "capture/profile/targets.h"

enum activity {
    ACTIVITY_NONE,
    ACTIVITY_DRAWING, // and clearing
    ACTIVITY_BLITTING,
    ACTIVITY_COMPUTING,
    ACTIVITY_TRANSFERRING, // uploads, copies and mipmap generation
    ACTIVITY_READING,
};

// Zero suits a new context.
struct inference {
    struct targets targets;
    GLuint bound;    // for drawing
    bool reattached; // some framebuffer has been given an attachment since the part began

    // The part that the latest work belongs to.
    enum activity activity;
    GLuint framebuffer;
    uint32_t frame;
};

// What a call gives the GPU to do.
enum activity activity_of(const struct gl_call *call);

// After each call.
void inference_follow(struct inference *inference, const struct gl_api *gl,
                      const struct gl_call *call);
// Before a call that gives the GPU work. Leaves the meter in the pass that the call belongs to.
void inference_place(struct inference *inference, struct meter *meter, const struct gl_call *call);
// Before a debug group is entered or left.
void inference_end_part(struct inference *inference, struct meter *meter);
