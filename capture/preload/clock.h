// The stepped clock, which all of a program's processes share. It stands still while the program
// works, and moves one step between frames. Drivers see real time.
#pragma once

#include "capture/shared.h"

// Whether the call that returns to `caller` sees stepped time.
bool clock_is_stepped_for(const void *caller);
// Whether the program has read the clock or made a context in this process.
bool clock_is_in_use(void);

// The time that has passed so far becomes part of the time at frame 0.
void clock_end_start_up(void);
// The calling thread has presented a frame.
void clock_end_frame(bool step);

// The calling thread's time. A thread may be ahead of the shared clock.
int64_t clock_now(void);
void clock_run_ahead_to(int64_t time);
// The calling thread has shown in another way than by its readings that it waits for the clock.
void clock_note_spinning(void);

int64_t clock_real_now(void); // monotonic, in nanoseconds
int64_t clock_nanoseconds(const struct timespec *time);
// A time as the program gives it, on either of its clocks, as time since the run began.
int64_t clock_since_origin(const struct timespec *time);
// The real time so much later than now, on the clock that the program's `time` is on.
struct timespec clock_real_deadline(const struct timespec *time, int64_t span);
