// This code runs in the fork of a threaded program, which rules out malloc, stdio and opendir.
#include "inspector/process/supervisor.h"

#include "inspector/support/support.h"

#include <dirent.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum {
    MS_TO_OBEY_SIGTERM = 1000,
    // A process that runs as another user, or hangs in the kernel, cannot be killed.
    MS_TO_OBEY_SIGKILL = 10000,
    MS_BETWEEN_KILLS = 20,
    // Positions in /proc/PID/stat, counted from the field after the name.
    STAT_PARENT = 1,
    STAT_FLAGS = 6,
    FLAG_EXITING = 4,
};

static long read_number(const char *digits)
{
    long number = 0;
    for (; *digits >= '0' && *digits <= '9'; digits++)
        number = 10 * number + (*digits - '0');
    return number;
}

// Returns -1 if there is no such process.
static long read_stat_field(pid_t pid, int position)
{
    char path[32] = "/proc/", text[512];
    char *end = path + strlen(path);
    for (pid_t unit = 1000000000; unit > 0; unit /= 10)
        if (pid >= unit)
            *end++ = (char)('0' + pid / unit % 10);
    memcpy(end, "/stat", sizeof "/stat");
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return -1;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    const char *column = strrchr(text, ')');
    for (int i = 0; column && i <= position; i++)
        column = strchr(column + 1, ' ');
    return column ? read_number(column + 1) : -1;
}

bool process_is_running(pid_t pid)
{
    long flags = read_stat_field(pid, STAT_FLAGS);
    return flags >= 0 && !(flags & FLAG_EXITING);
}

bool process_descends_from(pid_t pid, pid_t ancestor)
{
    do
        pid = (pid_t)read_stat_field(pid, STAT_PARENT);
    while (pid > 1 && pid != ancestor);
    return pid == ancestor;
}

static void for_each_entry(const char *path,
                           void (*visit)(const char *name, int folder, const int *arguments),
                           const int *arguments)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        return;
    _Alignas(struct dirent64) char entries[4096];
    for (ssize_t size; (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)(entries + at);
            if (!text_equals(entry->d_name, ".") && !text_equals(entry->d_name, ".."))
                visit(entry->d_name, folder, arguments);
            at += entry->d_reclen;
        }
    }
    close(folder);
}

static void signal_if_descendant(const char *name, int folder, const int *signal_number)
{
    (void)folder;
    pid_t pid = (pid_t)read_number(name); // 0 for what is no process
    if (pid > 0 && process_descends_from(pid, getpid()))
        kill(pid, *signal_number);
}

// Valgrind keeps its own descriptors above the limit.
static void close_unless_kept(const char *name, int folder, const int kept[2])
{
    int file = (int)read_number(name);
    struct rlimit limit;
    if (file != folder && file != kept[0] && file != kept[1] &&
        getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)file < limit.rlim_cur)
        close(file);
}

static void report(int tool, pid_t pid, int status)
{
    send(tool, &(process_end){pid, status}, sizeof(process_end), MSG_NOSIGNAL);
}

// Reports the children that have ended, and returns whether any is left.
static bool reap_children(int tool, int child_signals)
{
    struct signalfd_siginfo taken;
    while (read(child_signals, &taken, sizeof taken) > 0)
        continue;
    int status;
    pid_t pid;
    while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
        report(tool, pid, status);
    return pid == 0;
}

// SIGKILL is repeated, because a process may fork while the others are being looked for.
static void end_descendants(int tool, int child_signals)
{
    for_each_entry("/proc", signal_if_descendant, &(int){SIGTERM});
    double start = seconds_now(), waited = 0;
    while (reap_children(tool, child_signals) && waited < MS_TO_OBEY_SIGTERM + MS_TO_OBEY_SIGKILL) {
        waited = 1000 * (seconds_now() - start);
        if (waited >= MS_TO_OBEY_SIGTERM)
            for_each_entry("/proc", signal_if_descendant, &(int){SIGKILL});
        poll(&(struct pollfd){child_signals, POLLIN, 0}, 1, MS_BETWEEN_KILLS);
    }
}

_Noreturn void supervise(pid_t program, int socket_to_tool, const private_folder *temporary_folder)
{
    // With a name and a group of its own, it survives a SIGKILL that is aimed at the tool's.
    prctl(PR_SET_NAME, "pxi-supervisor");
    setpgid(0, 0);
    // A copy of another run's pipe or socket would keep that run from seeing it close.
    for_each_entry(
        "/proc/self/fd", close_unless_kept,
        (int[]){socket_to_tool, temporary_folder->is_locked ? temporary_folder->lock : -1});
    report(socket_to_tool, program, 0);

    sigset_t child_signal;
    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    int child_signals = signalfd(-1, &child_signal, SFD_NONBLOCK);
    struct pollfd files[] = {{socket_to_tool, POLLIN, 0}, {child_signals, POLLIN, 0}};
    while (reap_children(socket_to_tool, child_signals)) {
        if (files[0].revents) {
            end_descendants(socket_to_tool, child_signals);
            break;
        }
        poll(files, 2, child_signals < 0 ? MS_BETWEEN_KILLS : -1);
    }
    private_folder_remove(temporary_folder);
    report(socket_to_tool, 0, 0);
    // The tool kills it now. If it exited, Valgrind would report the tool's memory as its leaks.
    poll(&(struct pollfd){.fd = socket_to_tool}, 1, -1);
    _exit(0);
}
