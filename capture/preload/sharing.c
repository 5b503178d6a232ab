#include "capture/preload/sharing.h"

#include "capture/preload/connection.h"
#include "capture/preload/context.h"
#include "capture/preload/hook.h"
#include "capture/preload/libc.h"
#include "capture/preload/modules.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <threads.h>

static struct capture_shared *_Atomic block;

static struct capture_shared *join(void)
{
    int file = connection_ask_for_shared_memory();
    void *memory = mmap(NULL, sizeof *block, PROT_READ | PROT_WRITE,
                        file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, file, 0);
    if (file >= 0)
        close(file);
    if (memory == MAP_FAILED) {
        hook_problem("the program has no memory left for the stepped clock");
        _exit(125);
    }
    return memory;
}

// This takes no lock, because signal handlers and allocators read the clock too.
struct capture_shared *sharing_block(void)
{
    if (block)
        return block;
    int saved_errno = errno;
    struct capture_shared *joined = join(), *none = NULL;
    if (!atomic_compare_exchange_strong(&block, &none, joined))
        munmap(joined, sizeof *joined);
    errno = saved_errno;
    return block;
}

bool sharing_is_presenter(void)
{
    int32_t presenter = 0, self = getpid();
    return atomic_compare_exchange_strong(&sharing_block()->presenter, &presenter, self) ||
           presenter == self;
}

struct capture_shared *sharing_begin_hold(void)
{
    struct capture_shared *held = block;
    if (held)
        held->holds++;
    return held;
}

void sharing_end_hold(struct capture_shared *held)
{
    if (held)
        held->holds--;
}

static void await_count(_Atomic uint32_t *count, uint32_t wanted)
{
    int saved_errno = errno;
    for (uint32_t seen; (int32_t)((seen = *count) - wanted) < 0;)
        capture_await_change(count, seen, -1);
    errno = saved_errno;
}

static void ask_for_rest(struct capture_shared *shared)
{
    uint32_t request = ++shared->rests_asked;
    capture_nudge_tool(shared);
    await_count(&shared->rests_given, request);
}

void sharing_await_rest_briefly(void)
{
    ask_for_rest(sharing_block());
}

void sharing_await_rest(int64_t time)
{
    struct capture_shared *shared = sharing_block();
    if (shared->keeps_time && shared->has_company) {
        capture_move_clock(&shared->advance_to, time);
        shared->needs_rest = true;
        ask_for_rest(shared);
        shared->needs_rest = false;
    }
    capture_move_clock(&shared->now, time);
}

void sharing_await_turn(uint32_t turn)
{
    await_count(&sharing_block()->turns_ended, turn);
}

bool sharing_start_thread(void *(*run)(void *))
{
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    pthread_t thread;
    // A sanitizer has to learn of the thread, and its function comes before the hook's own.
    __typeof__(&pthread_create) create =
        (__typeof__(&pthread_create))lookup_global("pthread_create");
    bool started = create(&thread, NULL, run, NULL) == 0;
    if (started)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return started;
}

// A program with one thread of its own has nothing to wait for, so its frames are not held.
static void note_company(const void *caller)
{
    if (hook_active() && hook_config.step_ns > 0 && modules_called_by_program(caller))
        sharing_block()->has_company = true;
}

static void note_child(void)
{
    if (block && context_any_made())
        block->has_company = true;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, note_child, NULL);
}

HOOK_EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*run)(void *), void *argument)
{
    note_company(HOOK_CALLER());
    return LIBC_REAL(pthread_create)(thread, attributes, run, argument);
}

HOOK_EXPORT int thrd_create(thrd_t *thread, thrd_start_t run, void *argument)
{
    note_company(HOOK_CALLER());
    return LIBC_REAL(thrd_create)(thread, run, argument);
}
