#include "inspector/capture/command.h"

#include "inspector/capture/apitrace.h"
#include "inspector/capture/fast_forward.h"
#include "inspector/capture/isolation.h"
#include "inspector/capture/vulkan.h"
#include "inspector/process/environment.h"
#include "inspector/process/helpers.h"
#include "inspector/process/memcheck.h"
#include "inspector/process/sanitizers.h"

static void set_number(capture *run, const char *name, long long value)
{
    char text[24];
    snprintf(text, sizeof text, "%lld", value);
    environment_set(&run->environment, name, text);
}

static uint32_t choose_flags(const capture *run)
{
    const capture_options *options = run->options;
    bool pixels = run->request->folder != NULL;
    return (pixels ? CAPTURE_WANT_PIXELS : 0) |
           (pixels && options->depth ? CAPTURE_WANT_DEPTH : 0) |
           (options->no_api_checks ? 0 : CAPTURE_WANT_API_CHECKS) |
           (options->until_exit ? CAPTURE_UNTIL_EXIT : 0) |
           (options->readback == READBACK_SYNC ? CAPTURE_READ_SYNC : 0) |
           (options->readback == READBACK_DEFERRED ? CAPTURE_READ_DEFERRED : 0) |
           (options->record ? CAPTURE_RECORDING : 0) |
           (run->request->trace ? CAPTURE_REPLAYING : 0) |
           (run->request->watch_only ? CAPTURE_WATCH_ONLY | CAPTURE_UNTIL_EXIT : 0) |
           (options->steps.count > 0 && !run->request->trace && !run->request->watch_only
                ? CAPTURE_PLAYING
                : 0) |
           (run->request->free_running ? CAPTURE_FREE_RUNNING : 0) |
           (options->allowed_messages.count ? CAPTURE_SOME_ALLOWED : 0);
}

static void pass_frames(capture *run)
{
    char *list = NULL;
    for (uint32_t i = 0; i < run->wanted.count; i++) {
        struct capture_range range = run->wanted.ranges[i];
        text_append(&list, "%s%u-", i ? "," : "", range.first);
        if (range.last != CAPTURE_OPEN_END)
            text_append(&list, "%u", range.last);
    }
    environment_set(&run->environment, CAPTURE_ENV_FRAMES, list);
    free(list);
}

static void pass_options(capture *run)
{
    const capture_options *options = run->options;
    string_list *environment = &run->environment;
    set_number(run, CAPTURE_ENV_FLAGS, run->flags);
    set_number(run, CAPTURE_ENV_STEP, run_steps_clock(run) ? llround(1e9 / options->fps) : 0);
    pass_frames(run);
    environment_set(environment, CAPTURE_ENV_BOUNDARY, options->boundary_text);
    environment_set(environment, CAPTURE_ENV_PROCESS, options->process);
    environment_set(environment, CAPTURE_ENV_TOOL, run->request->extension);
    fast_forward_prepare(run);
    if (run->flags & CAPTURE_WANT_API_CHECKS) {
        environment_set(environment, "MESA_NO_ERROR", NULL);
        environment_set(environment, "mesa_no_error", NULL);
    }
}

// A script may clear the variables that load the hook. A capture then fails because no frames come,
// but a watched program would pass unchecked, so the hook is told to put them back.
static void keep_through_scripts(capture *run, const char *hook)
{
    string_list *environment = &run->environment;
    bool needed = run->flags & CAPTURE_WATCH_ONLY && run->flags & CAPTURE_WANT_API_CHECKS;
    environment_set(environment, CAPTURE_ENV_KEEP "ASAN_OPTIONS", SANITIZER_ALLOWS_HOOK);
    environment_set(environment, CAPTURE_ENV_KEEP "LD_PRELOAD", needed ? hook : NULL);
    const char *layer = environment_get(environment, CAPTURE_ENV_LAYER);
    needed &= layer != NULL;
    environment_set(environment, CAPTURE_ENV_KEEP "XDG_DATA_DIRS", needed ? layer : NULL);
    environment_set(environment, CAPTURE_ENV_KEEP "VK_INSTANCE_LAYERS",
                    needed ? VALIDATION_LAYER : NULL);
}

#ifdef HOOK_SANITIZER_RUNTIME
// The runtime is there to check the hook, and must not change how a watched script ends.
static void add_hooks_sanitizer(capture *run)
{
    string_list *environment = &run->environment;
    environment_prepend(environment, "LD_PRELOAD", HOOK_SANITIZER_RUNTIME);
    if (environment_get(environment, CAPTURE_ENV_KEEP "LD_PRELOAD"))
        environment_prepend(environment, CAPTURE_ENV_KEEP "LD_PRELOAD", HOOK_SANITIZER_RUNTIME);
    if (run->request->watch_only)
        environment_prepend(environment, "ASAN_OPTIONS", "detect_leaks=0:handle_segv=0");
}
#endif

// As LD_PRELOAD takes them.
static char *list_our_libraries(capture *run)
{
    const char *names[] = {run->request->helper, run->private_folder.path ? HELPER_ISOLATE : NULL,
                           HELPER_HOOK};
    char *list = NULL;
    for (size_t i = 0; i < PXI_COUNT(names); i++) {
        if (!names[i])
            continue;
        char *path = helper_path(names[i], run->error);
        if (!path) {
            free(list);
            return NULL;
        }
        text_append(&list, "%s%s", list ? ":" : "", path);
        free(path);
    }
    return list;
}

static bool preload_hook(capture *run)
{
    char *hook = list_our_libraries(run);
    if (!hook)
        return false;
    size_t theirs = strlen(or_empty(environment_get(&run->environment, "LD_PRELOAD")));
    environment_prepend(&run->environment, "LD_PRELOAD", hook);
    keep_through_scripts(run, hook);
    free(hook);
    if (run->flags & CAPTURE_RECORDING && !apitrace_prepare_recording(run))
        return false;
#ifdef HOOK_SANITIZER_RUNTIME
    add_hooks_sanitizer(run);
#endif
    // Another hook that a script put in front of ours might call the driver directly.
    const char *all = environment_get(&run->environment, "LD_PRELOAD");
    char *ours = must_have(strndup(all, strlen(all) - (theirs ? theirs + 1 : 0)));
    environment_set(&run->environment, CAPTURE_ENV_FIRST "LD_PRELOAD", ours);
    free(ours);
    sanitizers_prepare(&run->environment);
    return true;
}

static bool add_wrapper(capture *run)
{
    string_list_add_all(&run->words, run->options->wrapper.items);
    run->wrapped = run->words.count > 0;
    if (!run->wrapped)
        return true;
    bool valgrind = strcmp(basename(run->words.items[0]), "valgrind") == 0;
    run->interactive = !run->request->unattended && !valgrind &&
                       run->request->output != OUTPUT_TO_LOG && isatty(STDIN_FILENO);
    if (!valgrind)
        return true;
    string_list flags = {0};
    bool found = memcheck_add_suppressions(run->words.items[0], &flags, run->error);
    char *options = must_copy("");
    for (size_t i = 0; i < flags.count; i++)
        text_append(&options, "%s ", flags.items[i]);
    text_append(&options, "%s", or_empty(environment_get(&run->environment, "VALGRIND_OPTS")));
    environment_set(&run->environment, "VALGRIND_OPTS", options);
    free(options);
    string_list_release(&flags);
    return found;
}

static bool use_private_display(capture *run, pxi_error *error)
{
    run->display = display_take(&run->environment, run->options->screen, error);
    return run->display != NULL;
}

// A headless program needs no display, so a missing one is an error only if nothing gets drawn.
static bool provide_display(capture *run)
{
    xvfb_choice when = run->options->xvfb;
    if (when == XVFB_ALWAYS)
        return use_private_display(run, run->error);
    if (run->request->watch_only)
        return when != XVFB_AUTO || display_is_set(&run->environment) ||
               use_private_display(run, run->error);
    bool gives_input = run->flags & CAPTURE_PLAYING && steps_first_input(&run->options->steps);
    if (display_is_set(&run->environment) && !gives_input) {
        (void)display_check(&run->environment, &run->display_error);
        return true;
    }
    if (when == XVFB_NEVER)
        pxi_error_set(&run->display_error, "there is no display, and --xvfb is never");
    else
        use_private_display(run, &run->display_error);
    return true;
}

static bool add_program(capture *run)
{
    const capture_request *request = run->request;
    if (!request->program || !request->program[0])
        return pxi_fail(run->error, "the command is empty");
    // A wrapper would report a missing program as its own failure.
    char *path = process_find(request->program[0], environment_get(&run->environment, "PATH"),
                              request->directory, run->error);
    bool found = path && isolation_prepare(run, path);
    free(path);
    string_list_add_all(&run->words, request->program);
    return found;
}

bool capture_prepare_command(capture *run, bool replay_on_display)
{
    const capture_request *request = run->request;
    string_list_release(&run->words);
    string_list_release(&run->environment);
    run->environment = environment_with(request->environment);
    run->flags = choose_flags(run);
    if (request->trace && run->flags & CAPTURE_RECORDING)
        return pxi_fail(run->error, "--record is for programs; %s is a recording already",
                        request->trace);
    if (request->trace && replay_on_display && capture_frames_contain(&run->wanted, 0))
        run_warn(run, "on a display, apitrace may draw frame 0 before its window has its size");
    pass_options(run);
    vulkan_prepare_environment(&run->environment, run->flags & CAPTURE_WANT_API_CHECKS);
    return add_wrapper(run) &&
           (request->trace ? apitrace_prepare_replay(run, replay_on_display) : add_program(run)) &&
           preload_hook(run) && ((request->trace && !replay_on_display) || provide_display(run));
}
