#include "base/parallel.h"

#include "base/size.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#define MAX_THREADS 256

typedef struct loop {
    atomic_size_t next;
    size_t count;
    void (*work)(void *context, size_t index);
    void *context;
    cpu_set_t allowed;
} loop;

unsigned pxi_thread_count(unsigned requested)
{
    if (requested)
        return requested;
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static void *take_work(void *argument)
{
    loop *shared = argument;
    for (size_t index; (index = atomic_fetch_add(&shared->next, 1)) < shared->count;)
        shared->work(shared->context, index);
    return NULL;
}

static void *help_from_anywhere(void *argument)
{
    loop *shared = argument;
    sched_setaffinity(0, sizeof shared->allowed, &shared->allowed);
    return take_work(shared);
}

// Linux often queues a new thread behind the one that made it, for longer than a comparison takes.
// So it starts on another processor, and is free to move from then on.
static bool start_elsewhere(pthread_t *thread, loop *shared)
{
    cpu_set_t others = shared->allowed;
    CPU_CLR(sched_getcpu(), &others);
    pthread_attr_t placement;
    if (!CPU_COUNT(&others) || pthread_attr_init(&placement) != 0)
        return false;
    bool started = pthread_attr_setaffinity_np(&placement, sizeof others, &others) == 0 &&
                   pthread_create(thread, &placement, help_from_anywhere, shared) == 0;
    pthread_attr_destroy(&placement);
    return started;
}

void pxi_parallel_for(size_t count, unsigned threads, void (*work)(void *context, size_t index),
                      void *context)
{
    loop shared = {.count = count, .work = work, .context = context};
    size_t wanted = pxi_thread_count(threads);
    wanted = PXI_MIN(PXI_MIN(wanted, count), MAX_THREADS);
    if (wanted > 1)
        sched_getaffinity(0, sizeof shared.allowed, &shared.allowed);
    pthread_t others[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < wanted &&
           (start_elsewhere(&others[started], &shared) ||
            pthread_create(&others[started], NULL, take_work, &shared) == 0))
        started++;
    take_work(&shared);
    while (started)
        pthread_join(others[--started], NULL);
}
