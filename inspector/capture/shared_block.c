#include "inspector/capture/shared_block.h"

#include <sys/mman.h>
#include <sys/socket.h>

// A waiter that is this late for its next slice has died, or is blocked on something else.
#define LATENESS (20 * CLOCK_MILLISECOND)

// The seal keeps a program from shrinking the memory under the tool.
void *shared_memory_create(const char *name, size_t size, int *file)
{
    *file = memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING);
    void *memory = MAP_FAILED;
    if (*file >= 0 && ftruncate(*file, (off_t)size) == 0 &&
        fcntl(*file, F_ADD_SEALS, F_SEAL_SHRINK) == 0)
        memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, *file, 0);
    if (memory == MAP_FAILED && *file >= 0)
        close(*file);
    return memory == MAP_FAILED ? NULL : memory;
}

bool shared_block_create(shared_block *self, pxi_error *error)
{
    self->memory = shared_memory_create("pixinspect-clock", sizeof *self->memory, &self->file);
    return self->memory || pxi_fail_errno(error, "cannot share a clock with the program");
}

void shared_block_release(shared_block *self)
{
    if (!self->memory)
        return;
    munmap(self->memory, sizeof *self->memory);
    close(self->file);
}

// A failure means that the process has gone.
void shared_memory_send(int file, int connection)
{
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = control,
                             .msg_controllen = sizeof control};
    struct cmsghdr *rights = CMSG_FIRSTHDR(&message);
    *rights = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &file, sizeof(int));
    message.msg_controllen = file < 0 ? 0 : sizeof control;
    sendmsg(connection, &message, MSG_NOSIGNAL);
}

static void keep_earlier(struct capture_waiter **kept, struct capture_waiter *other)
{
    if (!*kept || other->deadline < (*kept)->deadline)
        *kept = other;
}

waiter_summary shared_block_waiters(struct capture_shared *shared)
{
    waiter_summary found = {0};
    int64_t late = real_nanoseconds() - LATENESS;
    uint32_t used = shared->waiters_used;
    for (uint32_t i = 0; i < PXI_MIN(used, CAPTURE_MAX_WAITERS); i++) {
        struct capture_waiter *each = &shared->waiters[i];
        if (each->state != CAPTURE_WAITER_WAITING || each->real_wake < late)
            continue;
        if (each->deadline <= shared->now) {
            found.has_due = true;
            continue;
        }
        found.has_leader |= each->leads != 0;
        keep_earlier(&found.next, each);
        if (each->is_work)
            keep_earlier(&found.work, each);
    }
    return found;
}
