// Sleeps and timed waits under the stepped clock. Each takes as long as it was asked to, because
// other threads and processes live in real time, and then moves its thread's clock.
#undef _FORTIFY_SOURCE // its inline wrappers have the names defined here
#include "capture/preload/clock.h"
#include "capture/preload/hook.h"
#include "capture/preload/libc.h"

#pragma GCC visibility push(default)
#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <threads.h>
#include <unistd.h>
#pragma GCC visibility pop

#define MILLISECOND (CLOCK_SECOND / 1000)
#define MICROSECOND (MILLISECOND / 1000)

// The system call that takes this build's struct timespec.
#ifdef SYS_futex_time64
#define FUTEX_CALL (sizeof(time_t) > sizeof(long) ? SYS_futex_time64 : SYS_futex)
#else
#define FUTEX_CALL SYS_futex
#endif

static int64_t span_of(const struct timespec *span)
{
    return span ? clock_nanoseconds(span) : 0;
}

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-reserved-identifier)

// These return 0 when the whole span has passed.
#define WAIT_FOR(type, name, parameters, arguments, span, on_files)           \
    HOOK_EXPORT type name parameters;                                         \
    type name parameters                                                      \
    {                                                                         \
        int64_t asked = span;                                                 \
        type result = LIBC_REAL(name) arguments;                              \
        if (result == 0 && asked > 0 && clock_is_stepped_for(HOOK_CALLER()))  \
            (on_files) ? clock_files_were_silent(asked) : clock_slept(asked); \
        return result;                                                        \
    }

// clang-format off
WAIT_FOR(unsigned, sleep, (unsigned seconds), (seconds), seconds * CLOCK_SECOND, false)
WAIT_FOR(int, usleep, (useconds_t span), (span), span * MICROSECOND, false)
WAIT_FOR(int, nanosleep, (const struct timespec *span, struct timespec *left), (span, left),
         span_of(span), false)
WAIT_FOR(int, thrd_sleep, (const struct timespec *span, struct timespec *left), (span, left),
         span_of(span), false)
WAIT_FOR(int, poll, (struct pollfd *files, nfds_t count, int span), (files, count, span),
         span * MILLISECOND, count > 0)
WAIT_FOR(int, __poll_chk, (struct pollfd *files, nfds_t count, int span, size_t size),
         (files, count, span, size), span * MILLISECOND, count > 0)
WAIT_FOR(int, ppoll,
         (struct pollfd *files, nfds_t count, const struct timespec *span, const sigset_t *mask),
         (files, count, span, mask), span_of(span), count > 0)
WAIT_FOR(int, select, (int count, fd_set *in, fd_set *out, fd_set *other, struct timeval *span),
         (count, in, out, other, span),
         span ? span_of(&(struct timespec){span->tv_sec, 0}) + span->tv_usec * MICROSECOND : 0,
         count > 0)
WAIT_FOR(int, pselect,
         (int count, fd_set *in, fd_set *out, fd_set *other, const struct timespec *span,
          const sigset_t *mask),
         (count, in, out, other, span, mask), span_of(span), count > 0)
WAIT_FOR(int, epoll_wait, (int file, struct epoll_event *events, int count, int span),
         (file, events, count, span), span * MILLISECOND, true)
WAIT_FOR(int, epoll_pwait,
         (int file, struct epoll_event *events, int count, int span, const sigset_t *mask),
         (file, events, count, span, mask), span * MILLISECOND, true)
// clang-format on

// These have a last parameter `deadline`. The C library lets a few be NULL against its headers.
#define WAIT_UNTIL(name, timed_out, parameters, ...)        \
    HOOK_EXPORT int name parameters                         \
    {                                                       \
        const struct timespec *volatile given = deadline;   \
        if (!given || !clock_is_stepped_for(HOOK_CALLER())) \
            return LIBC_REAL(name)(__VA_ARGS__, deadline);  \
        struct timespec real = clock_begin_wait(deadline);  \
        int result = LIBC_REAL(name)(__VA_ARGS__, &real);   \
        clock_end_wait(deadline, timed_out);                \
        return result;                                      \
    }
#define DEADLINE const struct timespec *deadline
#define BY_RESULT (result == ETIMEDOUT)
#define BY_ERRNO (result < 0 && errno == ETIMEDOUT)

// clang-format off
WAIT_UNTIL(pthread_cond_timedwait, BY_RESULT,
           (pthread_cond_t *condition, pthread_mutex_t *mutex, DEADLINE), condition, mutex)
WAIT_UNTIL(pthread_cond_clockwait, BY_RESULT,
           (pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock, DEADLINE),
           condition, mutex, clock)
WAIT_UNTIL(pthread_mutex_timedlock, BY_RESULT, (pthread_mutex_t *mutex, DEADLINE), mutex)
WAIT_UNTIL(pthread_mutex_clocklock, BY_RESULT, (pthread_mutex_t *mutex, clockid_t clock, DEADLINE),
           mutex, clock)
WAIT_UNTIL(pthread_rwlock_timedrdlock, BY_RESULT, (pthread_rwlock_t *lock, DEADLINE), lock)
WAIT_UNTIL(pthread_rwlock_timedwrlock, BY_RESULT, (pthread_rwlock_t *lock, DEADLINE), lock)
WAIT_UNTIL(pthread_rwlock_clockrdlock, BY_RESULT,
           (pthread_rwlock_t *lock, clockid_t clock, DEADLINE), lock, clock)
WAIT_UNTIL(pthread_rwlock_clockwrlock, BY_RESULT,
           (pthread_rwlock_t *lock, clockid_t clock, DEADLINE), lock, clock)
WAIT_UNTIL(pthread_timedjoin_np, BY_RESULT, (pthread_t thread, void **value, DEADLINE),
           thread, value)
WAIT_UNTIL(sem_timedwait, BY_ERRNO, (sem_t *semaphore, DEADLINE), semaphore)
WAIT_UNTIL(sem_clockwait, BY_ERRNO, (sem_t *semaphore, clockid_t clock, DEADLINE), semaphore, clock)
WAIT_UNTIL(cnd_timedwait, result == thrd_timedout, (cnd_t *condition, mtx_t *mutex, DEADLINE),
           condition, mutex)
WAIT_UNTIL(mtx_timedlock, result == thrd_timedout, (mtx_t *mutex, DEADLINE), mutex)
// clang-format on

// NOLINTEND(bugprone-macro-parentheses,bugprone-reserved-identifier)

HOOK_EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                                struct timespec *left)
{
    bool stepped = (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC) && time &&
                   clock_is_stepped_for(HOOK_CALLER());
    if (!stepped)
        return LIBC_REAL(clock_nanosleep)(clock, flags, time, left);
    struct timespec asked = *time;
    struct timespec real = flags & TIMER_ABSTIME ? clock_real_deadline(time) : asked;
    int result = LIBC_REAL(clock_nanosleep)(clock, flags, &real, left);
    if (result == 0 && flags & TIMER_ABSTIME)
        clock_reached(&asked);
    else if (result == 0)
        clock_slept(clock_nanoseconds(&asked));
    return result;
}

// Nothing shows that a thread has waited for a timer, until it finds that its clock has not moved
// and sets the timer again within the frame.
HOOK_EXPORT int timerfd_settime(int file, int flags, const struct itimerspec *value,
                                struct itimerspec *old)
{
    static _Thread_local struct {
        int file;
        int64_t steps;
        struct timespec deadline;
    } last;
    if (span_of(&value->it_value) == 0 || !clock_is_stepped_for(HOOK_CALLER())) {
        last.steps = -1;
        return LIBC_REAL(timerfd_settime)(file, flags, value, old);
    }
    struct timespec deadline =
        flags & TFD_TIMER_ABSTIME ? value->it_value : clock_deadline_after(&value->it_value);
    struct itimerspec left;
    if (last.file == file && last.steps == clock_steps() && timerfd_gettime(file, &left) == 0 &&
        span_of(&left.it_value) == 0)
        clock_reached(&last.deadline);
    last = (__typeof__(last)){file, clock_steps(), deadline};
    struct itimerspec real = *value;
    if (flags & TFD_TIMER_ABSTIME)
        real.it_value = clock_real_deadline(&deadline);
    return LIBC_REAL(timerfd_settime)(file, flags, &real, old);
}

// std::future and Rust's standard library wait on futexes themselves. Like the C library's own,
// this takes six arguments however many were passed, which a sanitizer must not see.
__attribute__((no_sanitize_address)) HOOK_EXPORT long syscall(long number, ...)
{
    va_list list;
    va_start(list, number);
    long a = va_arg(list, long), b = va_arg(list, long), c = va_arg(list, long);
    const struct timespec *time = va_arg(list, const struct timespec *);
    long e = va_arg(list, long), f = va_arg(list, long);
    va_end(list);

    int operation = number == FUTEX_CALL ? (int)b & FUTEX_CMD_MASK : -1;
    if ((operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET) || !time ||
        !clock_is_stepped_for(HOOK_CALLER()))
        return LIBC_REAL(syscall)(number, a, b, c, time, e, f);
    struct timespec real = operation == FUTEX_WAIT ? *time : clock_begin_wait(time);
    long result = LIBC_REAL(syscall)(number, a, b, c, &real, e, f);
    if (operation != FUTEX_WAIT)
        clock_end_wait(time, BY_ERRNO);
    else if (BY_ERRNO)
        clock_slept(clock_nanoseconds(time));
    return result;
}
