// Private to this folder.
// Watches a program for a bounded time, to learn how its picture comes and goes.
#pragma once

#include "inspector/capture/capture.h"

// The longest that one run may take, in seconds.
#define BEHAVIOUR_TIME_LIMIT 30

typedef enum behaviour_kind {
    BEHAVIOUR_NO_FRAMES,
    BEHAVIOUR_EXITS,
    BEHAVIOUR_GOES_IDLE,
    BEHAVIOUR_SETTLES, // it goes on showing the same picture
    BEHAVIOUR_ANIMATES,
} behaviour_kind;

typedef struct seen_frame {
    bool changed, is_plain;
} seen_frame;

typedef struct behaviour {
    behaviour_kind kind;
    // If the program idled on a blank picture and then woke, `frames` starts where it woke.
    bool woke;
    uint32_t pause_before_waking; // as behaviour_longest_pause gave it then
    LIST_OF(seen_frame) frames;
    capture_result outcome;
} behaviour;

// The request's steps and time limit are replaced.
behaviour behaviour_watch(capture_request request);
void behaviour_release(behaviour *self);

// The first frame from `start` on that has more than one colour, or else the number of frames.
uint32_t behaviour_first_picture(const behaviour *self, uint32_t start);
static inline bool behaviour_has_picture(const behaviour *self)
{
    return behaviour_first_picture(self, 0) < self->frames.count;
}
// The most frames for which the picture stood still, and then changed again.
uint32_t behaviour_longest_pause(const behaviour *self);
// For how many frames the last picture has stood still.
uint32_t behaviour_last_pause(const behaviour *self);
