#pragma once

#include <time.h>

// For measuring how long something takes. Only differences have a meaning.
static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}
