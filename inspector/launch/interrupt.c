#include "inspector/launch/interrupt.h"

#include "base/size.h"

#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// Children past this many still die with the tool, by their parent-death signal.
enum {
    MAX_CHILDREN = 1024,
    PATIENCE_MS = 2000
};

static struct {
    _Atomic pid_t pid;
    atomic_int signal_number;
} children[MAX_CHILDREN];
static atomic_bool interrupted, left_to_child;

// Everything here is safe in a signal handler, which rules out opendir and strtol.
bool signal_session(pid_t leader, int signal_number)
{
    kill(leader, signal_number);
    kill(-leader, signal_number);
    int processes = open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (processes < 0)
        return false;
    bool others = false;
    _Alignas(struct dirent64) char entries[4096];
    ssize_t size;
    while ((size = getdents64(processes, entries, sizeof entries)) > 0) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            pid_t pid = 0;
            for (const char *digit = entry->d_name; *digit >= '0' && *digit <= '9'; digit++)
                pid = 10 * pid + (*digit - '0');
            bool member = pid > 0 && pid != leader && getsid(pid) == leader;
            others |= member;
            if (member && getpgid(pid) != leader)
                kill(pid, signal_number);
            at += entry->d_reclen;
        }
    }
    close(processes);
    return others;
}

static void on_signal(int signal_number)
{
    if ((signal_number == SIGINT && left_to_child) || atomic_exchange(&interrupted, true))
        return;
    for (size_t i = 0; i < MAX_CHILDREN; i++) {
        pid_t pid = children[i].pid;
        if (pid > 0)
            signal_session(pid, children[i].signal_number);
    }
    int waited_ms = 0;
    for (size_t i = 0; i < MAX_CHILDREN; i++) {
        pid_t pid = children[i].pid;
        while (pid > 0 && waitpid(pid, NULL, WNOHANG) == 0) {
            if (waited_ms++ >= PATIENCE_MS)
                kill(pid, SIGKILL);
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        }
    }
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

static void install(void)
{
    const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < PXI_COUNT(signals); i++) {
        struct sigaction old;
        sigaction(signals[i], NULL, &old);
        // nohup's choice stands. A shell's for background jobs does not: `kill -INT` must work.
        if (old.sa_handler == SIG_DFL || (old.sa_handler == SIG_IGN && signals[i] == SIGINT))
            sigaction(signals[i], &action, NULL);
    }
    signal(SIGCHLD, SIG_DFL); // if ignored, exit statuses are thrown away
}

void interrupt_watch(pid_t child, int signal_number)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
    for (size_t i = 0; i < MAX_CHILDREN; i++) {
        pid_t free_slot = 0;
        if (atomic_compare_exchange_strong(&children[i].pid, &free_slot, -1)) {
            children[i].signal_number = signal_number;
            children[i].pid = child;
            return;
        }
    }
}

void interrupt_unwatch(pid_t child)
{
    while (interrupted)
        pause();
    for (size_t i = 0; i < MAX_CHILDREN; i++)
        if (children[i].pid == child)
            children[i].pid = 0;
}

void interrupt_leave_to_child(bool leave)
{
    left_to_child = leave;
}
