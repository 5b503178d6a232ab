// The C library's sleeps and timed waits, made to follow the stepped clock.
#undef _FORTIFY_SOURCE // its inline wrappers have the names defined here
#include <stdint.h>

#pragma GCC visibility push(default)
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <threads.h>
#include <unistd.h>
#pragma GCC visibility pop

#include "capture/preload/clock.h"
#include "capture/preload/hook.h"
#include "capture/preload/libc.h"
#include "capture/preload/timed_wait.h"

#include <alloca.h>

// Anything else is for the C library to refuse. It lets a few be NULL against its headers.
static bool is_valid(const struct timespec *volatile time)
{
    return time && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < CLOCK_SECOND;
}

// 0 for a wait that has no limit, or does not wait.
static int64_t span_of(const struct timespec *span)
{
    return is_valid(span) ? clock_nanoseconds(span) : 0;
}

#define IS_STEPPED(span) ((span) > 0 && clock_is_stepped_for(HOOK_CALLER()))

#define BEFORE_POLL(count) \
    ((count) > 0 && clock_is_stepped_for(HOOK_CALLER()) ? timed_wait_before_poll() : (void)0)

// Gives 0, or an error's number.
static int sleep_through(struct timed_wait wait, struct timespec *left)
{
    int result;
    do {
        struct timespec slice = capture_timespec(wait.slice);
        result = LIBC_REAL(clock_nanosleep)(CLOCK_MONOTONIC, 0, &slice, NULL);
    } while (timed_wait_goes_on(&wait, result == 0));
    if (result != 0 && left)
        *left = capture_timespec(timed_wait_left(&wait));
    return result;
}

// Gives 0, or -1 with errno set.
static int sleep_for(int64_t span, struct timespec *left)
{
    int result = sleep_through(timed_wait_for(span, WAIT_SLEEP), left);
    if (result != 0)
        errno = result;
    return result ? -1 : 0;
}

HOOK_EXPORT unsigned sleep(unsigned seconds)
{
    struct timespec left;
    if (!IS_STEPPED(seconds))
        return LIBC_REAL(sleep)(seconds);
    return sleep_for(seconds * CLOCK_SECOND, &left) == 0 ? 0 : (unsigned)left.tv_sec;
}

HOOK_EXPORT int usleep(useconds_t span)
{
    return IS_STEPPED(span) ? sleep_for(span * CLOCK_MICROSECOND, NULL) : LIBC_REAL(usleep)(span);
}

HOOK_EXPORT int nanosleep(const struct timespec *span, struct timespec *left)
{
    return IS_STEPPED(span_of(span)) ? sleep_for(span_of(span), left)
                                     : LIBC_REAL(nanosleep)(span, left);
}

HOOK_EXPORT int thrd_sleep(const struct timespec *span, struct timespec *left)
{
    return IS_STEPPED(span_of(span)) ? sleep_for(span_of(span), left)
                                     : LIBC_REAL(thrd_sleep)(span, left);
}

HOOK_EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                                struct timespec *left)
{
    if ((clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC && clock != CLOCK_BOOTTIME) ||
        !IS_STEPPED(span_of(time)))
        return LIBC_REAL(clock_nanosleep)(clock, flags, time, left);
    return flags & TIMER_ABSTIME ? sleep_through(timed_wait_until(clock_since_origin(time)), NULL)
                                 : sleep_through(timed_wait_for(span_of(time), WAIT_SLEEP), left);
}

static int poll_for(int64_t span, struct pollfd *files, nfds_t count, const sigset_t *mask)
{
    struct timed_wait wait = timed_wait_for(span, count > 0 ? WAIT_ON_FILES : WAIT_SLEEP);
    int result;
    do {
        struct timespec slice = capture_timespec(wait.slice);
        result = LIBC_REAL(ppoll)(files, count, &slice, mask);
    } while (timed_wait_goes_on(&wait, result == 0));
    return result;
}

HOOK_EXPORT int poll(struct pollfd *files, nfds_t count, int span)
{
    BEFORE_POLL(count);
    return IS_STEPPED(span) ? poll_for(span * CLOCK_MILLISECOND, files, count, NULL)
                            : LIBC_REAL(poll)(files, count, span);
}

HOOK_EXPORT int ppoll(struct pollfd *files, nfds_t count, const struct timespec *span,
                      const sigset_t *mask)
{
    BEFORE_POLL(count);
    return IS_STEPPED(span_of(span)) ? poll_for(span_of(span), files, count, mask)
                                     : LIBC_REAL(ppoll)(files, count, span, mask);
}

// NOLINTBEGIN(bugprone-reserved-identifier)
HOOK_EXPORT int __poll_chk(struct pollfd *files, nfds_t count, int span, size_t size);
int __poll_chk(struct pollfd *files, nfds_t count, int span, size_t size)
{
    BEFORE_POLL(count);
    return count <= size / sizeof *files && IS_STEPPED(span)
               ? poll_for(span * CLOCK_MILLISECOND, files, count, NULL)
               : LIBC_REAL(__poll_chk)(files, count, span, size);
}

HOOK_EXPORT int __ppoll_chk(struct pollfd *files, nfds_t count, const struct timespec *span,
                            const sigset_t *mask, size_t size);
int __ppoll_chk(struct pollfd *files, nfds_t count, const struct timespec *span,
                const sigset_t *mask, size_t size)
{
    BEFORE_POLL(count);
    return count <= size / sizeof *files && IS_STEPPED(span_of(span))
               ? poll_for(span_of(span), files, count, mask)
               : LIBC_REAL(__ppoll_chk)(files, count, span, mask, size);
}
// NOLINTEND(bugprone-reserved-identifier)

// A slice that runs out clears the sets, so each starts from a copy. Changes *span to what is left.
static int select_for(int64_t *span, int count, fd_set *sets[3], const sigset_t *mask)
{
    size_t size = ((size_t)count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask);
    char *copies = alloca(3 * size + 1);
    for (size_t i = 0; i < 3; i++)
        if (sets[i])
            memcpy(copies + i * size, sets[i], size);
    struct timed_wait wait = timed_wait_for(*span, count > 0 ? WAIT_ON_FILES : WAIT_SLEEP);
    int result;
    do {
        for (size_t i = 0; i < 3; i++)
            if (sets[i])
                memcpy(sets[i], copies + i * size, size);
        struct timespec slice = capture_timespec(wait.slice);
        result = LIBC_REAL(pselect)(count, sets[0], sets[1], sets[2], &slice, mask);
    } while (timed_wait_goes_on(&wait, result == 0));
    *span = result == 0 ? 0 : timed_wait_left(&wait);
    return result;
}

// Some programs give the limit on open files as the count, though their sets are smaller.
static int within_a_set(int count)
{
    return count > FD_SETSIZE && count >= getdtablesize() ? FD_SETSIZE : count;
}

HOOK_EXPORT int select(int count, fd_set *in, fd_set *out, fd_set *other, struct timeval *limit)
{
    int64_t span =
        limit && limit->tv_sec >= 0 && limit->tv_usec >= 0
            ? span_of(&(struct timespec){limit->tv_sec, 0}) + limit->tv_usec * CLOCK_MICROSECOND
            : 0;
    if (count < 0 || !IS_STEPPED(span))
        return LIBC_REAL(select)(count, in, out, other, limit);
    int result = select_for(&span, within_a_set(count), (fd_set *[]){in, out, other}, NULL);
    *limit = (struct timeval){span / CLOCK_SECOND, span % CLOCK_SECOND / CLOCK_MICROSECOND};
    return result;
}

HOOK_EXPORT int pselect(int count, fd_set *in, fd_set *out, fd_set *other,
                        const struct timespec *limit, const sigset_t *mask)
{
    int64_t span = span_of(limit);
    if (count < 0 || !IS_STEPPED(span))
        return LIBC_REAL(pselect)(count, in, out, other, limit, mask);
    return select_for(&span, within_a_set(count), (fd_set *[]){in, out, other}, mask);
}

// A slice shorter than a millisecond, which epoll cannot express, is spent in ppoll.
static int epoll_for(int span, int file, struct epoll_event *events, int count,
                     const sigset_t *mask)
{
    struct timed_wait wait = timed_wait_for(span * CLOCK_MILLISECOND, WAIT_ON_FILES);
    int result;
    do {
        struct timespec slice = capture_timespec(wait.slice);
        int whole = (int)(wait.slice / CLOCK_MILLISECOND);
        result = whole ? 0 : LIBC_REAL(ppoll)(&(struct pollfd){file, POLLIN, 0}, 1, &slice, mask);
        if (result >= 0)
            result = LIBC_REAL(epoll_pwait)(file, events, count, whole, mask);
    } while (timed_wait_goes_on(&wait, result == 0));
    return result;
}

HOOK_EXPORT int epoll_wait(int file, struct epoll_event *events, int count, int span)
{
    return IS_STEPPED(span) ? epoll_for(span, file, events, count, NULL)
                            : LIBC_REAL(epoll_wait)(file, events, count, span);
}

HOOK_EXPORT int epoll_pwait(int file, struct epoll_event *events, int count, int span,
                            const sigset_t *mask)
{
    return IS_STEPPED(span) ? epoll_for(span, file, events, count, mask)
                            : LIBC_REAL(epoll_pwait)(file, events, count, span, mask);
}

// A condition variable forgets a signal that comes between two slices. So signals are counted, and
// a wait that may have missed one returns as if woken, which the standards allow at any time.
static _Atomic uint32_t *signals_of(const void *condition)
{
    static _Atomic uint32_t counts[4093];
    return &counts[(uintptr_t)condition % HOOK_COUNT(counts)];
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SIGNAL(name, type)                 \
    HOOK_EXPORT int name(type *condition)  \
    {                                      \
        ++*signals_of(condition);          \
        return LIBC_REAL(name)(condition); \
    }
SIGNAL(pthread_cond_signal, pthread_cond_t)
SIGNAL(pthread_cond_broadcast, pthread_cond_t)
SIGNAL(cnd_signal, cnd_t)
SIGNAL(cnd_broadcast, cnd_t)

// These have a last parameter `deadline`. `condition` is NULL for anything else that is waited for.
#define WAIT_UNTIL(name, timed_out, condition, parameters, ...)                  \
    HOOK_EXPORT int name parameters                                              \
    {                                                                            \
        if (!is_valid(deadline) || !clock_is_stepped_for(HOOK_CALLER()))         \
            return LIBC_REAL(name)(__VA_ARGS__, deadline);                       \
        const void *signalled = condition;                                       \
        uint32_t signals = *signals_of(signalled);                               \
        struct timed_wait wait = timed_wait_until(clock_since_origin(deadline)); \
        int result;                                                              \
        do {                                                                     \
            struct timespec real = clock_real_deadline(deadline, wait.slice);    \
            result = LIBC_REAL(name)(__VA_ARGS__, &real);                        \
            if (signalled && (timed_out) && signals != *signals_of(signalled))   \
                result = 0;                                                      \
        } while (timed_wait_goes_on(&wait, timed_out));                          \
        return result;                                                           \
    }
#define DEADLINE const struct timespec *deadline
#define BY_RESULT (result == ETIMEDOUT)
#define BY_ERRNO (result < 0 && errno == ETIMEDOUT)

// clang-format off
WAIT_UNTIL(pthread_cond_timedwait, BY_RESULT, condition,
           (pthread_cond_t *condition, pthread_mutex_t *mutex, DEADLINE), condition, mutex)
WAIT_UNTIL(pthread_cond_clockwait, BY_RESULT, condition,
           (pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock, DEADLINE),
           condition, mutex, clock)
WAIT_UNTIL(cnd_timedwait, result == thrd_timedout, condition,
           (cnd_t *condition, mtx_t *mutex, DEADLINE), condition, mutex)
WAIT_UNTIL(mtx_timedlock, result == thrd_timedout, NULL, (mtx_t *mutex, DEADLINE), mutex)
WAIT_UNTIL(pthread_mutex_timedlock, BY_RESULT, NULL, (pthread_mutex_t *mutex, DEADLINE), mutex)
WAIT_UNTIL(pthread_mutex_clocklock, BY_RESULT, NULL,
           (pthread_mutex_t *mutex, clockid_t clock, DEADLINE), mutex, clock)
WAIT_UNTIL(pthread_rwlock_timedrdlock, BY_RESULT, NULL, (pthread_rwlock_t *lock, DEADLINE), lock)
WAIT_UNTIL(pthread_rwlock_timedwrlock, BY_RESULT, NULL, (pthread_rwlock_t *lock, DEADLINE), lock)
WAIT_UNTIL(pthread_rwlock_clockrdlock, BY_RESULT, NULL,
           (pthread_rwlock_t *lock, clockid_t clock, DEADLINE), lock, clock)
WAIT_UNTIL(pthread_rwlock_clockwrlock, BY_RESULT, NULL,
           (pthread_rwlock_t *lock, clockid_t clock, DEADLINE), lock, clock)
WAIT_UNTIL(pthread_timedjoin_np, BY_RESULT, NULL, (pthread_t thread, void **value, DEADLINE),
           thread, value)
WAIT_UNTIL(sem_timedwait, BY_ERRNO, NULL, (sem_t *semaphore, DEADLINE), semaphore)
WAIT_UNTIL(sem_clockwait, BY_ERRNO, NULL, (sem_t *semaphore, clockid_t clock, DEADLINE),
           semaphore, clock)
// clang-format on

// NOLINTEND(bugprone-macro-parentheses)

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

    int operation = number == CAPTURE_FUTEX_CALL ? (int)b & FUTEX_CMD_MASK : -1;
    if ((operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET) || !IS_STEPPED(span_of(time)))
        return LIBC_REAL(syscall)(number, a, b, c, time, e, f);
    bool relative = operation == FUTEX_WAIT;
    struct timed_wait wait = relative ? timed_wait_for(span_of(time), WAIT_ON_THREADS)
                                      : timed_wait_until(clock_since_origin(time));
    long result;
    do {
        struct timespec real =
            relative ? capture_timespec(wait.slice) : clock_real_deadline(time, wait.slice);
        result = LIBC_REAL(syscall)(number, a, b, c, &real, e, f);
    } while (timed_wait_goes_on(&wait, BY_ERRNO));
    return result;
}
