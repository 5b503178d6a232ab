#include "capture/preload/hook.h"

#include "capture/memory/ledger.h"
#include "capture/preload/activity.h"
#include "capture/preload/boundary.h"
#include "capture/preload/connection.h"
#include "capture/preload/context.h"
#include "capture/preload/handover.h"
#include "capture/preload/lookup.h"
#include "capture/preload/messages.h"
#include "capture/preload/modules.h"
#include "capture/preload/ownership.h"
#include "capture/preload/surfaces.h"
#include "capture/preload/turns.h"
#include "capture/preload/vulkan.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

struct capture_config hook_config;

static bool active;
static _Atomic pid_t graphics_user; // a forked child must speak for itself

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
    if (!name || has_name(program_invocation_name, name))
        return true;
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path - 1);
    path[length > 0 ? length : 0] = '\0';
    return has_name(path, name);
}

static void read_settings(void)
{
    // Copies, because programs overwrite their environment.
    static char boundary[256], tool[32];
    const char *socket_name = getenv(CAPTURE_ENV_SOCKET);
    if (!socket_name)
        return;
    connection_set_address(socket_name, setting(CAPTURE_ENV_SOCKET_FILE, ""));
    if (!is_chosen_process())
        return;
    snprintf(boundary, sizeof boundary, "%s", setting(CAPTURE_ENV_BOUNDARY, "swap"));
    snprintf(tool, sizeof tool, "%s", setting(CAPTURE_ENV_TOOL, ""));
    hook_config.tool = tool;
    hook_config.boundary = capture_boundary_parse(boundary);
    hook_config.boundary_group = boundary + strlen(CAPTURE_GROUP_PREFIX);
    hook_config.flags = (uint32_t)strtoul(setting(CAPTURE_ENV_FLAGS, "0"), NULL, 10);
    hook_config.seed = (uint32_t)strtoul(setting(CAPTURE_ENV_SEED, "0"), NULL, 10);
    hook_config.step_ns = strtoll(setting(CAPTURE_ENV_STEP, "0"), NULL, 10);
    handover_receive(getenv(CAPTURE_ENV_HANDOVER));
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

void hook_problem(const char *text)
{
    hook_send(
        &(struct capture_outgoing){CAPTURE_RECORD_PROBLEM, .strings = &text, .string_count = 1});
}

void hook_graphics_started(void)
{
    const char *name = program_invocation_short_name;
    if (atomic_exchange(&graphics_user, getpid()) == getpid())
        return;
    connection_ask_for_all_exits();
    hook_send(
        &(struct capture_outgoing){CAPTURE_RECORD_GRAPHICS, .strings = &name, .string_count = 1});
}

bool hook_uses_graphics(void)
{
    return graphics_user == getpid();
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

_Noreturn void hook_end_program(const char *warning)
{
    static pthread_mutex_t only_once = PTHREAD_MUTEX_INITIALIZER;
    context_settle();
    pthread_mutex_lock(&only_once);
    messages_flush();
    fflush(stdout);
    fflush(stderr);
    hook_send(&(struct capture_outgoing){CAPTURE_RECORD_ENDING, .strings = &warning,
                                         .string_count = warning != NULL});
    if (hook_config.flags & CAPTURE_RECORDING)
        exit(0); // apitrace completes its file in an exit handler

    // Valgrind looks for leaks after _exit too. LeakSanitizer has to be asked, and exits with its
    // own status if it finds any.
    gl_function check_leaks = lookup_global("__lsan_do_leak_check");
    if (check_leaks)
        check_leaks();
    connection_stop();
    _exit(0);
}

HOOK_EXPORT const struct capture_host *pixinspect_layer_host(void)
{
    static const struct capture_host host = {
        .magic = CAPTURE_HOST_MAGIC,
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
        .graphics_started = hook_graphics_started,
        .vulkan_set_creating = vulkan_set_creating,
        .surface_note_window = ownership_note_surface,
        .surface_forget_window = ownership_forget_surface,
        .vulkan_set_delivery = handover_set_delivery,
        .activity = activity_note,
        .backtrace = modules_backtrace,
        .describe_address = modules_describe,
        .wants_objects = ledger_wants_objects,
        .enter_object = ledger_enter,
        .remove_object = ledger_remove,
        .frame_is_sought = turns_frame_is_sought,
    };
    return hook_active() ? &host : NULL;
}

HOOK_EXPORT const struct capture_host *pixinspect_capture_host(void)
{
    const struct capture_host *host = pixinspect_layer_host();
    return hook_config.flags & CAPTURE_WATCH_ONLY ? NULL : host;
}
