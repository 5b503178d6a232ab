#include "capture/profile/threads.h"

#include "capture/preload/clock.h"
#include "capture/preload/libc.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define RENDERER "llvmpipe" // the names of its threads begin so too

enum {
    LEAST_DELAY_NS = 50000 // looking into a shorter one would take as long
};

static int64_t read_clock(clockid_t clock)
{
    struct timespec time = {0};
    LIBC_REAL(clock_gettime)(clock, &time);
    return clock_nanoseconds(&time);
}

// Returns whether `visit` was true of any thread.
static bool visit_threads(bool (*visit)(unsigned id))
{
    int programs_errno = errno;
    bool found = false;
    DIR *threads = opendir("/proc/self/task");
    for (const struct dirent *entry; threads && (entry = readdir(threads));)
        if (*entry->d_name != '.')
            found |= visit((unsigned)strtoul(entry->d_name, NULL, 10));
    if (threads)
        closedir(threads);
    errno = programs_errno;
    return found;
}

static bool is_rasteriser(unsigned id)
{
    char path[48], name[sizeof RENDERER] = "";
    snprintf(path, sizeof path, "/proc/self/task/%u/comm", id);
    FILE *file = fopen(path, "re");
    bool matches = file && fgets(name, sizeof name, file) && strcmp(name, RENDERER) == 0;
    if (file)
        fclose(file);
    return matches;
}

bool threads_rasterise(const char *renderer)
{
    return renderer && strncmp(renderer, RENDERER, strlen(RENDERER)) == 0 &&
           visit_threads(is_rasteriser);
}

// Reading a thread's clock makes Linux bring the process's up to date. The clock's number is the
// one that pthread_getcpuclockid would give.
static bool update_clock(unsigned id)
{
    read_clock((clockid_t)(~id << 3 | 6));
    return true;
}

// Reading a clock may end this thread's turn, so the one that covers the others comes first.
struct thread_times threads_times(void)
{
    int64_t all = read_clock(CLOCK_PROCESS_CPUTIME_ID), own = read_clock(CLOCK_THREAD_CPUTIME_ID);
    return (struct thread_times){own, all - own};
}

bool threads_update(void)
{
    return visit_threads(update_clock);
}

int64_t threads_running_part(struct thread_times start, int64_t waited_ns)
{
    struct thread_times now = threads_times();
    int64_t own = now.own_ns - start.own_ns;
    if (own + now.others_ns - start.others_ns > waited_ns - LEAST_DELAY_NS || !threads_update())
        return waited_ns;
    int64_t running = own + threads_times().others_ns - start.others_ns;
    return running < waited_ns ? running : waited_ns;
}
