// The CPU time of this process's threads. llvmpipe works on some of them, so it cannot have worked
// for longer than they all have run, however long a busy machine has kept them waiting.
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct thread_times {
    int64_t own_ns, others_ns;
};

// Whether a renderer of this name rasterises on other threads of this process.
bool threads_rasterise(const char *renderer);
// This is quick, but may lack the latest milliseconds of the threads that are running elsewhere.
struct thread_times threads_times(void);
// Brings those times up to date. False if the threads cannot be listed.
bool threads_update(void);
// Of a wait that began at `start`, the part in which a thread may have been running.
int64_t threads_running_part(struct thread_times start, int64_t waited_ns);
