// One run's frames and passes in the trace-event format, for Perfetto and chrome://tracing.
#pragma once

#include "inspector/profile/timings.h"

// The run must have a frame. The caller checks the stream.
void timeline_write(FILE *stream, const timings *run, const char *group);
