#include "inspector/process/stacks.h"

#include "inspector/process/process.h"

#include <poll.h>
#include <pthread.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#define SECONDS_TO_STOP 5.0
enum {
    MAX_PROCESSES = 16,
    MAX_THREADS = 256, // of one process
    NAME_SIZE = 32,
};

typedef struct inspection {
    pid_t process;
    symbolizer *symbols;
    thread_report *report;
} inspection;

// The entries of a folder in /proc that are numbers, with `first` in front if it is among them.
static pid_list list_ids(const char *path, pid_t first)
{
    pid_list ids = {0};
    DIR *folder = opendir(path);
    for (pid_t id; (id = process_next_id(folder));) {
        LIST_ADD(ids, id);
        if (id == first) {
            memmove(ids.items + 1, ids.items, (ids.count - 1) * sizeof id);
            ids.items[0] = id;
        }
    }
    if (folder)
        closedir(folder);
    return ids;
}

static void note_problem(thread_report *report, const char *cause)
{
    if (!report->problem)
        report->problem = must_format("not every thread's stack could be taken: %s", cause);
}

static void ask_to_stop(thread_report *report, pid_t thread)
{
    if (ptrace(PTRACE_SEIZE, thread, NULL, NULL) == 0)
        ptrace(PTRACE_INTERRUPT, thread, NULL, NULL);
    else if (errno != ESRCH && process_is_running(thread))
        note_problem(report, "ptrace was refused, as it is under a debugger and in some sandboxes");
}

static void wait_until_stopped(thread_report *report, pid_t thread, double deadline)
{
    while (waitpid(thread, NULL, __WALL | WNOHANG) == 0) {
        if (seconds_now() > deadline) {
            note_problem(report, "a thread is stuck in the kernel");
            return;
        }
        poll(NULL, 0, 1);
    }
}

// This has a thread to itself, whose end lets go of all that it traces, stopped or not.
static void *inspect(void *argument)
{
    const inspection *job = argument;
    thread_report *report = job->report;
    char *folder = must_format("/proc/%d/task", (int)job->process);
    pid_list ids = list_ids(folder, job->process);
    size_t count = PXI_MIN(ids.count, MAX_THREADS), start = report->threads.count;
    bool can_unwind = symbolizer_is_available();
    for (size_t i = 0; i < count; i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%d/comm", (int)ids.items[i]);
        LIST_ADD(report->threads, (thread_stack){file_first_line(folder, name, NAME_SIZE),
                                                 job->process, .thread_id = ids.items[i]});
        if (can_unwind)
            ask_to_stop(report, ids.items[i]);
    }
    double deadline = seconds_now() + SECONDS_TO_STOP;
    for (size_t i = 0; can_unwind && i < count; i++)
        wait_until_stopped(report, ids.items[i], deadline);
    if (!can_unwind)
        note_problem(report, symbolizer_absence());
    else
        symbolizer_unwind(job->symbols, report->threads.items + start, count);
    if (count < ids.count)
        note_problem(report, "a process has too many threads");
    free(ids.items);
    free(folder);
    return NULL;
}

thread_report stacks_take(pid_t ancestor, pid_t first, symbolizer *symbols)
{
    thread_report report = {0};
    pid_list all = list_ids("/proc", first);
    size_t count = 0;
    FOR_EACH (const pid_t, id, all) {
        if (!process_descends_from(*id, ancestor) || !process_is_running(*id))
            continue;
        inspection job = {*id, symbols, &report};
        pthread_t tracer;
        if (count++ < MAX_PROCESSES && pthread_create(&tracer, NULL, inspect, &job) == 0)
            pthread_join(tracer, NULL);
        else
            note_problem(&report, "there are too many processes");
    }
    free(all.items);
    return report;
}
