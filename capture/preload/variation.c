// Other libraries' constructors call these functions before any sanitizer is ready, so this file is
// always compiled without instrumentation.
#include "capture/preload/variation.h"

#include "capture/preload/connection.h"
#include "capture/preload/hook.h"
#include "capture/preload/libc.h"
#include "capture/preload/modules.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/socket.h>

static _Atomic uint32_t untold; // a bit for each source; none until the hook has started
static char home[PATH_MAX];     // a copy, because programs overwrite their environment

__attribute__((constructor)) static void start_watching(void)
{
    const char *folder = getenv("HOME");
    snprintf(home, sizeof home, "%s", folder ? folder : "");
    untold = hook_active() ? UINT32_MAX : 0;
}

void variation_note(enum capture_variation source, const void *caller)
{
    uint32_t bit = 1u << source;
    if (untold & bit && modules_called_by_program(caller) && atomic_fetch_and(&untold, ~bit) & bit)
        connection_send_apart(&(struct capture_outgoing){
            CAPTURE_RECORD_VARIATION, &(struct capture_variation_body){source},
            .body_size = sizeof(struct capture_variation_body)});
}

// Settings lie in hidden files and folders. The rest of a home holds the project and its output,
// and a cache should not change what is drawn.
static bool holds_settings(const char *path)
{
    size_t length = strlen(home);
    return length > 0 && strncmp(path, home, length) == 0 && path[length] == '/' &&
           path[length + 1] == '.' && strncmp(path + length, "/.cache/", strlen("/.cache/")) != 0;
}

static void note_opened(const char *path, bool for_writing, const void *caller)
{
    if (!untold)
        return;
    if (strcmp(path, "/dev/urandom") == 0 || strcmp(path, "/dev/random") == 0)
        variation_note(CAPTURE_VARIATION_RANDOMNESS, caller);
    else if (for_writing && holds_settings(path))
        variation_note(CAPTURE_VARIATION_HOME, caller);
}

// Each function is defined under its symbol, because the headers rename some of them. `note` is
// evaluated after the real call, whose value is `result`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define WATCHED(type, name, parameters, arguments, note)                \
    HOOK_EXPORT type watched_##name parameters __asm__(#name);          \
    type watched_##name parameters                                      \
    {                                                                   \
        type result = LIBC_REAL_NAMED(watched_##name, #name) arguments; \
        note;                                                           \
        return result;                                                  \
    }
#define USED(source) variation_note(CAPTURE_VARIATION_##source, HOOK_CALLER())
#define OPENS(name, parameters, arguments)    \
    WATCHED(int, name, parameters, arguments, \
            if (result >= 0) note_opened(path, (flags & O_ACCMODE) != O_RDONLY, HOOK_CALLER()))
#define OPENS_STREAM(name)                                                    \
    WATCHED(FILE *, name, (const char *path, const char *mode), (path, mode), \
            if (result) note_opened(path, strpbrk(mode, "wa+"), HOOK_CALLER()))

// clang-format off
WATCHED(pid_t, getpid, (void), (), USED(PROCESS_ID))
WATCHED(ssize_t, getrandom, (void *bytes, size_t size, unsigned flags), (bytes, size, flags),
        USED(RANDOMNESS))
WATCHED(int, getentropy, (void *bytes, size_t size), (bytes, size), USED(RANDOMNESS))
#if __GLIBC_PREREQ(2, 36) // before that these are libbsd's, which calls getentropy
WATCHED(uint32_t, arc4random, (void), (), USED(RANDOMNESS))
WATCHED(uint32_t, arc4random_uniform, (uint32_t limit), (limit), USED(RANDOMNESS))
HOOK_EXPORT void arc4random_buf(void *bytes, size_t size)
{
    LIBC_REAL(arc4random_buf)(bytes, size);
    USED(RANDOMNESS);
}
#endif
OPENS(open, (const char *path, int flags, mode_t mode), (path, flags, mode))
OPENS(open64, (const char *path, int flags, mode_t mode), (path, flags, mode))
OPENS(__open_2, (const char *path, int flags), (path, flags))
OPENS(__open64_2, (const char *path, int flags), (path, flags))
OPENS(openat, (int at, const char *path, int flags, mode_t mode), (at, path, flags, mode))
OPENS(openat64, (int at, const char *path, int flags, mode_t mode), (at, path, flags, mode))
OPENS_STREAM(fopen)
OPENS_STREAM(fopen64)
WATCHED(int, connect, (int file, const struct sockaddr *address, socklen_t size),
        (file, address, size),
        if (address && (address->sa_family == AF_INET || address->sa_family == AF_INET6))
            USED(NETWORK))
// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

// libstdc++'s std::random_device, which may not be within the hook's reach. It would ask the
// processor, and the kernel's numbers are as good.
HOOK_EXPORT unsigned random_device_next(void) __asm__("_ZNSt13random_device9_M_getvalEv");
unsigned random_device_next(void)
{
    unsigned number = 0;
    while (LIBC_REAL(getrandom)(&number, sizeof number, 0) < 0 && errno == EINTR)
        continue;
    USED(RANDOMNESS);
    return number;
}
