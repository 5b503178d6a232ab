// Only a process's parent gets its status, so that comes from the parent's hook or from the
// supervisor. Where the parent is not hooked, Linux 6.15 and later can still tell. The last resort
// is the status that the process itself reported. One that reported none is taken to have crashed.
#include "inspector/capture/programs.h"

#include <sys/ioctl.h>
#include <sys/socket.h>

// From the kernel's headers, which are older than these on many systems.
#ifndef SO_PEERPIDFD
#define SO_PEERPIDFD 77
#endif
typedef struct pidfd_answer {
    uint64_t mask, cgroup;
    uint32_t ids[11];
    int32_t exit_status;
} pidfd_answer;
#define PIDFD_ASK _IOWR(0xFF, 11, pidfd_answer)
#define PIDFD_HAS_EXIT_STATUS (UINT64_C(1) << 3)

static void close_pidfd(tested_program *program)
{
    if (program->pidfd >= 0)
        close(program->pidfd);
    program->pidfd = -1;
}

static void set_true_status(tested_program *program, int status)
{
    if (!program || program->source == SOURCE_KERNEL)
        return;
    program->source = SOURCE_KERNEL;
    program->status = status;
    close_pidfd(program);
}

tested_program *programs_find(const capture *run, pid_t pid)
{
    for (size_t i = run->programs.count; i-- > 0;)
        if (run->programs.items[i]->pid == pid)
            return run->programs.items[i];
    return NULL;
}

tested_program *programs_find_or_add(capture *run, const peer *from)
{
    tested_program *program = programs_find(run, from->pid);
    if (program && program->source != SOURCE_KERNEL) // else its number has been reused
        return program;
    program = must_allocate(1, sizeof *program);
    *program = (tested_program){.pid = from->pid, .pidfd = -1};
    socklen_t size = sizeof program->pidfd;
    if (getsockopt(from->file, SOL_SOCKET, SO_PEERPIDFD, &program->pidfd, &size) != 0)
        program->pidfd = -1;
    LIST_ADD(run->programs, program);
    return program;
}

static void note_if_killed(const capture *run, pid_t pid, int status)
{
    if (run->request->killed && WIFSIGNALED(status))
        LIST_ADD(*run->request->killed, pid);
}

bool programs_told_of_exit(const capture *run, pid_t pid)
{
    for (size_t i = run->told_of_exit.count; i-- > 0;)
        if (run->told_of_exit.items[i] == pid)
            return true;
    return false;
}

void programs_receive_exit(capture *run, pid_t sender, const struct capture_exit_body *body)
{
    tested_program *program = programs_find(run, body->child ? body->child : sender);
    run->vulkan_user_failed |= body->loaded_vulkan != 0;
    if (!run_has_context(run) && !body->child)
        LIST_ADD(run->told_of_exit, sender);
    else if (!run_has_context(run) && WIFEXITED(body->status))
        run->child_exited_unhooked |= !programs_told_of_exit(run, body->child);
    if (body->child) {
        set_true_status(program, body->status);
        note_if_killed(run, body->child, body->status);
    } else if (program && program->source != SOURCE_KERNEL) {
        program->source = SOURCE_ITSELF;
        program->status = body->status;
    }
}

void programs_mark_survivors(capture *run, const tested_program *except)
{
    for (size_t i = 0; i < run->programs.count; i++) {
        tested_program *program = run->programs.items[i];
        if (program->source != SOURCE_KERNEL && program != except &&
            process_is_running(program->pid))
            program->outlived_run = true;
    }
}

void programs_collect_statuses(capture *run)
{
    FOR_EACH (const process_end, end, run->child_result.ends) {
        set_true_status(programs_find(run, end->pid), end->status);
        note_if_killed(run, end->pid, end->status);
    }
    for (size_t i = 0; i < run->programs.count; i++) {
        tested_program *program = run->programs.items[i];
        pidfd_answer answer = {.mask = PIDFD_HAS_EXIT_STATUS};
        if (program->pidfd >= 0 && ioctl(program->pidfd, PIDFD_ASK, &answer) == 0 &&
            answer.mask & PIDFD_HAS_EXIT_STATUS)
            set_true_status(program, answer.exit_status);
    }
}

void programs_release(capture *run)
{
    while (run->programs.count > 0) {
        tested_program *program = run->programs.items[--run->programs.count];
        close_pidfd(program);
        RELEASE(graphics_context, &program->context);
        string_map_release(&program->messages);
        free(program);
    }
    free(run->programs.items);
    run->programs.items = NULL;
    free(run->told_of_exit.items);
    run->told_of_exit = (pid_list){0};
}
