// Threads are looked at one by one, so one might wake another and fall asleep in between. That
// would use processor time, so the program is at rest only if it used none during the whole look.
#include "inspector/process/rest.h"

#include "inspector/process/process.h"

enum {
    SLEEPS_TO_BE_WATCHED_AGAIN = 30
};

typedef struct known_process {
    pid_t pid;
    bool is_watched;
    clockid_t processor_clock;
} known_process;
typedef LIST_OF(known_process) process_list;

typedef struct thread_id {
    pid_t process, thread;
} thread_id;

typedef struct excused_thread {
    pid_t thread;
    unsigned sleeps; // the looks in a row that found it asleep
} excused_thread;

struct rest_watch {
    pid_t ancestor, server;
    process_list processes; // all that /proc lists, in its order, which is by id
    LIST_OF(excused_thread) excused;
    bool is_noisy; // the program uses processor time that is not to be waited for
    thread_id last_worker;
    char worker_name[64];
};

rest_watch *rest_watch_create(pid_t ancestor, pid_t server)
{
    return DUPLICATE(&(rest_watch){ancestor, .server = server});
}

void rest_watch_free(rest_watch *self)
{
    if (!self)
        return;
    free(self->processes.items);
    free(self->excused.items);
    free(self);
}

// Returns whether a process of the program has appeared.
static bool list_processes(rest_watch *self)
{
    process_list before = self->processes, now = {0};
    DIR *folder = opendir("/proc");
    bool appeared = false;
    size_t at = 0;
    for (pid_t pid; (pid = process_next_id(folder));) {
        while (at < before.count && before.items[at].pid < pid)
            at++;
        known_process found = {.pid = pid};
        if (at < before.count && before.items[at].pid == pid)
            found = before.items[at];
        else if (pid == self->server || process_descends_from(pid, self->ancestor))
            appeared |= found.is_watched = clock_getcpuclockid(pid, &found.processor_clock) == 0;
        LIST_ADD(now, found);
    }
    if (folder)
        closedir(folder);
    free(before.items);
    self->processes = now;
    return appeared;
}

static int64_t processor_nanoseconds(const rest_watch *self)
{
    int64_t total = 0;
    struct timespec used;
    FOR_EACH (const known_process, each, self->processes)
        if (each->is_watched && clock_gettime(each->processor_clock, &used) == 0)
            total += (int64_t)used.tv_sec * 1000000000 + used.tv_nsec;
    return total;
}

double rest_processor_seconds(const rest_watch *self)
{
    return (double)processor_nanoseconds(self) / 1e9;
}

// Whether it runs, waits for a processor or waits for a disk. If so, notes it and its name.
static bool is_working(rest_watch *self, thread_id id)
{
    char path[64], text[128];
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", (int)id.process, (int)id.thread);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    const char *name = strchr(text, '('), *end = strrchr(text, ')');
    if (!name || !end || !end[1] || (end[2] != 'R' && end[2] != 'D'))
        return false;
    snprintf(self->worker_name, sizeof self->worker_name, "%.*s", (int)(end - name - 1), name + 1);
    self->last_worker = id;
    return true;
}

static bool is_excused(rest_watch *self, pid_t thread, bool working)
{
    FOR_EACH (excused_thread, each, self->excused) {
        if (each->thread != thread)
            continue;
        each->sleeps = working ? 0 : each->sleeps + 1;
        if (each->sleeps == SLEEPS_TO_BE_WATCHED_AGAIN)
            *each = self->excused.items[--self->excused.count];
        return true;
    }
    return false;
}

// Looks for a working thread that is not excused. With `excuse`, it goes on and excuses them all.
static bool find_worker(rest_watch *self, bool excuse)
{
    bool found = false;
    for (size_t i = 0; i < self->processes.count && (excuse || !found); i++) {
        thread_id id = {.process = self->processes.items[i].pid};
        if (!self->processes.items[i].is_watched)
            continue;
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/task", (int)id.process);
        DIR *folder = opendir(path);
        while ((excuse || !found) && (id.thread = process_next_id(folder))) {
            bool working = is_working(self, id);
            if (is_excused(self, id.thread, working) || !working)
                continue;
            found = true;
            if (excuse)
                LIST_ADD(self->excused, (excused_thread){.thread = id.thread});
        }
        if (folder)
            closedir(folder);
    }
    if (excuse || !found)
        self->last_worker = (thread_id){0};
    return found;
}

bool rest_is_reached(rest_watch *self)
{
    // The thread that was working last time probably still is, which saves looking at the others.
    if (self->last_worker.thread && is_working(self, self->last_worker))
        return false;
    int64_t used = processor_nanoseconds(self);
    return !list_processes(self) && !find_worker(self, false) &&
           (self->is_noisy || used == processor_nanoseconds(self));
}

const char *rest_excuse_workers(rest_watch *self)
{
    self->is_noisy = true;
    return find_worker(self, true) ? self->worker_name : NULL;
}
