// Times one context's work.
//
// GPU time is the sum of stretches. One starts at a call that gives the GPU work, and ends where a
// pass begins or ends, at a flush, and with the frame. So the time that a program spends before it
// draws, or between its passes, is not the GPU's.
#pragma once

#include "capture/preload/context.h"
#include "capture/profile/queries.h"

struct meter {
    struct hook_context *context;
    uint32_t track;
    enum profile_timer timer;
    struct queries queries;
    struct batch *batch; // being filled, or NULL

    bool in_stretch;
    struct measurement stretch;
    int64_t stretch_start; // for PROFILE_TIMER_FINISH
    bool counting;         // a query for primitives is running
};

void meter_open(struct meter *meter, struct hook_context *context);
// Calls no GL.
void meter_close(struct meter *meter);

// The batch of the current frame. A new one carries on the context's `depth` outermost groups.
struct batch *meter_batch(struct meter *meter, int depth);
// Ends the batch, if there is one. With `wait`, no query of the hook's is left.
void meter_deliver(struct meter *meter, bool wait);
// The same without collecting, for the moment before a swap.
void meter_seal(struct meter *meter);

// Does nothing during a stretch. `tally` gets the time too, unless it is PROFILE_NONE.
void meter_begin_stretch(struct meter *meter, uint32_t tally);
void meter_end_stretch(struct meter *meter);

// Counts the primitives of the draws from here on into a tally. False if that cannot be done.
bool meter_begin_counting(struct meter *meter, uint32_t tally);
void meter_end_counting(struct meter *meter);

// Frees these query names, if the hook has any of them.
void meter_give_way(struct meter *meter, const GLuint *names, GLsizei count);
