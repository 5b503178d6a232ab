#include "capture/memory/tallies.h"

#include "capture/heap/listener.h"
#include "capture/memory/callers.h"
#include "capture/memory/ledger.h"
#include "capture/preload/clock.h"
#include "capture/preload/extension.h"
#include "capture/preload/lookup.h"
#include "capture/preload/turns.h"
#include "capture/profile/records.h"

#include <errno.h>
#include <pthread.h>

static const struct capture_extension heap_extension = {.name = LEDGER_HEAP_EXTENSION};
CAPTURE_EXTENSION(heap_extension);
static const struct capture_extension locks_extension = {.name = LEDGER_LOCKS_EXTENSION};
CAPTURE_EXTENSION(locks_extension);

static _Thread_local bool presents, is_identifying;
static _Thread_local unsigned calls_heard;

bool tallies_are_wanted(void)
{
    return extension_active() == &heap_extension || extension_active() == &locks_extension;
}

// What a driver does for one of the hook's own GL calls is ours too.
static uint32_t identify(const void *address)
{
    calls_heard++;
    if (is_identifying || context_busy)
        return CALLERS_OURS;
    int saved_errno = errno;
    is_identifying = true;
    uint32_t caller = callers_identify(address);
    is_identifying = false;
    errno = saved_errno;
    return caller;
}

static void add(uint32_t caller, enum ledger_tally_kind kind, uint64_t amount)
{
    if (caller == CALLERS_OURS)
        return;
    callers_at(caller)->tallies[kind].amount += amount;
    callers_at(caller)->tallies[kind].count++;
}

static void allocated(size_t size, const void *address)
{
    add(identify(address), LEDGER_ALLOCATIONS, size);
}

// The stack is read before the wait and not after it, when others might be waiting for this thread.
static struct heap_wait blocks(bool may_be_lock, const void *address)
{
    if (!may_be_lock && !presents)
        return (struct heap_wait){.caller = CALLERS_OURS};
    int64_t start = clock_real_now();
    return (struct heap_wait){start, identify(address)};
}

// Any other thread that waits for something other than a lock is merely idle.
static void resumes(struct heap_wait wait, bool was_lock)
{
    if (wait.caller != CALLERS_OURS && (was_lock || presents))
        add(wait.caller, was_lock ? LEDGER_LOCKS : LEDGER_WAITS,
            (uint64_t)(clock_real_now() - wait.start_ns));
}

// Twice, because a pool may take its first block from malloc.
static bool is_heard(const char *allocate_name, const char *free_name)
{
    void *(*allocate)(size_t) = (void *(*)(size_t))lookup_global(allocate_name);
    void (*release)(void *) = (void (*)(void *))lookup_global(free_name);
    bool heard = true;
    for (int i = 0; allocate && release && i < 2; i++) {
        unsigned before = calls_heard;
        void *block = allocate(1);
        heard &= calls_heard != before;
        release(block);
    }
    return heard;
}

static const char *why_allocations_are_unheard(void)
{
    if (!is_heard("malloc", "free"))
        return "heap allocations cannot be counted: the program's malloc is its own, a sanitizer's "
               "or Valgrind's; profile a build that uses the C library's";
    if (!is_heard(sizeof(size_t) == 8 ? "_Znwm" : "_Znwj", "_ZdlPv"))
        return "heap allocations cannot be counted: the program's operator new does not call "
               "malloc, as with a sanitizer, jemalloc or tcmalloc; profile a build without them";
    return NULL;
}

// This thread finds the mutex taken, and is then refused at once.
static const char *why_locks_are_unheard(void)
{
    pthread_mutex_t mutex = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
    unsigned before = calls_heard;
    for (int i = 0; i < 2; i++)
        pthread_mutex_lock(&mutex);
    pthread_mutex_unlock(&mutex);
    return calls_heard != before ? NULL
                                 : "waits for locks cannot be timed: the program has a "
                                   "pthread_mutex_lock of its own";
}

static void start_listening(void)
{
    static const struct heap_listener for_heap = {.allocated = allocated},
                                      for_locks = {.blocks = blocks, .resumes = resumes};
    bool of_heap = extension_active() == &heap_extension;
    __typeof__(&pixinspect_heap_listen) listen =
        (__typeof__(listen))lookup_global("pixinspect_heap_listen");
    const char *obstacle = "the program was started without libpixinspect-heap.so in LD_PRELOAD";
    if (listen) {
        listen(of_heap ? &for_heap : &for_locks);
        context_busy++;
        obstacle = of_heap ? why_allocations_are_unheard() : why_locks_are_unheard();
        context_busy--;
    }
    if (obstacle)
        hook_problem(obstacle);
}

void tallies_end_frame(uint32_t frame)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    presents = true;
    for (uint32_t number = 0; number < LEDGER_MAX_CALLERS; number++) {
        struct caller *caller = callers_at(number);
        for (enum ledger_tally_kind kind = 0; kind < LEDGER_TALLY_KINDS; kind++)
            if (caller->tallies[kind].count)
                ledger_add_tally(kind, number, atomic_exchange(&caller->tallies[kind].count, 0),
                                 atomic_exchange(&caller->tallies[kind].amount, 0));
    }
    // No profiler is there to tell the tool of the frame.
    hook_send(&(struct capture_outgoing){PROFILE_RECORD_FRAME,
                                         &(struct profile_frame){.index = frame},
                                         .body_size = sizeof(struct profile_frame)});
    const char *warm_up = getenv(PROFILE_ENV_WARM_UP);
    if (!warm_up || turns_count_after_steps(frame + 1) + 1 >= strtoul(warm_up, NULL, 10))
        pthread_once(&once, start_listening);
}
