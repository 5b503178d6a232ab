#include "capture/preload/clock.h"

#include "capture/preload/hook.h"
#include "capture/preload/libc.h"
#include "capture/preload/modules.h"

#include <sys/time.h>
#include <unistd.h>

// Fixed origins, so that seeds and rounding repeat too. They lie far enough apart for a deadline to
// show which clock it came from.
#define MONOTONIC_ORIGIN (1000 * CLOCK_SECOND)
#define CALENDAR_ORIGIN (1735689600 * CLOCK_SECOND) // the start of 2025, UTC
#define CENTURY_SECONDS INT64_C(3155760000)

// A thread that reads the clock this often in one frame is taken to be waiting for it.
enum {
    SPIN_READS = 1000,
    SPIN_STEP_NS = 10000
};

// See clock_files_were_silent. GLFW's own black frame comes before it shows its window.
enum {
    START_UP_FRAMES = 2
};
#define START_UP_ALLOWANCE CLOCK_SECOND

static _Atomic int64_t frame_time, steps;
static _Thread_local struct {
    int64_t time;
    int64_t steps, time_at_step; // when it last noticed a step
    int64_t frame_time;          // when `reads` was last reset
    int64_t start_up_waits;
    int64_t patient_waits, patient_since; // in real time
    unsigned reads;
    bool looked; // it has read the clock since it last slept
} thread;

bool clock_is_stepped_for(const void *caller)
{
    return hook_active() && hook_config.step_ns > 0 && modules_called_by_program(caller);
}

static int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

// A thread that is ahead and does not present, such as a game's main one, still moves with each
// step.
static int64_t now(void)
{
    int64_t taken = steps - thread.steps;
    if (taken > 0) {
        thread.time = later(thread.time, thread.time_at_step + taken * hook_config.step_ns);
        thread.time_at_step = thread.time;
        thread.steps += taken;
    }
    return later(frame_time, thread.time);
}

static int64_t read_clock(void)
{
    if (thread.frame_time != frame_time) {
        thread.frame_time = frame_time;
        thread.reads = 0;
    }
    if (thread.reads < SPIN_READS)
        thread.reads++;
    else
        thread.time = now() + SPIN_STEP_NS;
    thread.looked = true;
    return now();
}

void clock_end_start_up(void)
{
    frame_time = now();
    thread.reads = 0;
}

// Waits shorter than a step are absorbed by it.
void clock_end_frame(bool step)
{
    if (step)
        frame_time = later(frame_time + hook_config.step_ns, now());
    steps += step;
    thread.looked = false;
}

// A loop that polls and sleeps without looking at the clock goes round as often as the machine
// makes it. That must not show in the time.
void clock_slept(int64_t nanoseconds)
{
    if (thread.looked && nanoseconds > 0) {
        thread.time = now() + nanoseconds;
        thread.looked = false;
    }
}

// Toolkits give the X server a moment to show their window, and only a busy machine uses it up.
// Such waits are repeated off the clock for a while, so that load does not shift the frames' times.
void clock_files_were_silent(int64_t nanoseconds)
{
    if (steps < START_UP_FRAMES && nanoseconds <= START_UP_ALLOWANCE - thread.start_up_waits)
        thread.start_up_waits += nanoseconds;
    else
        clock_slept(nanoseconds);
}

int64_t clock_nanoseconds(const struct timespec *time)
{
    // "For ever" is often written as the largest time there is.
    int64_t seconds = time->tv_sec > CENTURY_SECONDS ? CENTURY_SECONDS : later(time->tv_sec, 0);
    return seconds * CLOCK_SECOND + time->tv_nsec % CLOCK_SECOND;
}

int64_t clock_real_now(void)
{
    struct timespec real;
    LIBC_REAL(clock_gettime)(CLOCK_MONOTONIC, &real);
    return clock_nanoseconds(&real);
}

static struct timespec as_timespec(int64_t nanoseconds)
{
    return (struct timespec){nanoseconds / CLOCK_SECOND, nanoseconds % CLOCK_SECOND};
}

static int64_t origin_of(const struct timespec *deadline)
{
    return clock_nanoseconds(deadline) > CALENDAR_ORIGIN / 2 ? CALENDAR_ORIGIN : MONOTONIC_ORIGIN;
}

struct timespec clock_real_deadline(const struct timespec *deadline)
{
    if (deadline->tv_nsec < 0 || deadline->tv_nsec >= CLOCK_SECOND)
        return *deadline; // for the C library to refuse
    int64_t origin = origin_of(deadline);
    struct timespec real;
    LIBC_REAL(clock_gettime)(origin == CALENDAR_ORIGIN ? CLOCK_REALTIME : CLOCK_MONOTONIC, &real);
    int64_t left = later(clock_nanoseconds(deadline) - origin - now(), 0);
    return as_timespec(clock_nanoseconds(&real) + left);
}

// A program that waits for its loading in short spells would count as many as the machine takes. So
// at start-up the main thread's spells are drawn out, off the clock, until an allowance is used up.
struct timespec clock_begin_wait(const struct timespec *deadline)
{
    struct timespec real = clock_real_deadline(deadline);
    bool patient = steps < START_UP_FRAMES && thread.patient_waits < START_UP_ALLOWANCE &&
                   gettid() == getpid() && real.tv_nsec >= 0 && real.tv_nsec < CLOCK_SECOND &&
                   clock_nanoseconds(deadline) - origin_of(deadline) > now();
    thread.patient_since = patient ? clock_real_now() : 0;
    return patient
               ? as_timespec(clock_nanoseconds(&real) + START_UP_ALLOWANCE - thread.patient_waits)
               : real;
}

void clock_end_wait(const struct timespec *deadline, bool timed_out)
{
    if (thread.patient_since)
        thread.patient_waits += clock_real_now() - thread.patient_since;
    if (timed_out)
        clock_reached(deadline);
}

void clock_reached(const struct timespec *deadline)
{
    thread.time = later(thread.time, clock_nanoseconds(deadline) - origin_of(deadline));
}

struct timespec clock_deadline_after(const struct timespec *span)
{
    return as_timespec(MONOTONIC_ORIGIN + now() + clock_nanoseconds(span));
}

int64_t clock_steps(void)
{
    return steps;
}

HOOK_EXPORT int clock_gettime(clockid_t clock, struct timespec *time)
{
    bool calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    bool monotonic = clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW ||
                     clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_BOOTTIME;
    if (!(calendar || monotonic) || !clock_is_stepped_for(HOOK_CALLER()))
        return LIBC_REAL(clock_gettime)(clock, time);
    *time = as_timespec(read_clock() + (calendar ? CALENDAR_ORIGIN : MONOTONIC_ORIGIN));
    return 0;
}

HOOK_EXPORT int gettimeofday(struct timeval *restrict time, void *restrict zone)
{
    // The header says that `time` is never NULL, but the kernel allows it.
    struct timeval *volatile result = time;
    int status = LIBC_REAL(gettimeofday)(time, zone);
    if (status == 0 && result && clock_is_stepped_for(HOOK_CALLER())) {
        struct timespec stepped = as_timespec(read_clock() + CALENDAR_ORIGIN);
        *time = (struct timeval){stepped.tv_sec, stepped.tv_nsec / 1000};
    }
    return status;
}

HOOK_EXPORT time_t time(time_t *result)
{
    if (!clock_is_stepped_for(HOOK_CALLER()))
        return LIBC_REAL(time)(result);
    time_t seconds = (read_clock() + CALENDAR_ORIGIN) / CLOCK_SECOND;
    if (result)
        *result = seconds;
    return seconds;
}

HOOK_EXPORT int timespec_get(struct timespec *time, int base)
{
    if (base != TIME_UTC || !clock_is_stepped_for(HOOK_CALLER()))
        return LIBC_REAL(timespec_get)(time, base);
    *time = as_timespec(read_clock() + CALENDAR_ORIGIN);
    return base;
}

// Processor time by definition, but programs animate by it.
HOOK_EXPORT clock_t clock(void)
{
    if (!clock_is_stepped_for(HOOK_CALLER()))
        return LIBC_REAL(clock)();
    return read_clock() / (CLOCK_SECOND / CLOCKS_PER_SEC);
}
