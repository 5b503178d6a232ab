// Tells whether a program is at rest: every thread of every process is asleep at one instant.
#pragma once

#include "inspector/support/support.h"

typedef struct rest_watch rest_watch;

// Watches the descendants of `ancestor`, and a server that works for them if `server` is not 0.
rest_watch *rest_watch_create(pid_t ancestor, pid_t server);
void rest_watch_free(rest_watch *self);

bool rest_is_reached(rest_watch *self);
// Leaves out the threads that are working now, until they have been seen asleep for a while.
// Returns the name of one, which lasts until the next call, or NULL if none is working.
const char *rest_excuse_workers(rest_watch *self);
// The processor time that the watched processes have used.
double rest_processor_seconds(const rest_watch *self);
