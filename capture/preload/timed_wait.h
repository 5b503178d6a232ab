// A sleep or a timed wait under the stepped clock. It ends when the clock reaches its deadline.
// Frames move the clock, and so does the tool once the whole program is waiting.
//
// The caller makes the real call again and again, for as long as `slice` says:
//
//     struct timed_wait wait = timed_wait_for(span, WAIT_SLEEP);
//     do result = real_call(wait.slice);
//     while (timed_wait_goes_on(&wait, result == TIMED_OUT));
#pragma once

#include "capture/shared.h"

enum wait_kind {
    WAIT_SLEEP,
    WAIT_ON_FILES,
    WAIT_ON_THREADS,
};

struct timed_wait {
    int64_t slice; // in nanoseconds of real time
    int64_t deadline, real_end;
    int64_t span; // 0 for a wait with a deadline, or one whose thread has not read the clock
    struct capture_waiter *entry; // NULL if the tool is not told of the wait
    bool ends_in_real_time, moves_clock, is_of_start_up;
};

// These take nanoseconds: a span, or a time since the run began.
struct timed_wait timed_wait_for(int64_t span, enum wait_kind kind);
struct timed_wait timed_wait_until(int64_t deadline);
// Once this is false the wait is over. It leaves errno alone.
bool timed_wait_goes_on(struct timed_wait *wait, bool slice_ran_out);
// What was left of a wait that is over.
int64_t timed_wait_left(const struct timed_wait *wait);

// Takes the calling thread's clock there, for a thread that spins on it.
void timed_wait_spin_until(int64_t deadline);
// The program is about to poll descriptors on the calling thread, with or without a limit.
void timed_wait_before_poll(void);
// The calling thread has read the clock.
void timed_wait_note_reading(void);
// The calling thread has made its first context current, or has presented a frame.
void timed_wait_note_drawing(bool presented);
