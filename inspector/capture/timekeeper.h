// Private to this folder.
// Keeps a run's stepped clock, on a thread of its own. It lets a held frame go on once the rest of
// the program is at rest, and moves the clock to the next deadline when everything is waiting.
#pragma once

#include "capture/shared.h"
#include "inspector/support/support.h"

typedef struct timekeeper timekeeper;

// `patience` is how many seconds of a thread's work a frame waits for. NULL on failure.
timekeeper *timekeeper_create(bool keeps_time, double patience, pxi_error *error);
// Call once the program runs. `server` is the process of its private display, or 0.
bool timekeeper_start(timekeeper *self, pid_t supervisor, pid_t server, pxi_error *error);
// Lets go of every held thread. Afterwards the program's waits end in real time.
void timekeeper_stop(timekeeper *self);
// These accept NULL.
void timekeeper_free(timekeeper *self);
// Says that the program waits for something that cannot be seen at work, such as a GPU.
void timekeeper_expect_outside_waits(timekeeper *self);

struct capture_shared *timekeeper_shared(const timekeeper *self);
// Gives a process the shared memory over its connection.
void timekeeper_share(const timekeeper *self, int connection);

// Stops the clock once the program has been at rest for `span` more nanoseconds, and makes
// timekeeper_idle_file readable. `held` says that the caller itself holds a frame meanwhile.
void timekeeper_watch_for_idleness(timekeeper *self, int64_t span, bool held);
// Ends that watch, so that the clock moves again.
void timekeeper_end_watch(timekeeper *self);
int timekeeper_idle_file(const timekeeper *self);
// Whether the present watch has found the program idle.
bool timekeeper_found_idle(timekeeper *self);

// After timekeeper_stop: whether the program ever failed to come to rest, and the name of a thread
// that kept it from that, or "".
const char *timekeeper_restless_thread(const timekeeper *self);
