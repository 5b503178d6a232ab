#include "capture/profile/frames.h"

#include "capture/preload/handover.h"
#include "capture/preload/hook.h"
#include "capture/preload/turns.h"
#include "capture/profile/queries.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    // A frame with more draws than this is made up for by frames whose draws are not timed.
    TIMED_DRAWS_A_FRAME = 250,
    CALL_COST_NS = 150,    // roughly
    LEAST_TIMED_FRAMES = 2 // one alone would not tell a costly draw from a hiccup
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct profile_frame frame;
static _Atomic uint32_t current; // frame.index, for reading without the lock
static uint32_t followed, latest_surface;
static uint32_t warm_up, timed_frames;
static bool draws_are_wanted;
static _Thread_local int64_t own_ns, delay_ns, drawn_ns, latest_wait_ns, latest_wait_end, calls;

static _Atomic int64_t draws_overdrawn;
static _Atomic bool times_draws;

static void begin_frame(uint32_t index)
{
    current = frame.index = index;
    draws_overdrawn =
        draws_overdrawn > TIMED_DRAWS_A_FRAME ? draws_overdrawn - TIMED_DRAWS_A_FRAME : 0;
    times_draws = draws_are_wanted && frames_are_measured() &&
                  (!draws_overdrawn || timed_frames < LEAST_TIMED_FRAMES);
    timed_frames += times_draws;
}

void frames_start(void)
{
    pthread_mutex_lock(&lock);
    if (!frame.start_ns) {
        frame.start_ns = profile_now();
        const char *skipped = getenv(PROFILE_ENV_WARM_UP);
        warm_up = skipped ? (uint32_t)strtoul(skipped, NULL, 10) : 0;
        draws_are_wanted = getenv(PROFILE_ENV_DRAWS) != NULL;
        begin_frame(handover_first_frame(0));
    }
    pthread_mutex_unlock(&lock);
}

uint32_t frames_current(void)
{
    return atomic_load_explicit(&current, memory_order_relaxed);
}

uint32_t frames_promise_work(void)
{
    pthread_mutex_lock(&lock);
    frame.work_records++;
    uint32_t index = frame.index;
    pthread_mutex_unlock(&lock);
    return index;
}

bool frames_in_last(void)
{
    return turns_count_after_steps(frames_current()) >= hook_config.frames.last;
}

bool frames_are_measured(void)
{
    return turns_count_after_steps(frames_current()) >= warm_up;
}

bool frames_time_draws(void)
{
    return atomic_load_explicit(&times_draws, memory_order_relaxed);
}

void frames_count_timed_draw(void)
{
    draws_overdrawn++;
}

void frames_add_own_time(int64_t nanoseconds)
{
    own_ns += nanoseconds;
}

void frames_note_wait(int64_t nanoseconds)
{
    latest_wait_ns = nanoseconds;
    latest_wait_end = profile_now();
}

void frames_count_call(void)
{
    calls++;
}

// The last wait was due anyway, and can have delayed only what the program did after it.
void frames_given(void)
{
    int64_t since = profile_now() - latest_wait_end;
    delay_ns =
        calls * CALL_COST_NS + own_ns - (latest_wait_ns > since ? latest_wait_ns - since : 0);
}

void frames_drawn(void)
{
    drawn_ns = profile_now();
}

// A surface that presents twice running has replaced the one before, such as a splash screen.
void frames_presented(const struct capture_ticket *ticket)
{
    int64_t now = profile_now();
    pthread_mutex_lock(&lock);
    if (ticket->surface == latest_surface)
        followed = ticket->surface;
    latest_surface = ticket->surface;
    if (ticket->surface == followed) {
        frame.drawn_ns = drawn_ns > frame.start_ns ? drawn_ns : frame.start_ns;
        frame.end_ns = now > frame.drawn_ns ? now : frame.drawn_ns;
        frame.own_ns = own_ns;
        frame.delay_ns = delay_ns;
        own_ns = calls = latest_wait_ns = 0;
        hook_send(
            &(struct capture_outgoing){PROFILE_RECORD_FRAME, &frame, .body_size = sizeof frame});
        frame = (struct profile_frame){.start_ns = frame.end_ns};
        begin_frame(current + 1);
    }
    pthread_mutex_unlock(&lock);
}
