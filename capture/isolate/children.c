// Hands a key to each thread and program that is started. lineage.c sees to forks by itself.
#include "capture/isolate/isolate.h"
#include "capture/isolate/lineage.h"
#include "capture/shell.h"

#include <alloca.h>
#include <inttypes.h>
#include <sched.h>

#pragma GCC visibility push(default)
#include <pthread.h>
#include <spawn.h>
#include <stdio.h>
#include <threads.h>
#include <unistd.h>
#pragma GCC visibility pop

#define KEY_ASSIGNMENT LINEAGE_ENV_KEY "=%016" PRIx64

// These are not on the heap, because a sanitizer's thread cannot free memory until it has begun.
static struct starting_thread {
    atomic_bool in_use;
    void *(*routine)(void *);
    int (*c11_routine)(void *);
    void *argument;
    uint64_t key;
} starting_threads[256];

static struct starting_thread *reserve(void *(*routine)(void *), int (*c11_routine)(void *),
                                       void *argument)
{
    for (size_t i = 0;; i++) {
        struct starting_thread *slot =
            &starting_threads[i % (sizeof starting_threads / sizeof *slot)];
        if (!atomic_exchange(&slot->in_use, true)) {
            slot->routine = routine;
            slot->c11_routine = c11_routine;
            slot->argument = argument;
            slot->key = lineage_next_thread_key();
            return slot;
        }
        sched_yield();
    }
}

// Frees the slot, and returns the thread's argument.
static void *begin_thread(struct starting_thread *slot)
{
    void *argument = slot->argument;
    lineage_begin_thread(slot->key);
    slot->argument = NULL; // or a leak checker would take it for still in use
    slot->in_use = false;
    return argument;
}

static void *run_thread(void *slot)
{
    void *(*routine)(void *) = ((struct starting_thread *)slot)->routine;
    return routine(begin_thread(slot));
}

static int run_c11_thread(void *slot)
{
    int (*routine)(void *) = ((struct starting_thread *)slot)->c11_routine;
    return routine(begin_thread(slot));
}

// A driver's threads are not counted, because their number goes by the machine.
ISOLATE_EXPORT int pthread_create(pthread_t *restrict thread,
                                  const pthread_attr_t *restrict attributes,
                                  void *(*routine)(void *), void *restrict argument)
{
    if (!isolate_is_seeded_for(ISOLATE_CALLER()))
        return NEXT(pthread_create)(thread, attributes, routine, argument);
    struct starting_thread *slot = reserve(routine, NULL, argument);
    int failure = NEXT(pthread_create)(thread, attributes, run_thread, slot);
    if (failure)
        slot->in_use = false;
    return failure;
}

ISOLATE_EXPORT int thrd_create(thrd_t *thread, thrd_start_t routine, void *argument)
{
    if (!isolate_is_seeded_for(ISOLATE_CALLER()))
        return NEXT(thrd_create)(thread, routine, argument);
    struct starting_thread *slot = reserve(NULL, routine, argument);
    int result = NEXT(thrd_create)(thread, run_c11_thread, slot);
    if (result != thrd_success)
        slot->in_use = false;
    return result;
}

// The child of a true vfork shares its parent's memory, and so could have no key of its own.
ISOLATE_EXPORT pid_t vfork(void)
{
    return fork();
}

#define SPAWN_PARAMETERS                                                     \
    pid_t *pid, const char *path, const posix_spawn_file_actions_t *actions, \
        const posix_spawnattr_t *attributes, char *const words[], char *const given[]

static int spawn_with_key(__typeof__(&posix_spawn) spawn, SPAWN_PARAMETERS)
{
    if (!lineage_is_seeded())
        return spawn(pid, path, actions, attributes, words, given);
    size_t count = 0, kept = 0;
    while (given && given[count])
        count++;
    char **environment = alloca((count + 2) * sizeof *environment), assignment[64];
    for (size_t i = 0; i < count; i++)
        if (strncmp(given[i], LINEAGE_ENV_KEY "=", sizeof LINEAGE_ENV_KEY) != 0)
            environment[kept++] = given[i];
    snprintf(assignment, sizeof assignment, KEY_ASSIGNMENT, lineage_next_child_key());
    environment[kept++] = assignment;
    environment[kept] = NULL;
    return spawn(pid, path, actions, attributes, words, environment);
}

ISOLATE_EXPORT int posix_spawn(SPAWN_PARAMETERS)
{
    return spawn_with_key(NEXT(posix_spawn), pid, path, actions, attributes, words, given);
}

ISOLATE_EXPORT int posix_spawnp(SPAWN_PARAMETERS)
{
    return spawn_with_key(NEXT(posix_spawnp), pid, path, actions, attributes, words, given);
}

// system and popen take no environment, so their shell is told to become one that has the key.
// Returns a command to free, or NULL if the given one will have to do.
static char *with_key(const char *command)
{
    char *text = NULL;
    size_t size;
    FILE *stream = command && lineage_is_seeded() ? open_memstream(&text, &size) : NULL;
    if (!stream)
        return NULL;
    fprintf(stream, "export " KEY_ASSIGNMENT "; exec /bin/sh -c ", lineage_next_child_key());
    capture_put_quoted(stream, command);
    fputs(" sh", stream);
    fclose(stream);
    return text;
}

ISOLATE_EXPORT int system(const char *command)
{
    char *changed = with_key(command);
    int status = NEXT(system)(changed ? changed : command);
    free(changed);
    return status;
}

ISOLATE_EXPORT FILE *popen(const char *command, const char *mode)
{
    char *changed = with_key(command);
    FILE *stream = NEXT(popen)(changed ? changed : command, mode);
    free(changed);
    return stream;
}
