// The stepped clock. The program's time stands still within a frame and moves one step between
// frames. A thread that waits, or spins on the clock, runs ahead by amounts that do not depend on
// the machine. Drivers see real time.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define CLOCK_SECOND INT64_C(1000000000)

// Whether the call that returns to `caller` sees stepped time.
bool clock_is_stepped_for(const void *caller);

// Waiting done by the calling thread so far becomes part of the time at frame 0.
void clock_end_start_up(void);
// The calling thread has presented a frame.
void clock_end_frame(bool step);

int64_t clock_real_now(void); // monotonic, in nanoseconds
int64_t clock_nanoseconds(const struct timespec *time);
// The calling thread has slept this long.
void clock_slept(int64_t nanoseconds);
// The same, for a wait on descriptors that timed out.
void clock_files_were_silent(int64_t nanoseconds);
// A deadline on the stepped clock, moved to the real clock that it was read from.
struct timespec clock_real_deadline(const struct timespec *deadline);
// The calling thread has waited until that deadline on the stepped clock.
void clock_reached(const struct timespec *deadline);
// The same two, around a wait that another thread can end.
struct timespec clock_begin_wait(const struct timespec *deadline);
void clock_end_wait(const struct timespec *deadline, bool timed_out);
// The calling thread's time, so much later.
struct timespec clock_deadline_after(const struct timespec *span);
int64_t clock_steps(void);
