// Translates the process ids and names that calls.def cannot describe, because they travel inside a
// structure or only with some commands.
#include "capture/isolate/isolate.h"
#include "capture/isolate/lineage.h"
#include "capture/isolate/names.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

// With 64-bit time or offsets on a 32-bit system, the headers give some of these other symbols. So
// each is defined under its symbol.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define STAND_IN(type, name, parameters)                         \
    ISOLATE_EXPORT type seeded_##name parameters __asm__(#name); \
    type seeded_##name parameters
#define REAL(name) ((__typeof__(&seeded_##name))NEXT_NAMED(#name))
// NOLINTEND(bugprone-macro-parentheses)

typedef void signal_handler(int number, siginfo_t *info, void *context);
static _Atomic(signal_handler *) handlers[NSIG];

static void show_seeded_sender(siginfo_t *info)
{
    if (info && lineage_is_seeded() &&
        (info->si_code == SI_USER || info->si_code == SI_QUEUE || info->si_code == SI_TKILL))
        info->si_pid = lineage_seeded_id(info->si_pid);
}

static void relay_signal(int number, siginfo_t *info, void *context)
{
    show_seeded_sender(info);
    handlers[number](number, info, context);
}

STAND_IN(int, sigaction, (int number, const struct sigaction *action, struct sigaction *old))
{
    if (number <= 0 || number >= NSIG || !lineage_is_seeded())
        return REAL(sigaction)(number, action, old);
    signal_handler *previous = handlers[number];
    struct sigaction relayed;
    if (action && action->sa_flags & SA_SIGINFO && action->sa_handler != SIG_DFL &&
        action->sa_handler != SIG_IGN && action->sa_sigaction != relay_signal) {
        handlers[number] = action->sa_sigaction;
        relayed = *action;
        relayed.sa_sigaction = relay_signal;
        action = &relayed;
    }
    int result = REAL(sigaction)(number, action, old);
    if (result == 0 && old && old->sa_sigaction == relay_signal)
        old->sa_sigaction = previous;
    return result;
}

STAND_IN(int, sigtimedwait, (const sigset_t *signals, siginfo_t *info, const void *span))
{
    int number = REAL(sigtimedwait)(signals, info, span);
    show_seeded_sender(number > 0 ? info : NULL);
    return number;
}

STAND_IN(int, sigwaitinfo, (const sigset_t *signals, siginfo_t *info))
{
    return seeded_sigtimedwait(signals, info, NULL);
}

// The main thread's id is the process's, and so is seeded too.
STAND_IN(int, timer_create, (clockid_t clock, struct sigevent *event, timer_t *timer))
{
    if (!event || event->sigev_notify != SIGEV_THREAD_ID || !lineage_is_seeded())
        return REAL(timer_create)(clock, event, timer);
    struct sigevent real = *event;
    real._sigev_un._tid = lineage_real_id(real._sigev_un._tid);
    return REAL(timer_create)(clock, &real, timer);
}

static int control(int (*function)(int, int, long), int file, int command, long argument,
                   const void *caller)
{
    struct f_owner_ex owner;
    if (command == F_SETOWN && lineage_is_seeded())
        argument = lineage_real_id((pid_t)argument);
    if (command == F_SETOWN_EX && argument && lineage_is_seeded()) {
        owner = *(const struct f_owner_ex *)argument;
        owner.pid = lineage_real_id(owner.pid);
        argument = (long)&owner;
    }
    int result = function(file, command, argument);
    return command == F_GETOWN && isolate_is_seeded_for(caller) ? lineage_seeded_id(result)
                                                                : result;
}

STAND_IN(int, fcntl, (int file, int command, long argument))
{
    return control(REAL(fcntl), file, command, argument, ISOLATE_CALLER());
}

STAND_IN(int, fcntl64, (int file, int command, long argument))
{
    return control(REAL(fcntl64), file, command, argument, ISOLATE_CALLER());
}

// D-Bus clients prove who they are by sending their id, which the kernel checks.
STAND_IN(ssize_t, sendmsg, (int file, const struct msghdr *message, int flags))
{
    if (!message || !message->msg_control || !message->msg_controllen ||
        message->msg_controllen > PATH_MAX || !lineage_is_seeded())
        return REAL(sendmsg)(file, message, flags);
    struct msghdr real = *message;
    real.msg_control = __builtin_alloca(real.msg_controllen);
    memcpy(real.msg_control, message->msg_control, real.msg_controllen);
    for (struct cmsghdr *part = CMSG_FIRSTHDR(&real); part; part = CMSG_NXTHDR(&real, part)) {
        struct ucred *sender = (void *)CMSG_DATA(part);
        if (part->cmsg_level == SOL_SOCKET && part->cmsg_type == SCM_CREDENTIALS)
            sender->pid = lineage_real_id(sender->pid);
    }
    return REAL(sendmsg)(file, &real, flags);
}

// An abstract name starts with a zero byte, and the address's size says where it ends.
static int use_address(int (*function)(int, const void *, socklen_t), int file,
                       const struct sockaddr_un *address, socklen_t size)
{
    const size_t start = offsetof(struct sockaddr_un, sun_path);
    if (!address || size <= start || size > sizeof *address || address->sun_family != AF_UNIX)
        return function(file, address, size);
    char text[sizeof address->sun_path + 1] = "";
    memcpy(text, address->sun_path, size - start);
    bool is_abstract = !*text;
    const char *given = text + is_abstract, *name = TRANSLATED(given);
    struct sockaddr_un real = {.sun_family = AF_UNIX};
    if (strcmp(name, given) == 0 || strlen(name) + 1 >= sizeof real.sun_path)
        return function(file, address, size);
    memcpy(real.sun_path + is_abstract, name, strlen(name));
    return function(file, &real, (socklen_t)(start + strlen(name) + 1));
}

STAND_IN(int, bind, (int file, const void *address, socklen_t size))
{
    return use_address(REAL(bind), file, address, size);
}

STAND_IN(int, connect, (int file, const void *address, socklen_t size))
{
    return use_address(REAL(connect), file, address, size);
}

// A shared-memory object is a file in /dev/shm. Returns false if its name needs no translation.
static bool as_file(const char *name, char path[PATH_MAX])
{
    name += strspn(name, "/");
    return names_room_for(name) && !strchr(name, '/') &&
           snprintf(path, PATH_MAX, "/dev/shm/%s", name) < PATH_MAX;
}

STAND_IN(int, shm_open, (const char *name, int flags, mode_t mode))
{
    char path[PATH_MAX];
    return as_file(name, path) ? open(path, flags | O_NOFOLLOW | O_CLOEXEC, mode)
                               : REAL(shm_open)(name, flags, mode);
}

STAND_IN(int, shm_unlink, (const char *name))
{
    char path[PATH_MAX];
    return as_file(name, path) ? unlink(path) : REAL(shm_unlink)(name);
}
