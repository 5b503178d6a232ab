#include "capture/preload/context.h"

#include "capture/preload/boundary.h"
#include "capture/preload/clock.h"
#include "capture/preload/extension.h"
#include "capture/preload/ownership.h"

#include <pthread.h>
#include <stdatomic.h>

_Thread_local struct hook_context *context_current;
_Thread_local int context_busy;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct hook_context *contexts;
static atomic_bool any_made;

// Call with the lock held.
static struct hook_context *find_or_add(const struct window_system *system, void *display,
                                        void *handle)
{
    struct hook_context *context = contexts;
    while (context && (context->binding.context != handle || context->destroyed))
        context = context->next;
    if (context)
        return context;
    context = calloc(1, sizeof *context);
    if (!context) {
        hook_problem("the program ran out of memory");
        return NULL;
    }
    context->system = system;
    context->binding = (struct binding){.display = display, .context = handle};
    context->next = contexts;
    return contexts = context;
}

// Call with the lock held. GL destroys a context only once it is current nowhere.
static void free_destroyed(void)
{
    for (struct hook_context **link = &contexts; *link;) {
        struct hook_context *context = *link;
        if (!context->destroyed || context->bound) {
            link = &context->next;
            continue;
        }
        *link = context->next;
        if (context->loaded) {
            EXTENSION_NOTIFY(context_free, context);
            surface_retire((uintptr_t)context->binding.context);
            surface_forget_unused(context->binding.draw);
        }
        names_free(&context->names);
        reads_free(&context->reads);
        checks_free(&context->checks);
        free(context);
    }
}

void context_creating(void)
{
    if (hook_active() && hook_config.flags & CAPTURE_WANT_API_CHECKS && getenv("MESA_NO_ERROR"))
        unsetenv("MESA_NO_ERROR");
}

void context_created(const struct window_system *system, void *display, void *handle, void *share)
{
    if (!handle || !hook_active())
        return;
    hook_graphics_started();
    if (!share)
        return;
    context_settle();
    pthread_mutex_lock(&lock);
    struct hook_context *made = find_or_add(system, display, handle),
                        *other = find_or_add(system, display, share);
    if (made && other) {
        made->shares_names = other->shares_names = true;
        names_share(&made->names, &other->names);
    }
    pthread_mutex_unlock(&lock);
}

void context_settle(void)
{
    struct hook_context *context = context_current;
    if (!context)
        return;
    reads_settle(context);
    context_busy++;
    EXTENSION_NOTIFY(context_leave, context);
    checks_poll(context);
    boundary_release(context);
    context_busy--;
}

void context_switching(const struct binding *binding)
{
    if (context_current && context_current->binding.context != binding->context)
        context_settle();
}

static bool load(struct hook_context *context)
{
    const struct gl_api *gl = &context->gl;
    if (!gl_api_load(&context->gl, context->system->resolve))
        return false;
    calls_choose_watchers();
    if (!atomic_exchange(&any_made, true)) {
        atexit(context_settle); // after the driver's handlers, so that it runs before them
        clock_end_start_up();
    }
    boundary_prepare(context);
    uint32_t checks = checks_start(context);
    hook_announce(gl->es ? "gles" : "gl", context->system->name,
                  (const char *)gl->GetString(GL_RENDERER), (const char *)gl->GetString(GL_VERSION),
                  checks, "a context was made with error reporting off");
    return true;
}

void context_switched(const struct window_system *system, const struct binding *binding)
{
    if (!hook_active())
        return;
    struct hook_context *previous = context_current, *context = NULL;
    pthread_mutex_lock(&lock);
    if (previous)
        previous->bound = false;
    if (binding->context)
        context = find_or_add(system, binding->display, binding->context);
    bool other_surface = context && context->binding.draw != binding->draw;
    if (context) {
        context->bound = true;
        context->binding = *binding;
    }
    bool changed = context != previous;
    context_current = NULL;
    free_destroyed();
    pthread_mutex_unlock(&lock);
    if (!context)
        return;

    context_busy++;
    context->loaded = context->loaded || load(context);
    if (context->loaded) {
        context_current = context;
        if (binding->draw)
            surface_expect(binding->draw);
        if (other_surface && (hook_config.flags & (CAPTURE_READS_PIXELS | CAPTURE_WATCH_ONLY) ||
                              extension_active()->reads_pixels))
            ownership_protect(context);
        if (changed)
            EXTENSION_NOTIFY(context_enter, context);
    }
    context_busy--;
}

void context_destroyed(void *display, void *handle)
{
    pthread_mutex_lock(&lock);
    for (struct hook_context *context = contexts; context; context = context->next)
        if (handle ? context->binding.context == handle : context->binding.display == display)
            context->destroyed = true;
    free_destroyed();
    pthread_mutex_unlock(&lock);
}

bool context_any_made(void)
{
    return any_made;
}

void *context_idle_for(uintptr_t surface)
{
    pthread_mutex_lock(&lock);
    struct hook_context *context = contexts;
    while (context && (context->binding.draw != surface || context->bound))
        context = context->next;
    void *handle = context ? context->binding.context : NULL;
    pthread_mutex_unlock(&lock);
    return handle;
}

uintptr_t context_surface_key(const struct hook_context *context)
{
    return context->binding.draw ? context->binding.draw : (uintptr_t)context->binding.context;
}

static struct gl_source source_for(const struct hook_context *context, uintptr_t surface)
{
    struct gl_source source = {.depth = hook_config.flags & CAPTURE_WANT_DEPTH};
    if (!surface)
        return source;
    context->system->surface_size(context->binding.display, surface, &source.surface_width,
                                  &source.surface_height);
    replaying_add_size(context, &source);
    return source;
}

struct gl_source context_source(const struct hook_context *context)
{
    return source_for(context, context->binding.draw);
}

void context_surface_size(const struct hook_context *context, uintptr_t surface, int *width,
                          int *height)
{
    struct gl_source source = source_for(context, surface);
    *width = source.program_width ? source.program_width : source.surface_width;
    *height = source.program_width ? source.program_height : source.surface_height;
}
