// Times one context's work.
//
// GPU time is the sum of stretches. One starts at a call that gives the GPU work. It ends at the
// latest with its pass or its target, at a flush, or with the frame.
//
// The program's own time is kept out in two ways. A stretch ends right after a call wherever a
// pause may follow and ending it is worth the cost. And what the program does within a stretch is
// taken off it, because a driver holds the work of a stretch back until that ends.
//
// With llvmpipe, the CPU time of the process's threads shows whether it did, and how much of a wait
// was only for a turn on a processor.
#pragma once

#include "capture/preload/context.h"
#include "capture/profile/pauses.h"
#include "capture/profile/queries.h"
#include "capture/profile/threads.h"

// What a call has done with the work that it was given.
enum work_state {
    WORK_RECORDED,  // the driver has done its part, and holds the rest until a flush
    WORK_PUT_OFF,   // the driver does even its own part in a later call
    WORK_SUBMITTED, // it has been flushed
};

struct meter {
    struct hook_context *context;
    uint32_t track;
    enum profile_timer timer;
    bool finishes_frames; // although its timer is off
    struct queries queries;
    struct batch *batch; // being filled, or NULL

    struct pauses pauses;
    GLboolean (*is_list)(GLuint);
    int draws_to_hurry;   // of immediate mode
    bool may_draw_in_gap; // the latest work was such a draw, and was not hurried
    int64_t occupied_ns;  // all the time that has gone into the driver's work and into measuring

    bool works_on_threads; // of this process, so their CPU time covers the renderer's work
    bool pauses_are_quiet; // no other thread has run in one, so a stretch can go on through them
    bool watches_pause;
    int64_t others_before_pause_ns;

    bool in_stretch;
    struct measurement stretch;
    int64_t stretch_start, stretch_busy_ns; // the second is the time inside calls
    bool counting;                          // a query for primitives is running
};

void meter_open(struct meter *meter, struct hook_context *context);
// Calls no GL.
void meter_close(struct meter *meter);

// The batch of the current frame. A new one carries on the context's `depth` outermost groups.
struct batch *meter_batch(struct meter *meter, int depth);
// Ends the batch, if there is one. With `wait`, no query of the hook's is left.
void meter_deliver(struct meter *meter, bool wait);
// The same without collecting.
void meter_seal(struct meter *meter);
// Seals the batch, at the moment before a swap.
void meter_end_frame(struct meter *meter);

void meter_add_own_time(struct meter *meter, int64_t nanoseconds);

// Before a call that gives the GPU work. Unless `tally` is PROFILE_NONE, the call is timed by
// itself, and that tally gets the time too.
void meter_begin_work(struct meter *meter, uint32_t tally);
// After any call in which the driver may do some of the GPU's work, or wait for it.
void meter_add_call_time(struct meter *meter, int64_t nanoseconds);
// Then, after a call that gave work.
void meter_end_work(struct meter *meter, enum work_state state);
void meter_end_stretch(struct meter *meter);
// The same, where the pass or the target changes.
void meter_end_part(struct meter *meter);
// Before a call that would wait for the stretch's work, had the meter not ended the stretch first.
// Does that waiting, as the program's time and not the meter's, and returns how long it took.
int64_t meter_wait_for_program(struct meter *meter);

// Counts the primitives of the draws from here on into a tally. False if that cannot be done.
bool meter_begin_counting(struct meter *meter, uint32_t tally);
void meter_end_counting(struct meter *meter);

// Frees these query names, if the hook has any of them.
void meter_give_way(struct meter *meter, const GLuint *names, GLsizei count);
