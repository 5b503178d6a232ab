// The C library's allocators, locks and waits, each passed on to the next library that has it.
#undef _FORTIFY_SOURCE // its inline wrappers have the names defined here
#include <stdint.h>

#pragma GCC visibility push(default)
#include "capture/heap/listener.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <stdlib.h>
#include <threads.h>
#include <unistd.h>
#pragma GCC visibility pop

#include "capture/preload/hook.h"
#include "capture/preload/libc.h"
#include "capture/shared.h"

static const struct heap_listener nobody;
static _Atomic(const struct heap_listener *) listener = &nobody;

void pixinspect_heap_listen(const struct heap_listener *new_listener)
{
    listener = new_listener;
}

// For libc.c, which this library shares with the hook.
dlsym_function lookup_real_dlsym(void)
{
    return dlsym;
}

static void *counted(void *block, size_t size, const void *caller)
{
    if (block && listener->allocated)
        listener->allocated(size, caller);
    return block;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ALLOCATOR(name, parameters, ...)                                   \
    void *name parameters                                                  \
    {                                                                      \
        return counted(LIBC_REAL(name)(__VA_ARGS__), size, HOOK_CALLER()); \
    }
// clang-format off
ALLOCATOR(malloc, (size_t size), size)
ALLOCATOR(valloc, (size_t size), size)
ALLOCATOR(pvalloc, (size_t size), size)
ALLOCATOR(realloc, (void *block, size_t size), block, size)
ALLOCATOR(memalign, (size_t alignment, size_t size), alignment, size)
ALLOCATOR(aligned_alloc, (size_t alignment, size_t size), alignment, size)
// clang-format on

// Before glibc 2.34, dlsym calls calloc, and does without if that fails.
void *calloc(size_t count, size_t size)
{
    static _Thread_local volatile bool is_looking;
    if (is_looking)
        return NULL;
    is_looking = true;
    __typeof__(&calloc) real = LIBC_REAL(calloc);
    is_looking = false;
    return counted(real(count, size), count * size, HOOK_CALLER());
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    int failure = LIBC_REAL(posix_memalign)(block, alignment, size);
    if (!failure)
        counted(*block, size, HOOK_CALLER());
    return failure;
}

#define TIMED(is_lock, call)                                          \
    struct heap_wait wait = listener->blocks(is_lock, HOOK_CALLER()); \
    int result = call;                                                \
    listener->resumes(wait, is_lock);                                 \
    return result

// Each has a first parameter `lock`. An attempt that does not find it busy has the last word.
#define LOCK(name, attempt, busy, parameters, ...) \
    int name parameters                            \
    {                                              \
        __typeof__(&name) real = LIBC_REAL(name);  \
        if (!listener->blocks)                     \
            return real(__VA_ARGS__);              \
        int attempted = attempt(lock);             \
        if (attempted != (busy))                   \
            return attempted;                      \
        TIMED(true, real(__VA_ARGS__));            \
    }
#define WAIT(name, parameters, ...)               \
    int name parameters                           \
    {                                             \
        __typeof__(&name) real = LIBC_REAL(name); \
        if (!listener->blocks)                    \
            return real(__VA_ARGS__);             \
        TIMED(false, real(__VA_ARGS__));          \
    }
#define END const struct timespec *end
#define TIMED_LOCKS(plain, timed, clocked, attempt, type)      \
    LOCK(plain, attempt, EBUSY, (type * lock), lock)           \
    LOCK(timed, attempt, EBUSY, (type * lock, END), lock, end) \
    LOCK(clocked, attempt, EBUSY, (type * lock, clockid_t clock, END), lock, clock, end)

// clang-format off
TIMED_LOCKS(pthread_mutex_lock, pthread_mutex_timedlock, pthread_mutex_clocklock,
            pthread_mutex_trylock, pthread_mutex_t)
TIMED_LOCKS(pthread_rwlock_rdlock, pthread_rwlock_timedrdlock, pthread_rwlock_clockrdlock,
            pthread_rwlock_tryrdlock, pthread_rwlock_t)
TIMED_LOCKS(pthread_rwlock_wrlock, pthread_rwlock_timedwrlock, pthread_rwlock_clockwrlock,
            pthread_rwlock_trywrlock, pthread_rwlock_t)
LOCK(pthread_spin_lock, pthread_spin_trylock, EBUSY, (pthread_spinlock_t *lock), lock)
LOCK(mtx_lock, mtx_trylock, thrd_busy, (mtx_t *lock), lock)
LOCK(mtx_timedlock, mtx_trylock, thrd_busy, (mtx_t *lock, END), lock, end)

WAIT(pthread_cond_wait, (pthread_cond_t *signal, pthread_mutex_t *mutex), signal, mutex)
WAIT(pthread_cond_timedwait, (pthread_cond_t *signal, pthread_mutex_t *mutex, END),
     signal, mutex, end)
WAIT(pthread_cond_clockwait, (pthread_cond_t *signal, pthread_mutex_t *mutex, clockid_t clock, END),
     signal, mutex, clock, end)
WAIT(cnd_wait, (cnd_t *signal, mtx_t *mutex), signal, mutex)
WAIT(cnd_timedwait, (cnd_t *signal, mtx_t *mutex, END), signal, mutex, end)
WAIT(sem_wait, (sem_t *semaphore), semaphore)
WAIT(sem_timedwait, (sem_t *semaphore, END), semaphore, end)
WAIT(sem_clockwait, (sem_t *semaphore, clockid_t clock, END), semaphore, clock, end)
WAIT(pthread_barrier_wait, (pthread_barrier_t *barrier), barrier)
WAIT(pthread_join, (pthread_t thread, void **value), thread, value)
WAIT(thrd_join, (thrd_t thread, int *value), thread, value)
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

// The mutexes of Qt, GLib and Rust wait on futexes themselves, while the word is 2 or 3. A
// condition may do so too, but its word counts signals, and so has risen by the time that it is
// woken.
long syscall(long number, ...)
{
    va_list list;
    va_start(list, number);
    const _Atomic uint32_t *word = va_arg(list, const _Atomic uint32_t *);
    long b = va_arg(list, long), c = va_arg(list, long), d = va_arg(list, long);
    long e = va_arg(list, long), f = va_arg(list, long);
    va_end(list);

    __typeof__(&syscall) real = LIBC_REAL(syscall);
    int operation = number == CAPTURE_FUTEX_CALL ? (int)b & FUTEX_CMD_MASK : -1;
    if (!listener->blocks || (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET))
        return real(number, word, b, c, d, e, f);
    uint32_t expected = (uint32_t)c;
    bool may_be_lock = expected == 2 || expected == 3;
    struct heap_wait wait = listener->blocks(may_be_lock, HOOK_CALLER());
    long result = real(number, word, b, c, d, e, f);
    bool has_ended = result == 0 || errno == EAGAIN;
    listener->resumes(wait, may_be_lock && has_ended && *word <= expected);
    return result;
}
