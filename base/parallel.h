#pragma once

#include <stddef.h>

// `requested`, or if that is 0, the number of processors this process may use.
unsigned pxi_thread_count(unsigned requested);

// Calls work(context, index) once for each index below `count`, starting them in order, on up to
// `threads` threads (0: all processors), the caller's among them. Threads that cannot be started
// leave their share to the others, so one call must never wait for a later one to begin.
void pxi_parallel_for(size_t count, unsigned threads, void (*work)(void *context, size_t index),
                      void *context);
