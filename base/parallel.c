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

void pxi_parallel_for(size_t count, unsigned threads, void (*work)(void *context, size_t index),
                      void *context)
{
    loop shared = {.count = count, .work = work, .context = context};
    size_t wanted = pxi_thread_count(threads);
    wanted = PXI_MIN(PXI_MIN(wanted, count), MAX_THREADS);
    pthread_t others[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < wanted && pthread_create(&others[started], NULL, take_work, &shared) == 0)
        started++;
    take_work(&shared);
    while (started)
        pthread_join(others[--started], NULL);
}
