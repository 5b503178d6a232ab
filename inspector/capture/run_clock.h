// Private to this folder.
// Gives a run its shared memory and its timekeeper, if it has a stepped clock or steps.
#pragma once

#include "inspector/capture/run.h"

// Call these before the program starts, once it has, and before it is ended.
bool run_clock_prepare(capture *run);
bool run_clock_start(capture *run, pid_t supervisor);
void run_clock_stop(capture *run);
