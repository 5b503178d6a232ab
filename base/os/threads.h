// Counts processors and spreads threads over them, with Linux's affinity calls.
#pragma once

#include <stddef.h>

// The number of processors that this process may use, which is at least 1.
unsigned pxi_processor_count(void);

// Calls run(argument) on up to `count` threads, the caller's among them, and waits for them all.
// Fewer run it if threads cannot be started, but the caller's always does.
void pxi_run_on_threads(size_t count, void *(*run)(void *argument), void *argument);
