#include "base/parallel.h"

#include "base/os/threads.h"
#include "base/size.h"

#include <stdatomic.h>

typedef struct loop {
    atomic_size_t next;
    size_t count;
    void (*work)(void *context, size_t index);
    void *context;
} loop;

unsigned pxi_thread_count(unsigned requested)
{
    return requested ? requested : pxi_processor_count();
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
    pxi_run_on_threads(PXI_MIN(wanted, count), take_work, &shared);
}
