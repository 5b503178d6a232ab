#include "capture/preload/clock.h"

#include "capture/preload/hook.h"
#include "capture/preload/libc.h"
#include "capture/preload/modules.h"
#include "capture/preload/sharing.h"
#include "capture/preload/timed_wait.h"
#include "capture/preload/variation.h"

#include <sys/time.h>

// Fixed origins, so that seeds and rounding repeat too. They lie far enough apart for a deadline to
// show which clock it came from. The first goes by --seed, because Java takes its seeds from it.
#define MONOTONIC_ORIGIN ((1000 + hook_config.seed % 1000) * CLOCK_SECOND)
#define CALENDAR_ORIGIN (1735689600 * CLOCK_SECOND) // the start of 2025, UTC
#define CENTURY_SECONDS INT64_C(3155760000)

// A thread that keeps reading a clock that stands still is taken to be waiting for it. A runtime
// that loads also reads it thousands of times, so the first time takes much more evidence.
enum {
    SPIN_READS = 1000,
    FIRST_SPIN_READS = 200000,
    SPIN_STEP_NS = 10000
};
#define FIRST_SPIN_PROCESSOR_TIME (5 * CLOCK_SECOND) // for a loop that is slow to go round

// A process that draws but is not the presenter steps a clock of its own.
static _Atomic int64_t own_frame_time;
static atomic_bool in_use;
static _Thread_local struct {
    int64_t time;
    int64_t frames, time_at_frame; // when it last noticed a step
    int64_t spin_moment;           // when `reads` was last reset
    int64_t spin_processor_time;   // when `reads` reached SPIN_READS
    unsigned reads;
    bool spins;
} thread;

bool clock_is_stepped_for(const void *caller)
{
    if (hook_config.step_ns == 0)
        variation_note(CAPTURE_VARIATION_REAL_TIME, caller);
    return hook_active() && hook_config.step_ns > 0 && modules_called_by_program(caller);
}

bool clock_is_in_use(void)
{
    return in_use;
}

static int64_t later(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

// A thread that is ahead and does not present, such as a game's main one, still moves with each
// step.
int64_t clock_now(void)
{
    const struct capture_shared *shared = sharing_block();
    int64_t taken = shared->frames - thread.frames;
    if (thread.time <= shared->now && shared->keeps_time)
        thread.time = thread.time_at_frame = 0;
    if (taken > 0) {
        thread.time = later(thread.time, thread.time_at_frame + taken * hook_config.step_ns);
        thread.time_at_frame = thread.time;
        thread.frames += taken;
    }
    return later(later(shared->now, own_frame_time), thread.time);
}

void clock_run_ahead_to(int64_t time)
{
    thread.time = later(thread.time, time);
}

static int64_t real_time_on(clockid_t clock)
{
    struct timespec real;
    LIBC_REAL(clock_gettime)(clock, &real);
    return clock_nanoseconds(&real);
}

static bool is_spinning(void)
{
    // Once a thread is spinning, only a frame ends that.
    int64_t moment = thread.spins ? sharing_block()->frames : clock_now();
    if (thread.spin_moment != moment) {
        thread.spin_moment = moment;
        thread.reads = 0;
    }
    if (thread.spins && thread.reads >= SPIN_READS)
        return true;
    if (++thread.reads % SPIN_READS == 0 && !thread.spins) {
        int64_t used = real_time_on(CLOCK_THREAD_CPUTIME_ID);
        if (thread.reads == SPIN_READS)
            thread.spin_processor_time = used;
        thread.spins = thread.reads >= FIRST_SPIN_READS ||
                       used - thread.spin_processor_time >= FIRST_SPIN_PROCESSOR_TIME;
    }
    return false;
}

void clock_note_spinning(void)
{
    thread.spins = true;
}

static int64_t read_clock(void)
{
    if (!in_use)
        in_use = true;
    if (is_spinning())
        timed_wait_spin_until(clock_now() + SPIN_STEP_NS);
    timed_wait_note_reading();
    return clock_now();
}

void clock_end_start_up(void)
{
    if (hook_config.step_ns <= 0)
        return;
    struct capture_shared *shared = sharing_block();
    if (!shared->presenter) {
        capture_move_clock(&shared->frame_time, clock_now());
        capture_move_clock(&shared->now, shared->frame_time);
    }
    in_use = true;
    thread.reads = 0;
    timed_wait_note_drawing(false);
}

// Waits shorter than a step are absorbed by it.
void clock_end_frame(bool step)
{
    if (hook_config.step_ns <= 0)
        return;
    struct capture_shared *shared = sharing_block();
    in_use = true;
    timed_wait_note_drawing(true);
    if (!step)
        return;
    int64_t next =
        later(later(shared->frame_time, own_frame_time) + hook_config.step_ns, clock_now());
    if (!sharing_is_presenter()) {
        own_frame_time = next;
        thread.reads = 0;
        return;
    }
    shared->is_stalled = false;
    if (hook_config.flags & CAPTURE_FREE_RUNNING && shared->play == CAPTURE_PLAY_NONE)
        shared->keeps_time = false;
    sharing_await_rest(next);
    capture_move_clock(&shared->frame_time, next);
    shared->frames++;
}

int64_t clock_nanoseconds(const struct timespec *time)
{
    // "For ever" is often written as the largest time there is.
    int64_t seconds = time->tv_sec > CENTURY_SECONDS ? CENTURY_SECONDS : later(time->tv_sec, 0);
    return seconds * CLOCK_SECOND + time->tv_nsec % CLOCK_SECOND;
}

int64_t clock_real_now(void)
{
    return real_time_on(CLOCK_MONOTONIC);
}

static bool is_calendar_time(const struct timespec *time)
{
    return clock_nanoseconds(time) > CALENDAR_ORIGIN / 2;
}

int64_t clock_since_origin(const struct timespec *time)
{
    return clock_nanoseconds(time) - (is_calendar_time(time) ? CALENDAR_ORIGIN : MONOTONIC_ORIGIN);
}

struct timespec clock_real_deadline(const struct timespec *time, int64_t span)
{
    return capture_timespec(
        real_time_on(is_calendar_time(time) ? CLOCK_REALTIME : CLOCK_MONOTONIC) + span);
}

HOOK_EXPORT int clock_gettime(clockid_t clock, struct timespec *time)
{
    bool calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    bool monotonic = clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW ||
                     clock == CLOCK_MONOTONIC_COARSE || clock == CLOCK_BOOTTIME;
    if (!(calendar || monotonic) || !clock_is_stepped_for(HOOK_CALLER()))
        return LIBC_REAL(clock_gettime)(clock, time);
    *time = capture_timespec(read_clock() + (calendar ? CALENDAR_ORIGIN : MONOTONIC_ORIGIN));
    return 0;
}

HOOK_EXPORT int gettimeofday(struct timeval *restrict time, void *restrict zone)
{
    // The header says that `time` is never NULL, but the kernel allows it.
    struct timeval *volatile result = time;
    int status = LIBC_REAL(gettimeofday)(time, zone);
    if (status == 0 && result && clock_is_stepped_for(HOOK_CALLER())) {
        struct timespec stepped = capture_timespec(read_clock() + CALENDAR_ORIGIN);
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
    *time = capture_timespec(read_clock() + CALENDAR_ORIGIN);
    return base;
}

// Processor time by definition, but programs animate by it.
HOOK_EXPORT clock_t clock(void)
{
    if (!clock_is_stepped_for(HOOK_CALLER()))
        return LIBC_REAL(clock)();
    return read_clock() / (CLOCK_SECOND / CLOCKS_PER_SEC);
}
