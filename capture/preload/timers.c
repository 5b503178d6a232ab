// The kernel's timers under the stepped clock: timerfd, timer_create and setitimer. A timer that
// the program sets is left unarmed. A thread of the hook's waits for its time, and then makes it
// expire at once.
#include <stdint.h>

#pragma GCC visibility push(default)
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <time.h>
#pragma GCC visibility pop

#include "capture/preload/clock.h"
#include "capture/preload/hook.h"
#include "capture/preload/libc.h"
#include "capture/preload/sharing.h"
#include "capture/preload/timed_wait.h"

#include <poll.h>

enum {
    MAX_TIMERS = 1024
};

enum timer_kind {
    TIMER_UNUSED,
    TIMER_FILE,
    TIMER_POSIX,
    TIMER_INTERVAL, // ITIMER_REAL
};

struct timer {
    enum timer_kind kind;
    intptr_t id;
    clockid_t clock;
    bool is_armed; // on the stepped clock
    int64_t deadline, period;
    int64_t unread; // the expiries that a file was last given
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct timer timers[MAX_TIMERS];
static size_t timers_used;
static _Atomic uint32_t changes;
static bool has_thread;

// Programs set timers in signal handlers.
static sigset_t lock_timers(void)
{
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    pthread_mutex_lock(&lock);
    return mask;
}

static void unlock_timers(const sigset_t *mask)
{
    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_SETMASK, mask, NULL);
}

static void forget_timers(void)
{
    pthread_mutex_init(&lock, NULL);
    timers_used = 0;
    has_thread = false;
}

__attribute__((constructor)) static void prepare(void)
{
    pthread_atfork(NULL, NULL, forget_timers);
}

static struct timer *find(enum timer_kind kind, intptr_t id)
{
    for (size_t i = 0; i < timers_used; i++)
        if (timers[i].kind == kind && timers[i].id == id)
            return &timers[i];
    return NULL;
}

// Timers on other clocks count processor time, and are left alone.
static void note_timer(enum timer_kind kind, intptr_t id, clockid_t clock)
{
    if (!hook_active() || hook_config.step_ns <= 0)
        return;
    bool follows = clock == CLOCK_MONOTONIC || clock == CLOCK_REALTIME || clock == CLOCK_BOOTTIME;
    sigset_t mask = lock_timers();
    struct timer *timer = find(kind, id);
    if (!timer)
        timer = find(TIMER_UNUSED, 0);
    if (!timer && timers_used < MAX_TIMERS)
        timer = &timers[timers_used++];
    if (timer)
        *timer = follows ? (struct timer){kind, id, .clock = clock} : (struct timer){0};
    unlock_timers(&mask);
}

// Setting a file's timer clears its count. The kernel counts several expiries for a periodic timer
// that began in the past, so this one is given a period as long as the clock allows.
static int expire_file(struct timer *timer, int64_t count)
{
    int file = (int)timer->id;
    bool is_unread = poll(&(struct pollfd){file, POLLIN, 0}, 1, 0) > 0;
    timer->unread = count + (is_unread ? timer->unread : 0);
    struct timespec real;
    LIBC_REAL(clock_gettime)(timer->clock, &real);
    int64_t period = clock_nanoseconds(&real) / timer->unread;
    struct itimerspec past = {
        capture_timespec(timer->unread > 1 ? period : 0),
        capture_timespec(clock_nanoseconds(&real) - 1 - (timer->unread - 1) * period)};
    return LIBC_REAL(timerfd_settime)(file, TFD_TIMER_ABSTIME, &past, NULL);
}

// A timer that the program has closed or deleted is forgotten.
static void expire(struct timer *timer, int64_t now)
{
    int64_t count = timer->period ? (now - timer->deadline) / timer->period + 1 : 1;
    timer->deadline += count * timer->period;
    timer->is_armed = timer->period > 0;
    int result;
    if (timer->kind == TIMER_FILE)
        result = expire_file(timer, count);
    else if (timer->kind == TIMER_POSIX)
        result = LIBC_REAL(timer_settime)((timer_t)timer->id, TIMER_ABSTIME,
                                          &(struct itimerspec){.it_value.tv_nsec = 1}, NULL);
    else
        result = kill(getpid(), SIGALRM);
    if (result != 0)
        *timer = (struct timer){0};
}

// Gives the next deadline, or INT64_MAX.
static int64_t expire_due_timers(void)
{
    int64_t now = clock_now(), next = INT64_MAX;
    pthread_mutex_lock(&lock);
    for (struct timer *timer = timers; timer < timers + timers_used; timer++) {
        if (timer->is_armed && timer->deadline <= now)
            expire(timer, now);
        if (timer->is_armed && timer->deadline < next)
            next = timer->deadline;
    }
    pthread_mutex_unlock(&lock);
    return next;
}

static void *run_timers(void *unused)
{
    for (;;) {
        uint32_t seen = changes;
        int64_t next = expire_due_timers();
        if (next == INT64_MAX) {
            capture_await_change(&changes, seen, -1);
            continue;
        }
        struct timed_wait wait = timed_wait_until(next);
        do
            capture_await_change(&changes, seen, wait.slice);
        while (timed_wait_goes_on(&wait, changes == seen));
    }
    return unused;
}

// Changes `setting`, which the kernel gave, if the timer is armed on the stepped clock.
static void correct_setting(enum timer_kind kind, intptr_t id, struct itimerspec *setting)
{
    if (!has_thread || !setting)
        return;
    sigset_t mask = lock_timers();
    const struct timer *timer = find(kind, id);
    if (timer && timer->is_armed) {
        int64_t left = timer->deadline - clock_now();
        *setting = (struct itimerspec){capture_timespec(timer->period),
                                       capture_timespec(left > 0 ? left : 1)};
    }
    unlock_timers(&mask);
}

// A process that neither reads the clock nor draws, such as `timeout`, keeps a real time limit.
static bool follows_clock(const struct itimerspec *value, const void *caller)
{
    return value && (unsigned long)value->it_value.tv_nsec < CLOCK_SECOND &&
           (unsigned long)value->it_interval.tv_nsec < CLOCK_SECOND &&
           clock_nanoseconds(&value->it_value) > 0 && clock_is_stepped_for(caller) &&
           (clock_is_in_use() || clock_nanoseconds(&value->it_interval) > 0);
}

// Sets the kernel's own timer. Gives 0, or -1 with errno set.
typedef int timer_setter(intptr_t id, int flags, const struct itimerspec *value,
                         struct itimerspec *old);

static int set_timer(enum timer_kind kind, timer_setter *set, intptr_t id, int flags,
                     const struct itimerspec *value, struct itimerspec *old, const void *caller)
{
    if (timers_used == 0)
        return set(id, flags, value, old);
    bool stepped = follows_clock(value, caller);
    struct itimerspec asked = value ? *value : (struct itimerspec){0}, before = {0};
    correct_setting(kind, id, &before);
    int64_t deadline = !stepped                ? 0
                       : flags & TIMER_ABSTIME ? clock_since_origin(&asked.it_value)
                                               : clock_now() + clock_nanoseconds(&asked.it_value);
    sigset_t mask = lock_timers();
    struct timer *timer = find(kind, id);
    stepped = stepped && timer && (has_thread || (has_thread = sharing_start_thread(run_timers)));
    int result = set(id, flags, stepped ? &(struct itimerspec){0} : value, old);
    if (result == 0 && timer) {
        *timer = (struct timer){kind,    id,       timer->clock,
                                stepped, deadline, .period = clock_nanoseconds(&asked.it_interval)};
        if (stepped && deadline <= clock_now())
            expire(timer, clock_now());
        changes++;
    }
    unlock_timers(&mask);
    if (result == 0 && old && clock_nanoseconds(&before.it_value) > 0)
        *old = before;
    if (result == 0 && stepped) {
        sharing_block()->has_company = true;
        capture_announce_change(&changes);
    }
    return result;
}

_Static_assert(TFD_TIMER_ABSTIME == TIMER_ABSTIME, "one flag serves both kinds of timer");

HOOK_EXPORT int timerfd_create(clockid_t clock, int flags)
{
    int file = LIBC_REAL(timerfd_create)(clock, flags);
    if (file >= 0)
        note_timer(TIMER_FILE, file, clock);
    return file;
}

static int set_file(intptr_t id, int flags, const struct itimerspec *value, struct itimerspec *old)
{
    return LIBC_REAL(timerfd_settime)((int)id, flags, value, old);
}

HOOK_EXPORT int timerfd_settime(int file, int flags, const struct itimerspec *value,
                                struct itimerspec *old)
{
    return set_timer(TIMER_FILE, set_file, file, flags, value, old, HOOK_CALLER());
}

HOOK_EXPORT int timerfd_gettime(int file, struct itimerspec *value)
{
    int result = LIBC_REAL(timerfd_gettime)(file, value);
    correct_setting(TIMER_FILE, file, result == 0 ? value : NULL);
    return result;
}

HOOK_EXPORT int timer_create(clockid_t clock, struct sigevent *restrict event,
                             timer_t *restrict timer)
{
    int result = LIBC_REAL(timer_create)(clock, event, timer);
    if (result == 0)
        note_timer(TIMER_POSIX, (intptr_t)*timer, clock);
    return result;
}

// The C library frees what some timers' ids point to, so these must not be used afterwards.
HOOK_EXPORT int timer_delete(timer_t timer)
{
    note_timer(TIMER_POSIX, (intptr_t)timer, CLOCK_PROCESS_CPUTIME_ID);
    return LIBC_REAL(timer_delete)(timer);
}

static int set_posix(intptr_t id, int flags, const struct itimerspec *value, struct itimerspec *old)
{
    return LIBC_REAL(timer_settime)((timer_t)id, flags, value, old);
}

HOOK_EXPORT int timer_settime(timer_t timer, int flags, const struct itimerspec *restrict value,
                              struct itimerspec *restrict old)
{
    return set_timer(TIMER_POSIX, set_posix, (intptr_t)timer, flags, value, old, HOOK_CALLER());
}

HOOK_EXPORT int timer_gettime(timer_t timer, struct itimerspec *value)
{
    int result = LIBC_REAL(timer_gettime)(timer, value);
    correct_setting(TIMER_POSIX, (intptr_t)timer, result == 0 ? value : NULL);
    return result;
}

static struct itimerspec in_nanoseconds(struct itimerval value)
{
    return (struct itimerspec){{value.it_interval.tv_sec, value.it_interval.tv_usec * 1000},
                               {value.it_value.tv_sec, value.it_value.tv_usec * 1000}};
}

static struct itimerval in_microseconds(struct itimerspec value)
{
    return (struct itimerval){{value.it_interval.tv_sec, value.it_interval.tv_nsec / 1000},
                              {value.it_value.tv_sec, value.it_value.tv_nsec / 1000}};
}

static int set_interval(intptr_t id, int flags, const struct itimerspec *value,
                        struct itimerspec *old)
{
    (void)flags;
    struct itimerval given = in_microseconds(*value), before;
    int result = LIBC_REAL(setitimer)((int)id, &given, &before);
    if (result == 0)
        *old = in_nanoseconds(before);
    return result;
}

HOOK_EXPORT int setitimer(__itimer_which_t which, const struct itimerval *restrict value,
                          struct itimerval *restrict old)
{
    if (which != ITIMER_REAL)
        return LIBC_REAL(setitimer)(which, value, old);
    static atomic_int noted_in;
    if (atomic_exchange(&noted_in, getpid()) != getpid())
        note_timer(TIMER_INTERVAL, which, CLOCK_MONOTONIC);
    struct itimerspec given = in_nanoseconds(value ? *value : (struct itimerval){0}), before;
    int result = set_timer(TIMER_INTERVAL, set_interval, which, 0, &given, &before, HOOK_CALLER());
    if (result == 0 && old)
        *old = in_microseconds(before);
    return result;
}

HOOK_EXPORT int getitimer(__itimer_which_t which, struct itimerval *value)
{
    int result = LIBC_REAL(getitimer)(which, value);
    if (result == 0) {
        struct itimerspec setting = in_nanoseconds(*value);
        correct_setting(TIMER_INTERVAL, which, &setting);
        *value = in_microseconds(setting);
    }
    return result;
}
