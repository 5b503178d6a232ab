#include "inspector/launch/process.h"

#include "inspector/launch/interrupt.h"
#include "inspector/support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define SECONDS_TO_OBEY_SIGTERM 1.0
enum {
    CANNOT_EXEC = 127,
    LONGEST_POLL_MS = 50,
    READS_AFTER_EXIT = 64
};

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool can_run(const char *path, const char *directory)
{
    char *full = directory && path[0] != '/' ? must_format("%s/%s", directory, path) : NULL;
    struct stat status;
    bool runs = stat(full ? full : path, &status) == 0 && access(full ? full : path, X_OK) == 0;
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
    prctl(PR_SET_PDEATHSIG, request->is_server ? SIGTERM : SIGKILL);
    if (getppid() != parent)
        return;
    if (!request->interactive) {
        setsid();
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    }
    if (request->output == OUTPUT_TO_LOG)
        dup2(output, STDERR_FILENO);
    if (request->output != OUTPUT_INHERITED)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    if (request->keep_file)
        fcntl(request->keep_file, F_SETFD, 0);
    if (request->directory && chdir(request->directory) != 0)
        return;
    // With a slash in the path this searches nothing, but runs a script that lacks "#!".
    execvpe(path, request->words, request->environment ? request->environment : environ);
}

static bool spawn(process *child, const process_request *request, const char *path,
                  pxi_error *error)
{
    int failure[2] = {-1, -1}, output[2] = {-1, -1}, cause = 0;
    pid_t parent = getpid();
    bool piped = pipe2(failure, O_CLOEXEC) == 0 &&
                 (request->output != OUTPUT_TO_LOG || pipe2(output, O_CLOEXEC) == 0);
    child->pid = piped ? fork() : -1;
    cause = errno;
    if (child->pid == 0) {
        become_program(request, path, output[1], parent);
        cause = errno;
        _exit(write(failure[1], &cause, sizeof cause) > 0 ? CANNOT_EXEC : EXIT_FAILURE);
    }
    for (int i = 0; i < 2; i++)
        if ((i ? output : failure)[1] >= 0)
            close((i ? output : failure)[1]);
    child->output_file = output[0];
    if (child->pid > 0) {
        interrupt_watch(child->pid, request->is_server ? SIGTERM : SIGKILL);
        if (TEMP_FAILURE_RETRY(read(failure[0], &cause, sizeof cause)) != sizeof cause)
            cause = 0;
    }
    if (failure[0] >= 0)
        close(failure[0]);
    if (output[0] >= 0)
        fcntl(output[0], F_SETFL, O_NONBLOCK);
    errno = cause;
    if (cause == ENOENT)
        return pxi_fail(error,
                        "cannot run %s: its interpreter or its working folder does not exist (or "
                        "it is a script with Windows line ends)",
                        request->words[0]);
    return cause == 0 || pxi_fail_errno(error, "cannot run %s", request->words[0]);
}

static int reap(process *child)
{
    int status = 0;
    if (child->pid > 0) {
        signal_session(child->pid, SIGKILL); // while the unreaped leader holds on to its number
        interrupt_unwatch(child->pid);
        TEMP_FAILURE_RETRY(waitpid(child->pid, &status, 0));
    }
    // Bounded, as a daemon that left the session may still be writing.
    for (int i = 0; i < READS_AFTER_EXIT && process_read_output(child); i++)
        continue;
    if (child->output_file >= 0)
        close(child->output_file);
    if (child->interactive)
        interrupt_leave_to_child(false);
    return status;
}

bool process_start(process *child, const process_request *request, pxi_error *error)
{
    *child = (process){.output_file = -1, .started = seconds_now()};
    if (!request->words || !request->words[0])
        return pxi_fail(error, "the command is empty");
    const char *search_path = NULL;
    for (char *const *entry = request->environment; entry && *entry; entry++)
        if (strncmp(*entry, "PATH=", strlen("PATH=")) == 0)
            search_path = *entry + strlen("PATH=");
    char *path = process_find(request->words[0], search_path, request->directory, error);
    bool started = path && output_log_open(&child->log, request->log_path, error) &&
                   spawn(child, request, path, error);
    free(path);
    if (!started) {
        reap(child);
        output_log_close(&child->log, NULL);
    } else if (request->interactive) {
        child->interactive = true;
        interrupt_leave_to_child(true);
    }
    return started;
}

bool process_read_output(process *child)
{
    char bytes[OUTPUT_TAIL_SIZE];
    ssize_t size = child->output_file < 0 ? -1 : read(child->output_file, bytes, sizeof bytes);
    if (size > 0)
        output_log_add(&child->log, bytes, (size_t)size);
    if (size == 0) {
        close(child->output_file);
        child->output_file = -1;
    }
    return size > 0;
}

bool process_has_exited(const process *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

bool process_has_succeeded(const process *child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           info.si_pid && info.si_code == CLD_EXITED && info.si_status == 0;
}

bool process_wait(process *child, double timeout)
{
    double deadline = seconds_now() + timeout;
    // An exit wakes no poll, but most come just after the output closes.
    for (int pause_ms = 1; !process_has_exited(child); pause_ms += pause_ms < LONGEST_POLL_MS) {
        if (timeout > 0 && seconds_now() >= deadline)
            return false;
        if (poll(&(struct pollfd){child->output_file, POLLIN, 0}, 1, pause_ms) > 0) {
            process_read_output(child);
            pause_ms = 0;
        }
    }
    return true;
}

bool process_finish(process *child, process_result *result, pxi_error *error)
{
    *result = (process_result){.stopped = !process_has_exited(child),
                               .seconds = seconds_now() - child->started};
    if (result->stopped) {
        signal_session(child->pid, SIGTERM);
        process_wait(child, SECONDS_TO_OBEY_SIGTERM);
    }
    int status = reap(child);
    result->exit_code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    result->signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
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
    result->output_tail = NULL;
}

char *process_describe(const process_result *result)
{
    if (result->timed_out)
        return must_format("timed out after %.3g s", result->seconds);
    if (result->stopped)
        return must_copy("was stopped");
    const char *passed_on = result->exit_code > 128 ? sigabbrev_np(result->exit_code - 128) : NULL;
    if (passed_on)
        return must_format("exited with status %d (a shell's word for SIG%s)", result->exit_code,
                           passed_on);
    if (!result->signal_number)
        return must_format("exited with status %d", result->exit_code);
    const char *name = sigabbrev_np(result->signal_number);
    if (!name)
        return must_format("was killed by signal %d", result->signal_number);
    return must_format("was killed by SIG%s (%s)", name, sigdescr_np(result->signal_number));
}
