#include "capture/preload/hook.h"

#include "capture/preload/boundary.h"
#include "capture/preload/context.h"
#include "capture/preload/lookup.h"
#include "capture/preload/messages.h"
#include "capture/preload/modules.h"
#include "capture/preload/surfaces.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

struct capture_config hook_config;

static bool active;
static struct sockaddr_un address = {.sun_family = AF_UNIX};
static int connection = -1;
static pthread_mutex_t connection_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic pid_t connected_process; // a vfork child shares the variables but is another
static _Thread_local bool holds_connection;

static const char *setting(const char *name, const char *otherwise)
{
    const char *value = getenv(name);
    return value ? value : otherwise;
}

static bool has_name(const char *path, const char *name)
{
    const char *slash = strrchr(path, '/');
    return strcmp(path, name) == 0 || (slash && strcmp(slash + 1, name) == 0);
}

static bool is_chosen_process(void)
{
    const char *name = getenv(CAPTURE_ENV_PROCESS);
    char path[PATH_MAX] = "";
    return !name || has_name(program_invocation_name, name) ||
           (readlink("/proc/self/exe", path, sizeof path - 1) > 0 && has_name(path, name));
}

static void read_settings(void)
{
    // Copies, because programs overwrite their environment.
    static char boundary[256], tool[32];
    const char *socket_name = getenv(CAPTURE_ENV_SOCKET);
    if (!socket_name || !is_chosen_process())
        return;
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s", socket_name);
    snprintf(boundary, sizeof boundary, "%s", setting(CAPTURE_ENV_BOUNDARY, "swap"));
    snprintf(tool, sizeof tool, "%s", setting(CAPTURE_ENV_TOOL, ""));
    hook_config.tool = tool;
    hook_config.boundary = capture_boundary_parse(boundary);
    hook_config.boundary_group = boundary + strlen(CAPTURE_GROUP_PREFIX);
    hook_config.flags = (uint32_t)strtoul(setting(CAPTURE_ENV_FLAGS, "0"), NULL, 10);
    hook_config.step_ns = strtoll(setting(CAPTURE_ENV_STEP, "0"), NULL, 10);
    active = capture_frames_parse(setting(CAPTURE_ENV_FRAMES, "0"), &hook_config.frames);
}

bool hook_active(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!environ) // a sanitizer starts before the C library does
        return false;
    pthread_once(&once, read_settings);
    return active;
}

// Without the tool nothing would ever end the program.
static _Noreturn void lose_tool(void)
{
    fprintf(stderr, "pixinspect: %s lost its connection to the capture: %s\n",
            program_invocation_short_name, strerror(errno));
    _exit(125);
}

static void forget_connection(void)
{
    if (connection >= 0)
        close(connection);
    connection = -1;
    pthread_mutex_init(&connection_lock, NULL);
}

static void connect_to_tool(void)
{
    socklen_t size = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address.sun_path + 1);
    connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    while (connect(connection, (const struct sockaddr *)&address, size) != 0)
        if (errno != EINTR)
            lose_tool();
    int buffer_size = 4 << 20; // fewer switches between the two processes for each frame
    setsockopt(connection, SOL_SOCKET, SO_SNDBUF, &buffer_size, sizeof buffer_size);
    connected_process = getpid();
    pthread_atfork(NULL, NULL, forget_connection);
}

static void send_parts(struct iovec *parts, size_t count)
{
    while (count > 0) {
        struct msghdr message = {.msg_iov = parts, .msg_iovlen = count};
        ssize_t sent = sendmsg(connection, &message, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            lose_tool();
        size_t done = sent < 0 ? 0 : (size_t)sent;
        for (; count > 0 && done >= parts->iov_len; parts++, count--)
            done -= parts->iov_len;
        if (count > 0)
            *parts = (struct iovec){(char *)parts->iov_base + done, parts->iov_len - done};
    }
}

void hook_send(const struct capture_outgoing *record)
{
    struct capture_header header = {CAPTURE_MAGIC, record->type, (uint32_t)record->body_size, 0,
                                    record->image};
    struct iovec parts[CAPTURE_MAX_STRINGS + 3] = {{&header, sizeof header},
                                                   {(void *)record->body, record->body_size}};
    size_t count = 2;
    for (size_t i = 0; i < record->string_count && i < CAPTURE_MAX_STRINGS; i++) {
        const char *text = record->strings[i] ? record->strings[i] : "";
        parts[count] = (struct iovec){(void *)text, strlen(text) + 1};
        header.text_size += (uint32_t)parts[count++].iov_len;
    }
    parts[count++] =
        (struct iovec){(void *)record->pixels, (size_t)header.image.stride * header.image.height};

    int saved_errno = errno;
    holds_connection = true;
    pthread_mutex_lock(&connection_lock);
    if (connection < 0)
        connect_to_tool();
    send_parts(parts, count);
    pthread_mutex_unlock(&connection_lock);
    holds_connection = false;
    errno = saved_errno;
}

void hook_say_leaving(void)
{
    if (connected_process == getpid() && !holds_connection)
        hook_send(&(struct capture_outgoing){.type = CAPTURE_RECORD_LEAVING});
}

void hook_problem(const char *text)
{
    hook_send(
        &(struct capture_outgoing){CAPTURE_RECORD_PROBLEM, .strings = &text, .string_count = 1});
}

void hook_announce(const char *api, const char *window_system, const char *renderer,
                   const char *version, uint32_t checks, const char *why_unchecked)
{
    modules_pin_drivers();
    struct capture_context_body body = {checks};
    const char *strings[] = {api,     window_system, renderer,
                             version, why_unchecked, program_invocation_short_name};
    hook_send(&(struct capture_outgoing){CAPTURE_RECORD_CONTEXT, &body, sizeof body, strings,
                                         .string_count = HOOK_COUNT(strings)});
}

_Noreturn void hook_end_program(void)
{
    static pthread_mutex_t only_once = PTHREAD_MUTEX_INITIALIZER;
    context_settle();
    pthread_mutex_lock(&only_once);
    messages_flush();
    fflush(stdout);
    fflush(stderr);
    hook_send(&(struct capture_outgoing){.type = CAPTURE_RECORD_ENDING});
    if (hook_config.flags & CAPTURE_RECORDING)
        exit(0); // apitrace completes its file in an exit handler

    // Valgrind looks for leaks after _exit too. LeakSanitizer has to be asked, and exits with its
    // own status if it finds any.
    gl_function check_leaks = lookup_global("__lsan_do_leak_check");
    if (check_leaks)
        check_leaks();
    holds_connection = true;
    pthread_mutex_lock(&connection_lock); // no other thread is left half-way through a record
    _exit(0);
}

HOOK_EXPORT const struct capture_host *pixinspect_capture_host(void)
{
    static const struct capture_host host = {
        .magic = CAPTURE_MAGIC,
        .config = &hook_config,
        .send = hook_send,
        .announce = hook_announce,
        .problem = hook_problem,
        .message = messages_add,
        .surface_expect = surface_expect,
        .surface_retire = surface_retire,
        .frame_begin = frame_begin,
        .frame_send = frame_send,
        .frame_end = frame_end,
        .mark_begin = mark_begin,
        .mark_end = mark_end,
        .gl_mark = boundary_mark,
        .gl_in_use = context_any_made,
    };
    return hook_active() ? &host : NULL;
}
