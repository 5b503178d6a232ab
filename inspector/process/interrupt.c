#include "inspector/process/interrupt.h"

#include "inspector/process/private_folder.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/wait.h>

// On an interrupt the tool waits for at most this many supervisors. Any others end their processes
// by themselves, just after the tool.
enum {
    MAX_CHILDREN = 1024
};

static struct {
    _Atomic pid_t pid;
    atomic_int socket_file;
} children[MAX_CHILDREN];
static atomic_bool interrupted, left_to_child;
static _Atomic(const char *) unfinished_folder;

static void on_signal(int signal_number)
{
    if ((signal_number == SIGINT && left_to_child) || atomic_exchange(&interrupted, true))
        return;
    for (int waiting = 0; waiting < 2; waiting++) {
        for (size_t i = 0; i < MAX_CHILDREN; i++) {
            pid_t pid = children[i].pid;
            if (pid > 0 && shutdown(children[i].socket_file, SHUT_RDWR) == 0 && waiting)
                waitpid(pid, NULL, 0);
        }
    }
    const char *unfinished = unfinished_folder;
    if (unfinished)
        private_folder_remove(&(private_folder){.path = (char *)unfinished});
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
        // A signal that nohup ignores stays ignored. A shell ignores SIGINT for its background
        // jobs, but `kill -INT` must still work.
        if (old.sa_handler == SIG_DFL || (old.sa_handler == SIG_IGN && signals[i] == SIGINT))
            sigaction(signals[i], &action, NULL);
    }
    signal(SIGCHLD, SIG_DFL); // if ignored, exit statuses are thrown away
}

void interrupt_watch(pid_t supervisor, int socket_file)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
    for (size_t i = 0; i < MAX_CHILDREN; i++) {
        pid_t free_slot = 0;
        if (atomic_compare_exchange_strong(&children[i].pid, &free_slot, -1)) {
            children[i].socket_file = socket_file;
            children[i].pid = supervisor;
            return;
        }
    }
}

void interrupt_unwatch(pid_t supervisor)
{
    while (interrupted)
        pause();
    for (size_t i = 0; i < MAX_CHILDREN; i++)
        if (children[i].pid == supervisor)
            children[i].pid = 0;
}

void interrupt_leave_to_child(bool leave)
{
    left_to_child = leave;
}

void interrupt_remove(const char *path)
{
    unfinished_folder = path;
}
