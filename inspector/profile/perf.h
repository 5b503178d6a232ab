// `profile --cpu`: one more run, under Linux's perf.
#pragma once

#include "inspector/profile/measure.h"

// Whether perf can sample this event here. If not, the message says what to do.
bool perf_check(const char *event, pxi_error *error);

// Sets the profile's CPU figures from the samples that fall in the measured frames.
bool perf_sample(measurement *taken, const char *event, pxi_error *error);
