// Tells the tool how processes end, which a script or a debugger would otherwise hide from it. A
// parent reports the true status of each child that it waits for. In case its parent is not hooked,
// each process also reports the status that it means to exit with.
#include "capture/preload/connection.h"
#include "capture/preload/hook.h"
#include "capture/preload/libc.h"
#include "capture/preload/vulkan.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#pragma GCC visibility push(default)
#include <sys/resource.h>
#include <sys/wait.h>
#pragma GCC visibility pop

static int quick_exit_code;

static void report_own_exit(int code, bool loaded_vulkan)
{
    connection_report_exit(&(struct capture_exit_body){.status = W_EXITCODE(code & 0xff, 0),
                                                       .loaded_vulkan = loaded_vulkan});
}

static void after_exit_handlers(int code, void *unused)
{
    (void)unused;
    report_own_exit(code, code != 0 && vulkan_was_loaded());
}

static void after_quick_exit_handlers(void)
{
    report_own_exit(quick_exit_code, false);
}

// Handlers run in reverse order, so these come after the program's.
__attribute__((constructor)) static void watch_exits(void)
{
    if (hook_active()) {
        on_exit(after_exit_handlers, NULL);
        at_quick_exit(after_quick_exit_handlers);
    }
}

HOOK_EXPORT void _exit(int status)
{
    // Chromium's sandbox clones a child with blank thread-local storage, where errno is no address.
    if (pthread_self())
        report_own_exit(status, false);
    LIBC_REAL(_exit)(status);
    for (;;)
        syscall(SYS_exit_group, status);
}

HOOK_EXPORT void _Exit(int status)
{
    _exit(status);
}

HOOK_EXPORT void quick_exit(int status)
{
    quick_exit_code = status;
    LIBC_REAL(quick_exit)(status);
    _exit(status);
}

static void report_child(pid_t child, int status)
{
    if (child > 0 && (WIFEXITED(status) || WIFSIGNALED(status)))
        connection_report_exit(&(struct capture_exit_body){.child = child, .status = status});
}

pid_t wait4(pid_t pid, int *status, int options, struct rusage *usage)
{
    int own_status = 0;
    status = status ? status : &own_status;
    pid_t child = LIBC_REAL(wait4)(pid, status, options, usage);
    if (child > 0)
        report_child(child, *status);
    return child;
}

pid_t wait3(int *status, int options, struct rusage *usage)
{
    return wait4(-1, status, options, usage);
}

pid_t waitpid(pid_t pid, int *status, int options)
{
    return wait4(pid, status, options, NULL);
}

pid_t wait(int *status)
{
    return wait4(-1, status, 0, NULL);
}

int waitid(idtype_t type, id_t id, siginfo_t *info, int options)
{
    int result = LIBC_REAL(waitid)(type, id, info, options);
    if (result != 0 || !info)
        return result;
    if (info->si_code == CLD_EXITED)
        report_child(info->si_pid, W_EXITCODE(info->si_status, 0));
    else if (info->si_code == CLD_KILLED || info->si_code == CLD_DUMPED)
        report_child(info->si_pid, W_EXITCODE(0, info->si_status));
    return result;
}
