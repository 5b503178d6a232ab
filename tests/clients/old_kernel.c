// Preloaded into the tool, this hides what Linux tells of other processes' exits since 6.15.
#include <errno.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    OPTION_PEER_PIDFD = 77
};

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int getsockopt(int file, int level, int name, void *restrict value, socklen_t *restrict size)
{
    if (level != SOL_SOCKET || name != OPTION_PEER_PIDFD)
        return (int)syscall(SYS_getsockopt, file, level, name, value, size);
    errno = ENOPROTOOPT;
    return -1;
}
