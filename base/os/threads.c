#include "base/os/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

#define MAX_THREADS 256

typedef struct task {
    void *(*run)(void *argument);
    void *argument;
    cpu_set_t allowed;
} task;

unsigned pxi_processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

static void *run_anywhere(void *argument)
{
    const task *shared = argument;
    sched_setaffinity(0, sizeof shared->allowed, &shared->allowed);
    return shared->run(shared->argument);
}

// Linux often queues a new thread behind the one that made it, for longer than a comparison takes.
// So it starts on another processor, and is free to move from then on.
static bool start_elsewhere(pthread_t *thread, task *shared)
{
    cpu_set_t others = shared->allowed;
    CPU_CLR(sched_getcpu(), &others);
    pthread_attr_t placement;
    if (!CPU_COUNT(&others) || pthread_attr_init(&placement) != 0)
        return false;
    bool started = pthread_attr_setaffinity_np(&placement, sizeof others, &others) == 0 &&
                   pthread_create(thread, &placement, run_anywhere, shared) == 0;
    pthread_attr_destroy(&placement);
    return started;
}

void pxi_run_on_threads(size_t count, void *(*run)(void *argument), void *argument)
{
    task shared = {.run = run, .argument = argument};
    if (count > 1)
        sched_getaffinity(0, sizeof shared.allowed, &shared.allowed);
    pthread_t others[MAX_THREADS];
    size_t started = 0;
    while (started + 1 < count && started + 1 < MAX_THREADS &&
           (start_elsewhere(&others[started], &shared) ||
            pthread_create(&others[started], NULL, run, argument) == 0))
        started++;
    run(argument);
    while (started)
        pthread_join(others[--started], NULL);
}
