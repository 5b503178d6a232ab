#include "inspector/capture/timekeeper.h"

#include "inspector/process/rest.h"

#include <pthread.h>
#include <sys/eventfd.h>

#define SHORTEST_PAUSE (50 * CLOCK_MICROSECOND)
#define LONGEST_PAUSE (20 * CLOCK_MILLISECOND)
#define PAUSE_WITH_NOTHING_TO_DO CLOCK_SECOND
// The clock moves this much before a wait would really end, so that the wait takes no longer.
#define HEAD_START (300 * CLOCK_MICROSECOND)
// While no leading thread is in a timed wait, the one that draws may be waiting for its driver. So
// other threads move the clock only after this long without a frame.
#define DRIVER_WAIT (2 * CLOCK_MILLISECOND)
#define OUTSIDE_DRIVER_WAIT (100 * CLOCK_MILLISECOND)
enum {
    MOST_STOPS_IN_A_STEP = 32
};

// When the timekeeper began to wait for rest. All zero if it is not waiting.
typedef struct vigil {
    int64_t real_start;
    double processor_start;
} vigil;

typedef struct idle_watch {
    bool is_on, found_idle;
    watch_kind kind;
    int64_t end, real_end;
} idle_watch;

struct timekeeper {
    struct capture_shared *shared;
    int idle_file;
    rest_watch *rest;
    pthread_t thread;
    bool is_running;
    atomic_bool stopping, has_outside_waits;
    patience_limits patience;
    bool has_stalled;
    char *restless_thread;

    int64_t frames, real_frame_time; // the count of frames, and when it was first seen
    vigil overdue;                   // since a wait should have ended

    pthread_mutex_t lock; // for the watch, and for moving the clock between frames
    idle_watch watch;
};

// `waiters` is true to the same instant, if the program is at rest.
static bool is_at_rest(timekeeper *self, waiter_summary *waiters)
{
    struct capture_shared *shared = self->shared;
    uint32_t changes = shared->waiter_changes;
    *waiters = shared_block_waiters(shared);
    if (waiters->has_due || !rest_is_reached(self->rest))
        return false;
    *waiters = shared_block_waiters(shared); // one that was late for lack of a processor is back
    return !waiters->has_due && changes == shared->waiter_changes;
}

// Begins the vigil if need be. Each time that patience runs out, there is half as much left.
static bool loses_patience(timekeeper *self, vigil *since)
{
    if (!since->real_start)
        *since = (vigil){real_nanoseconds(), rest_processor_seconds(self->rest)};
    double waited = (double)(real_nanoseconds() - since->real_start) / 1e9;
    patience_limits *limits = &self->patience;
    if (waited < limits->work ||
        (waited < limits->real &&
         rest_processor_seconds(self->rest) - since->processor_start < limits->work))
        return false;
    *limits = (patience_limits){limits->work / 2, limits->real / 2};
    *since = (vigil){0};
    return true;
}

// The longer something has taken, the less often it is looked at.
static int64_t pause_after(int64_t real_start)
{
    return PXI_MIN(PXI_MAX((real_nanoseconds() - real_start) / 8, SHORTEST_PAUSE), LONGEST_PAUSE);
}

static void note_restless(timekeeper *self, const char *thread)
{
    if (!self->restless_thread || !*self->restless_thread) {
        free(self->restless_thread);
        self->restless_thread = text_as_utf8(or_empty(thread));
    }
}

// Ends a sleep that is part of a job once it has really passed. The clock stays where it is.
static void let_work_go_on(struct capture_waiter *work)
{
    if (real_nanoseconds() >= work->real_end - HEAD_START)
        work->deadline = 0;
}

// Gives the waiters as they were at rest, or none if the program did not come to rest.
static waiter_summary await_rest(timekeeper *self)
{
    int64_t start = real_nanoseconds();
    for (vigil since = {0}; !self->stopping;) {
        waiter_summary waiters;
        if (!is_at_rest(self, &waiters)) {
            bool is_brief = !self->shared->needs_rest;
            if (is_brief && real_nanoseconds() - start >= CAPTURE_BRIEF_WAIT)
                break;
            if (is_brief || !loses_patience(self, &since)) {
                struct timespec pause = capture_timespec(pause_after(start));
                nanosleep(&pause, NULL);
                continue;
            }
            note_restless(self, rest_excuse_workers(self->rest));
            break;
        }
        if (!waiters.work || !self->shared->awaits_work || !self->shared->needs_rest)
            return waiters;
        let_work_go_on(waiters.work);
        nanosleep(&(struct timespec){.tv_nsec = CLOCK_MILLISECOND}, NULL);
        since = (vigil){0};
    }
    return (waiter_summary){0};
}

// The clock stops at each deadline on its way, so that waits end in order.
static void serve_held_frame(timekeeper *self)
{
    struct capture_shared *shared = self->shared;
    uint32_t request = shared->rests_asked;
    int64_t target = shared->advance_to;
    int64_t shortest_hop = (PXI_MAX(target, 0) - PXI_MAX(shared->now, 0)) / MOST_STOPS_IN_A_STEP;
    for (int stops = 0; stops <= MOST_STOPS_IN_A_STEP + 1; stops++) {
        waiter_summary waiters = await_rest(self);
        int64_t deadline = waiters.next ? waiters.next->deadline : INT64_MAX;
        if (deadline > target)
            break;
        capture_move_clock(&shared->now,
                           PXI_MIN(PXI_MAX(deadline, shared->now + shortest_hop), target));
    }
    capture_move_clock(&shared->now, target);
    self->overdue = (vigil){0};
    shared->rests_given = request;
    capture_announce_change(&shared->rests_given);
}

static void report_idle(timekeeper *self)
{
    self->watch.found_idle = true;
    eventfd_write(self->idle_file, 1);
}

static bool watch_ends_first(const idle_watch *watch, const waiter_summary *waiters)
{
    return watch->is_on && (watch->kind == WATCH_WHILE_HELD || !waiters->work) &&
           (!waiters->next || waiters->next->deadline > watch->end);
}

// When, in real time, the clock is next to move without a frame. INT64_MAX for never.
static int64_t next_move(const timekeeper *self, const waiter_summary *waiters)
{
    if (watch_ends_first(&self->watch, waiters))
        return self->watch.real_end;
    const struct capture_waiter *next = waiters->work ? waiters->work : waiters->next;
    if (!next || !self->shared->keeps_time)
        return INT64_MAX;
    int64_t driver_wait = waiters->has_leader       ? 0
                          : self->has_outside_waits ? OUTSIDE_DRIVER_WAIT
                                                    : DRIVER_WAIT;
    return PXI_MAX(PXI_MAX(next->real_end, HEAD_START) - HEAD_START,
                   self->real_frame_time + driver_wait);
}

// A thread that never rests may be waiting for one that sleeps. So the waits are left to end in
// real time until the next frame.
static void note_unrest(timekeeper *self)
{
    if (!self->shared->is_stalled && loses_patience(self, &self->overdue))
        self->shared->is_stalled = self->has_stalled = true;
    if (self->shared->is_stalled && self->watch.is_on && self->watch.kind != WATCH_FOR_REST &&
        real_nanoseconds() >= self->watch.real_end)
        report_idle(self);
}

// Gives the pause before the next look. Call with the lock held.
static int64_t serve_between_frames(timekeeper *self)
{
    struct capture_shared *shared = self->shared;
    if (self->frames != shared->frames) {
        self->frames = shared->frames;
        self->real_frame_time = real_nanoseconds();
        self->overdue = (vigil){0};
    }
    waiter_summary waiters = shared_block_waiters(shared);
    int64_t due = self->watch.found_idle ? INT64_MAX : next_move(self, &waiters);
    if (due > real_nanoseconds()) {
        self->overdue = (vigil){0};
        // A waiter that is due soon changes what is to be done, and may do so without a nudge.
        return PXI_MIN(due - real_nanoseconds(),
                       waiters.has_due ? CLOCK_MILLISECOND : PAUSE_WITH_NOTHING_TO_DO);
    }
    uint32_t own_holds = self->watch.is_on && self->watch.kind == WATCH_WHILE_HELD;
    if (shared->holds > own_holds) {
        self->overdue = (vigil){0};
        return CLOCK_MILLISECOND;
    }
    if (!is_at_rest(self, &waiters)) {
        note_unrest(self);
        return pause_after(self->overdue.real_start);
    }
    if (shared->holds > own_holds || next_move(self, &waiters) > real_nanoseconds())
        return SHORTEST_PAUSE;
    self->overdue = (vigil){0};
    if (watch_ends_first(&self->watch, &waiters)) {
        capture_move_clock(&shared->now, self->watch.end);
        report_idle(self);
    } else if (waiters.work) {
        let_work_go_on(waiters.work);
    } else {
        capture_move_clock(&shared->now, waiters.next->deadline);
    }
    return SHORTEST_PAUSE;
}

static void *keep_time(void *argument)
{
    timekeeper *self = argument;
    struct capture_shared *shared = self->shared;
    for (;;) {
        shared->real_next_look = INT64_MAX;
        uint32_t nudges = shared->nudges;
        if (self->stopping)
            return NULL;
        if (shared->rests_asked != shared->rests_given) {
            shared->real_next_look = 0;
            serve_held_frame(self);
            continue;
        }
        pthread_mutex_lock(&self->lock);
        int64_t pause = PXI_MAX(serve_between_frames(self), SHORTEST_PAUSE);
        pthread_mutex_unlock(&self->lock);
        shared->real_next_look = real_nanoseconds() + pause;
        capture_await_change(&shared->nudges, nudges, pause);
    }
}

timekeeper *timekeeper_create(struct capture_shared *shared, patience_limits patience,
                              pxi_error *error)
{
    int idle_file = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (idle_file < 0) {
        pxi_error_set_errno(error, "cannot start the program's clock");
        return NULL;
    }
    return DUPLICATE(
        &(timekeeper){shared, idle_file, .patience = patience, .lock = PTHREAD_MUTEX_INITIALIZER});
}

bool timekeeper_start(timekeeper *self, pid_t supervisor, pid_t server, pxi_error *error)
{
    self->rest = rest_watch_create(supervisor, server);
    errno = pthread_create(&self->thread, NULL, keep_time, self);
    self->is_running = errno == 0;
    return self->is_running || pxi_fail_errno(error, "cannot start the program's clock");
}

void timekeeper_stop(timekeeper *self)
{
    struct capture_shared *shared = self->shared;
    self->stopping = true;
    shared->keeps_time = false;
    capture_nudge_tool(shared);
    if (self->is_running)
        pthread_join(self->thread, NULL);
    self->is_running = false;
    // Counts this far ahead also answer the requests that are still to come.
    shared->rests_given = shared->rests_asked + INT32_MAX / 2;
    capture_announce_change(&shared->rests_given);
}

void timekeeper_free(timekeeper *self)
{
    if (!self)
        return;
    close(self->idle_file);
    rest_watch_free(self->rest);
    free(self->restless_thread);
    free(self);
}

void timekeeper_expect_outside_waits(timekeeper *self)
{
    if (self)
        self->has_outside_waits = true;
}

static void set_watch(timekeeper *self, bool on, watch_kind kind, int64_t span)
{
    pthread_mutex_lock(&self->lock);
    bool changes = on || self->watch.is_on;
    self->watch =
        (idle_watch){on, false, kind, self->shared->now + span, real_nanoseconds() + span};
    pthread_mutex_unlock(&self->lock);
    if (changes)
        capture_nudge_tool(self->shared);
}

void timekeeper_watch_for_idleness(timekeeper *self, watch_kind kind, int64_t span)
{
    set_watch(self, true, kind, span);
}

void timekeeper_end_watch(timekeeper *self)
{
    set_watch(self, false, WATCH_FOR_REST, 0);
}

int timekeeper_idle_file(const timekeeper *self)
{
    return self->idle_file;
}

bool timekeeper_found_idle(timekeeper *self)
{
    eventfd_read(self->idle_file, &(eventfd_t){0});
    pthread_mutex_lock(&self->lock);
    bool idle = self->watch.found_idle;
    pthread_mutex_unlock(&self->lock);
    return idle;
}

const char *timekeeper_restless_thread(const timekeeper *self)
{
    return self->restless_thread;
}

bool timekeeper_lost_patience(const timekeeper *self)
{
    return self->has_stalled || self->restless_thread;
}
