// Private to this folder.
// Keeps a run's stepped clock, on a thread of its own. It lets a held frame go on once the rest of
// the program is at rest, and moves the clock to the next deadline when everything is waiting.
#pragma once

#include "inspector/capture/shared_block.h"

typedef struct timekeeper timekeeper;

// How many seconds to wait for the program to come to rest. A busy machine gives a thread little
// time, so the wait ends only once the program has also used `work` of processor time, or at
// `real`.
typedef struct patience_limits {
    double work, real;
} patience_limits;

// NULL on failure.
timekeeper *timekeeper_create(struct capture_shared *shared, patience_limits patience,
                              pxi_error *error);
// Call once the program runs, and call timekeeper_stop before timekeeper_free.
// `server` is the process of its private display, or 0.
bool timekeeper_start(timekeeper *self, pid_t supervisor, pid_t server, pxi_error *error);
// Lets go of every held thread. Afterwards the program's waits end in real time.
void timekeeper_stop(timekeeper *self);
// These accept NULL.
void timekeeper_free(timekeeper *self);
// Says that the program waits for something that cannot be seen at work, such as a GPU.
void timekeeper_expect_outside_waits(timekeeper *self);

typedef enum watch_kind {
    WATCH_FOR_REST,    // a program that keeps working is not idle, because it may have hung
    WATCH_FOR_A_PAUSE, // it is taken for idle once patience has run out
    WATCH_WHILE_HELD,  // the same, while the caller itself holds a frame
} watch_kind;

// Stops the clock once the program has been at rest for `span` more nanoseconds, and makes
// timekeeper_idle_file readable.
void timekeeper_watch_for_idleness(timekeeper *self, watch_kind kind, int64_t span);
// Ends that watch, so that the clock moves again.
void timekeeper_end_watch(timekeeper *self);
int timekeeper_idle_file(const timekeeper *self);
// Whether the present watch has found the program idle.
bool timekeeper_found_idle(timekeeper *self);

// These are for after timekeeper_stop.
bool timekeeper_lost_patience(const timekeeper *self);
// NULL unless a frame went on early. Then a thread that was still working, or "" if none is known.
const char *timekeeper_restless_thread(const timekeeper *self);
