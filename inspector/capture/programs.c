// The processes of a run that have spoken to the tool, and how each of them ended.
//
// Only a process's parent gets its status, so that comes from the parent's hook or from the
// supervisor. Where the parent is not hooked, Linux 6.15 and later can still tell. The last resort
// is the process's own word, and one that left without a word is taken to have died.
#include "inspector/capture/run.h"

#include "inspector/support/memory.h"

#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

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
    if (!program || program->source == STATUS_FROM_KERNEL)
        return;
    program->source = STATUS_FROM_KERNEL;
    program->status = status;
    close_pidfd(program);
}

tested_program *programs_find(const capture *run, pid_t pid)
{
    for (size_t i = run->program_count; i-- > 0;)
        if (run->programs[i]->pid == pid)
            return run->programs[i];
    return NULL;
}

tested_program *programs_find_or_add(capture *run, const peer *from)
{
    tested_program *program = programs_find(run, from->pid);
    if (program && program->source != STATUS_FROM_KERNEL) // else its number has been reused
        return program;
    program = must_allocate(1, sizeof *program);
    *program = (tested_program){.pid = from->pid, .pidfd = -1, .messages = json_object()};
    socklen_t size = sizeof program->pidfd;
    if (getsockopt(from->file, SOL_SOCKET, SO_PEERPIDFD, &program->pidfd, &size) != 0)
        program->pidfd = -1;
    run->programs = must_resize(run->programs, run->program_count + 1, sizeof(tested_program *));
    return run->programs[run->program_count++] = program;
}

static void note_if_killed(const capture *run, pid_t pid, int status)
{
    if (run->request->killed && WIFSIGNALED(status))
        json_array_append_new(run->request->killed, json_integer(pid));
}

void programs_receive_exit(capture *run, pid_t sender, const struct capture_exit_body *body)
{
    tested_program *program = programs_find(run, body->child ? body->child : sender);
    run->vulkan_user_failed |= body->loaded_vulkan != 0;
    if (body->child) {
        set_true_status(program, body->status);
        note_if_killed(run, body->child, body->status);
    } else if (program && program->source != STATUS_FROM_KERNEL) {
        program->source = STATUS_FROM_ITSELF;
        program->status = body->status;
    }
}

void programs_excuse_running(capture *run, const tested_program *except)
{
    for (size_t i = 0; i < run->program_count; i++) {
        tested_program *program = run->programs[i];
        if (program->source != STATUS_FROM_KERNEL && program != except &&
            process_is_running(program->pid))
            program->excused = true;
    }
}

void programs_collect_statuses(capture *run)
{
    for (size_t i = 0; i < run->result.end_count; i++) {
        const process_end *end = &run->result.ends[i];
        set_true_status(programs_find(run, end->pid), end->status);
        note_if_killed(run, end->pid, end->status);
    }
    for (size_t i = 0; i < run->program_count; i++) {
        tested_program *program = run->programs[i];
        pidfd_answer answer = {.mask = PIDFD_HAS_EXIT_STATUS};
        if (program->pidfd >= 0 && ioctl(program->pidfd, PIDFD_ASK, &answer) == 0 &&
            answer.mask & PIDFD_HAS_EXIT_STATUS)
            set_true_status(program, answer.exit_status);
    }
}

void programs_release(capture *run)
{
    for (size_t i = 0; i < run->program_count; i++) {
        close_pidfd(run->programs[i]);
        json_decref(run->programs[i]->context);
        json_decref(run->programs[i]->messages);
        free(run->programs[i]);
    }
    free(run->programs);
    run->programs = NULL;
    run->program_count = 0;
}
