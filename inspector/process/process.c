#include "inspector/process/process.h"

#include "inspector/process/interrupt.h"

#include <poll.h>
#include <signal.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>

#define QUERY_PERSONALITY 0xffffffff
enum {
    CANNOT_EXEC = 127,
    LONGEST_POLL_MS = 50,
    READS_AFTER_EXIT = 64
};

static bool can_run(const char *path, const char *directory)
{
    char *full = path_join(directory ? directory : ".", path);
    struct stat status;
    bool runs = stat(full, &status) == 0 && access(full, X_OK) == 0;
    int cause = runs ? EISDIR : errno;
    free(full);
    errno = cause;
    return runs && !S_ISDIR(status.st_mode);
}

char *process_find(const char *name, const char *search_path, const char *directory,
                   pxi_error *error)
{
    if (strchr(name, '/')) {
        if (can_run(name, directory))
            return must_copy(name);
        pxi_error_set_errno(error, "cannot run %s", name);
        return NULL;
    }
    const char *folder = search_path ? search_path : getenv("PATH");
    for (folder = folder ? folder : "/usr/local/bin:/usr/bin:/bin"; *name; folder++) {
        int length = (int)strcspn(folder, ":");
        char *path = must_format("%.*s/%s", length ? length : 1, length ? folder : ".", name);
        if (can_run(path, directory))
            return path;
        free(path);
        folder += length;
        if (!*folder)
            break;
    }
    if (*name && can_run(name, directory))
        pxi_error_set(error, "cannot run %s: not found in PATH; write ./%s for the one here", name,
                      name);
    else
        pxi_error_set(error, "cannot run %s: not found in PATH", name);
    return NULL;
}

// Runs between fork and exec in a threaded program, so it makes system calls only.
static void become_program(const process_request *request, const char *path, int output,
                           pid_t parent)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        return;
    if (!request->interactive) {
        setsid();
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    }
    if (output >= 0)
        dup2(output, STDERR_FILENO);
    if (output >= 0 || request->output != OUTPUT_INHERITED)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    if (request->standard_input)
        dup2(request->standard_input, STDIN_FILENO);
    if (request->standard_output)
        dup2(request->standard_output, STDOUT_FILENO);
    if (request->keep_file)
        fcntl(request->keep_file, F_SETFD, 0);
    if (request->fixed_addresses)
        personality(personality(QUERY_PERSONALITY) | ADDR_NO_RANDOMIZE);
    if (request->directory && chdir(request->directory) != 0)
        return;
    // With a slash in the path this searches nothing, but runs a script that lacks "#!".
    execvpe(path, request->words, request->environment ? request->environment : environ);
}

// The tool's handlers must not run in the program between fork and exec.
static void restore_signals(const sigset_t *mask)
{
    struct sigaction action;
    for (int number = 1; number < SIGSYS; number++)
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN &&
            action.sa_handler != SIG_DFL)
            signal(number, SIG_DFL);
    sigprocmask(SIG_SETMASK, mask, NULL);
}

// The descriptors that lead from the new processes to the tool. The tool keeps the first of each.
typedef struct channels {
    int failure[2]; // carries errno if the program cannot be started
    int output[2], supervisor[2];
} channels;

static _Noreturn void become_supervisor(const process_request *request, const char *path,
                                        const channels *ends, const sigset_t *mask)
{
    signal(SIGCHLD, SIG_DFL); // if ignored, exit statuses are thrown away
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t supervisor = getpid(), program = fork();
    if (program > 0)
        supervise(program, ends->supervisor[1], &request->temporary_folder);
    if (program == 0) {
        restore_signals(mask);
        become_program(request, path, ends->output[1], supervisor);
    }
    int cause = errno;
    _exit(write(ends->failure[1], &cause, sizeof cause) > 0 ? CANNOT_EXEC : EXIT_FAILURE);
}

static void close_if_open(int file)
{
    if (file >= 0)
        close(file);
}

static bool open_output(const process_request *request, int ends[2])
{
    if (!request->watcher.read)
        return request->output != OUTPUT_TO_LOG || pipe2(ends, O_CLOEXEC) == 0;
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    char name[64];
    struct termios mode;
    if ((ends[0] = posix_openpt(flags)) < 0 || unlockpt(ends[0]) != 0 ||
        ptsname_r(ends[0], name, sizeof name) != 0 || (ends[1] = open(name, flags)) < 0 ||
        tcgetattr(ends[1], &mode) != 0)
        return false;
    cfmakeraw(&mode);
    return tcsetattr(ends[1], TCSANOW, &mode) == 0;
}

static bool spawn(process *child, const process_request *request, const char *path,
                  pxi_error *error)
{
    channels ends = {{-1, -1}, {-1, -1}, {-1, -1}};
    bool opened = pipe2(ends.failure, O_CLOEXEC) == 0 &&
                  socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.supervisor) == 0 &&
                  open_output(request, ends.output);
    sigset_t all, mask;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &mask);
    child->supervisor = opened ? fork() : -1;
    int cause = errno;
    if (child->supervisor == 0)
        become_supervisor(request, path, &ends, &mask);
    if (child->supervisor > 0)
        interrupt_watch(child->supervisor, ends.supervisor[0]);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    close_if_open(ends.failure[1]);
    close_if_open(ends.output[1]);
    close_if_open(ends.supervisor[1]);
    child->output_file = ends.output[0];
    child->socket_file = ends.supervisor[0];
    if (child->supervisor > 0) {
        if (TEMP_FAILURE_RETRY(read(ends.failure[0], &cause, sizeof cause)) != sizeof cause)
            cause = 0;
        process_end first = {0};
        if (TEMP_FAILURE_RETRY(read(child->socket_file, &first, sizeof first)) <= 0 && !cause)
            cause = ECHILD;
        child->pid = first.pid;
        child->ends_file = child->socket_file;
    }
    close_if_open(ends.failure[0]);
    if (child->output_file >= 0)
        fcntl(child->output_file, F_SETFL, O_NONBLOCK);
    errno = cause;
    if (cause == ENOENT)
        return pxi_fail(error,
                        "cannot run %s: its interpreter or its working folder does not exist (or "
                        "it is a script with Windows line ends)",
                        request->words[0]);
    return cause == 0 || pxi_fail_errno(error, "cannot run %s", request->words[0]);
}

static void poll_child(process *child, int pause_ms)
{
    struct pollfd files[] = {{child->output_file, POLLIN, 0}, {child->ends_file, POLLIN, 0}};
    if (poll(files, 2, pause_ms) > 0 && files[0].revents)
        process_read_output(child);
    process_read_ends(child);
}

static void end_all_processes(process *child)
{
    if (child->supervisor > 0) {
        shutdown(child->socket_file, SHUT_WR);
        while (child->ends_file >= 0)
            poll_child(child, -1);
        interrupt_unwatch(child->supervisor);
        kill(child->supervisor, SIGKILL);
        TEMP_FAILURE_RETRY(waitpid(child->supervisor, NULL, 0));
    }
    // The reads are limited, because a process that could not be killed may still be writing.
    for (int i = 0; i < READS_AFTER_EXIT && process_read_output(child); i++)
        continue;
    close_if_open(child->output_file);
    close_if_open(child->socket_file);
    if (child->interactive)
        interrupt_leave_to_child(false);
}

bool process_start(process *child, const process_request *request, pxi_error *error)
{
    *child =
        (process){.output_file = -1, .ends_file = -1, .socket_file = -1, .started = seconds_now()};
    if (!request->words || !request->words[0])
        return pxi_fail(error, "the command is empty");
    const char *search_path = NULL;
    for (char *const *entry = request->environment; entry && *entry; entry++)
        if (text_starts_with(*entry, "PATH="))
            search_path = *entry + strlen("PATH=");
    char *path = process_find(request->words[0], search_path, request->directory, error);
    child->watcher = request->watcher;
    if (request->output != OUTPUT_TO_LOG)
        child->echo = request->output == OUTPUT_INHERITED ? stdout : stderr;
    child->interactive = request->interactive;
    if (child->interactive)
        interrupt_leave_to_child(true);
    bool started = path && output_log_open(&child->log, request->log_path, error) &&
                   spawn(child, request, path, error);
    free(path);
    if (!started) {
        end_all_processes(child);
        free(child->ends.items);
        output_log_close(&child->log, NULL);
    }
    return started;
}

bool process_read_output(process *child)
{
    char bytes[OUTPUT_TAIL_SIZE];
    ssize_t size = child->output_file < 0 ? -1 : read(child->output_file, bytes, sizeof bytes);
    bool is_closed = size == 0 || (size < 0 && child->output_file >= 0 && errno == EIO);
    if (size > 0 && child->echo) {
        fwrite(bytes, 1, (size_t)size, child->echo);
        fflush(child->echo);
    } else if (size > 0) {
        output_log_add(&child->log, bytes, (size_t)size);
    }
    if (size > 0 && child->watcher.read)
        child->watcher.read(child->watcher.context, bytes, (size_t)size);
    if (is_closed) {
        close(child->output_file);
        child->output_file = -1;
    }
    return size > 0;
}

bool process_read_ends(process *child)
{
    while (child->ends_file >= 0) {
        process_end end;
        ssize_t size = recv(child->ends_file, &end, sizeof end, MSG_DONTWAIT);
        if (size < 0 && (errno == EAGAIN || errno == EINTR))
            break;
        if (size != sizeof end || end.pid == 0) {
            child->ends_file = -1;
            // If the supervisor was killed, the kernel has killed the program too.
            end = (process_end){child->pid, W_EXITCODE(0, SIGKILL)};
            if (child->exited)
                break;
        }
        if (end.pid == child->pid && !child->exited) {
            child->exited = true;
            child->status = end.status;
        }
        LIST_ADD(child->ends, end);
    }
    return child->exited;
}

bool process_wait(process *child, double timeout)
{
    double deadline = seconds_now() + timeout;
    while (!child->exited && (timeout <= 0 || seconds_now() < deadline))
        poll_child(child, LONGEST_POLL_MS);
    return child->exited;
}

process_result process_result_of(int status)
{
    return (process_result){.exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1,
                            .signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

bool process_finish(process *child, process_result *result, pxi_error *error)
{
    bool stopped = !process_read_ends(child);
    double seconds = seconds_now() - child->started;
    end_all_processes(child);
    *result = process_result_of(child->status);
    result->stopped = stopped;
    result->seconds = seconds;
    result->ends = child->ends;
    result->output_tail = output_log_tail(&child->log);
    return output_log_close(&child->log, error);
}

bool process_run(const process_request *request, process_result *result, pxi_error *error)
{
    process child;
    *result = (process_result){.exit_code = -1};
    if (!process_start(&child, request, error))
        return false;
    process_wait(&child, request->timeout);
    bool logged = process_finish(&child, result, error);
    result->timed_out = result->stopped;
    return logged;
}

void process_result_release(process_result *result)
{
    free(result->output_tail);
    free(result->ends.items);
    result->output_tail = NULL;
    result->ends = (process_end_list){0};
}

// glibc has sigabbrev_np only from 2.32 on.
const char *process_signal_name(int number)
{
#define NAMED(name) [SIG##name] = #name
    static const char *const names[NSIG] = {
        NAMED(HUP),  NAMED(INT),  NAMED(QUIT), NAMED(ILL),  NAMED(TRAP), NAMED(ABRT), NAMED(BUS),
        NAMED(FPE),  NAMED(KILL), NAMED(USR1), NAMED(SEGV), NAMED(USR2), NAMED(PIPE), NAMED(ALRM),
        NAMED(TERM), NAMED(XCPU), NAMED(XFSZ), NAMED(PROF), NAMED(SYS)};
#undef NAMED
    return number > 0 && number < NSIG ? names[number] : NULL;
}

char *process_describe(const process_result *result)
{
    if (result->timed_out)
        return must_format("timed out after %.3g s", result->seconds);
    if (result->stopped)
        return must_copy("was stopped");
    const char *passed_on = process_signal_name(result->exit_code - 128);
    if (passed_on)
        return must_format("exited with status %d (a shell's word for SIG%s)", result->exit_code,
                           passed_on);
    if (!result->signal_number)
        return must_format("exited with status %d", result->exit_code);
    const char *name = process_signal_name(result->signal_number);
    if (!name)
        return must_format("was killed by signal %d", result->signal_number);
    return must_format("was killed by SIG%s (%s)", name, strsignal(result->signal_number));
}

bool process_check(char *const *words, const process_result *result, pxi_error *error)
{
    if (process_succeeded(result))
        return true;
    int length;
    const char *last = text_last_line(result->output_tail, &length);
    char *ending = process_describe(result);
    pxi_error_set(error, "%s %s %s: %.*s", words[0], words[1], ending, length, last);
    free(ending);
    return false;
}

pid_t process_next_id(DIR *folder)
{
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        if (isdigit((unsigned char)entry->d_name[0]))
            return (pid_t)strtol(entry->d_name, NULL, 10);
    return 0;
}
