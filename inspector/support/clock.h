#pragma once

#include <errno.h>
#include <time.h>

// For measuring how long something takes. Only differences have a meaning.
static inline double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

// Returns at once if seconds_now() is already past `when`.
static inline void sleep_until(double when)
{
    struct timespec end = {(time_t)when, (long)((when - (double)(time_t)when) * 1e9)};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL) == EINTR)
        continue;
}
