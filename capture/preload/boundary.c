#include "capture/preload/boundary.h"

#include "capture/preload/activity.h"
#include "capture/preload/drawing.h"
#include "capture/preload/extension.h"
#include "capture/preload/messages.h"
#include "capture/preload/osmesa.h"
#include "capture/preload/ownership.h"
#include "capture/preload/turns.h"

#include <stdio.h>
#include <unistd.h>

// A swap inside a swap belongs to a layer that implements one window system with another.
static _Thread_local int swap_depth;
// The steps have every frame read, but mind one that cannot be only if they take a shot of it.
static _Thread_local bool reads_for_steps_alone;

// `name` is NULL but for a marked frame.
static void deliver(const struct gl_frame *frame, void *name)
{
    struct capture_ticket ticket = {.surface = frame->tag >> 32, .index = (uint32_t)frame->tag};
    drawing_note_frame(&frame->image, frame->pixels);
    bool of_window = !name && hook_config.boundary == CAPTURE_BOUNDARY_SWAP;
    void *opaque = of_window ? replaying_make_opaque(context_current, frame) : NULL;
    frame_send(&ticket, name, frame->method, &frame->image, opaque ? opaque : frame->pixels);
    free(opaque);
}

void boundary_report(const char *problem)
{
    if (!problem)
        return;
    char text[256];
    snprintf(text, sizeof text, "a frame cannot be read: %s", problem);
    if (reads_for_steps_alone)
        hook_send(&(struct capture_outgoing){CAPTURE_RECORD_UNREADABLE,
                                             .strings = (const char *[]){text}, .string_count = 1});
    else
        hook_problem(text);
}

void boundary_prepare(struct hook_context *context)
{
    context->readback = (struct gl_readback){&context->gl, deliver, .owns_errors = true};
}

void boundary_release(struct hook_context *context)
{
    if (gl_readback_has_buffers(&context->readback))
        boundary_report(gl_readback_release(&context->readback));
}

static bool has_object_bound(const struct gl_api *gl)
{
    return gl->framebuffers && gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);
}

static struct gl_source source_with_history(const struct hook_context *context)
{
    struct gl_source source = context_source(context);
    struct surface_size before = surface_note_size(
        context->binding.draw, (struct surface_size){source.surface_width, source.surface_height});
    source.earlier_width = before.width;
    source.earlier_height = before.height;
    return source;
}

// Reports a window whose pixels are not all its own.
static bool may_read(const struct hook_context *context, bool window)
{
    const char *problem =
        window || !has_object_bound(&context->gl) ? ownership_problem(context) : NULL;
    boundary_report(problem);
    return !problem;
}

static void read_frame(struct hook_context *context, const struct capture_ticket *ticket,
                       bool window)
{
    // Outside core profiles a program may choose its own buffer names. The hook gives way when this
    // context binds one of its own, but could not when another does.
    context->readback.synchronous =
        hook_config.flags & CAPTURE_READ_SYNC || (context->shares_names && !context->gl.core);
    struct gl_source source = source_with_history(context);
    source.window = window;
    if (!window && has_object_bound(&context->gl))
        drawing_note_in_frame();
    checks_set_aside(context);

    struct binding readable = context->binding;
    readable.read = readable.draw;
    bool rebind = readable.read != context->binding.read;
    if (rebind && !context->system->make_current(&readable))
        boundary_report("its surface cannot be made current for reading");
    else
        boundary_report(gl_readback_start(&context->readback, &source,
                                          (uint64_t)ticket->surface << 32 | ticket->index));
    if (rebind)
        context->system->make_current(&context->binding);
    // The window may have been resized since its buffer was made.
    const struct capture_image *read = gl_readback_last_image(&context->readback);
    if (window)
        recording_note_size(context, (int)read->width, (int)read->height);
    checks_discard_own(context);
}

static void begin(struct hook_context *context, const struct capture_ticket *ticket, bool window)
{
    context_busy++;
    bool looked_at = ticket->read || (ticket->wanted && extension_active()->reads_pixels);
    reads_for_steps_alone = ticket->is_played && !turns_frame_is_sought();
    bool readable = !looked_at || may_read(context, window);
    EXTENSION_NOTIFY(frame_drawn, context, ticket);
    checks_poll(context);
    recording_end_frame(context, ticket->read && window);
    if (ticket->read && readable)
        read_frame(context, ticket, window);
    else if (ticket->next_wanted && hook_config.flags & CAPTURE_WANT_PIXELS)
        source_with_history(context);
    reads_for_steps_alone = false;
    context_busy--;
}

// A pending frame is lost if the program crashes, so one is left pending only where that pays: when
// the next is wanted too. Only the main thread does so, as it alone can collect the frame in an
// exit handler.
static void finish(struct hook_context *context, const struct capture_ticket *ticket)
{
    context_busy++;
    if (ticket->read && !ticket->next_wanted)
        boundary_release(context);
    else if (ticket->read && gettid() != getpid())
        boundary_report(gl_readback_collect(&context->readback, true));
    else if (ticket->read && !(hook_config.flags & CAPTURE_READ_DEFERRED))
        boundary_report(gl_readback_collect(&context->readback, false));
    EXTENSION_NOTIFY(frame_presented, context, ticket);
    context_busy--;
}

// As in a context that only uploads.
static bool has_nothing_to_draw_on(struct hook_context *context)
{
    context_busy++;
    bool nothing =
        !context->binding.draw && context->gl.framebuffers && !has_object_bound(&context->gl);
    context_busy--;
    return nothing;
}

void boundary_here(struct hook_context *context)
{
    if (has_nothing_to_draw_on(context))
        return;
    struct capture_ticket ticket = frame_begin(context_surface_key(context));
    begin(context, &ticket, false);
    finish(context, &ticket);
    frame_end(&ticket);
}

// OSMesa has no swap. It shows a picture by copying it to the program's memory in glFinish.
void boundary_finish(struct hook_context *context)
{
    bool shows = osmesa_is_current() && !has_object_bound(&context->gl);
    activity_note(CAPTURE_ACTIVITY_FINISH, NULL);
    if (hook_config.boundary == CAPTURE_BOUNDARY_FINISH ||
        (shows && hook_config.boundary == CAPTURE_BOUNDARY_SWAP))
        boundary_here(context);
}

bool boundary_mark(const char *name)
{
    struct hook_context *context = context_current;
    if (!context) {
        hook_problem("the program marked a frame with no GL context current");
        return false;
    }
    activity_note(CAPTURE_ACTIVITY_MARK, NULL);
    EXTENSION_NOTIFY(images_escape, "pxi_capture_mark");
    struct capture_ticket ticket = mark_begin();
    context_busy++;
    recording_note_mark(context, name);
    boundary_release(context);
    context->readback.user = (void *)name;
    if (hook_config.boundary == CAPTURE_BOUNDARY_MARK) {
        ticket.next_wanted = false; // the name does not outlive this call
        begin(context, &ticket, false);
        finish(context, &ticket);
    } else if (ticket.read && may_read(context, false)) {
        read_frame(context, &ticket, false);
        boundary_release(context);
    }
    context->readback.user = NULL;
    context_busy--;
    mark_end(&ticket);
    return true;
}

static bool switch_to(const struct window_system *system, const struct binding *binding)
{
    context_switching(binding);
    bool switched = system->make_current(binding);
    if (switched)
        context_switched(system, binding);
    return switched;
}

// GLX can swap a window that is not current. The context that drew it is borrowed for the swap.
static bool borrow_context(const struct window_system *system, void *display, uintptr_t surface,
                           struct swap *swap)
{
    struct hook_context *current = context_current;
    struct binding borrowed = {display, context_idle_for(surface), surface, surface};
    if (strcmp(system->name, "glx") != 0 || (current && current->system != system))
        return false;
    swap->restore = current ? current->binding : (struct binding){.display = display};
    if (!borrowed.context)
        borrowed.context = swap->restore.context;
    swap->rebound = borrowed.context && switch_to(system, &borrowed);
    return swap->rebound;
}

struct swap boundary_before_swap(const struct window_system *system, void *display,
                                 uintptr_t surface)
{
    struct swap swap = {0};
    if (swap_depth++ > 0 || !hook_active())
        return swap;
    activity_note(CAPTURE_ACTIVITY_SWAP, NULL);
    drawing_note_swap();
    if (context_current)
        reads_settle(context_current);
    if (hook_config.boundary != CAPTURE_BOUNDARY_SWAP)
        return swap;
    swap.checked = !(hook_config.flags & CAPTURE_REPLAYING);
    bool current = context_current && context_current->binding.draw == surface;
    if (!current && hook_config.flags & CAPTURE_WATCH_ONLY)
        return swap;
    if (!current && !borrow_context(system, display, surface, &swap)) {
        if (strcmp(system->name, "glx") == 0) // in EGL such a swap fails and shows nothing
            hook_problem("the program swapped a window whose context is current in another thread");
        return swap;
    }
    swap.context = context_current;
    if (swap.context) {
        swap.ticket = frame_begin(surface);
        begin(swap.context, &swap.ticket, true);
    }
    return swap;
}

void boundary_after_swap(const struct swap *swap, bool succeeded)
{
    swap_depth--;
    if (context_current)
        context_current->picture_start = (struct picture_start){0};
    // Asking EGL which error it was would take that from the program.
    if (swap->checked && !succeeded && context_current)
        messages_add(context_surface_key(context_current), CAPTURE_MESSAGE_ERROR, "",
                     "a buffer swap failed, so its frame was never shown",
                     context_current->groups.path);
    if (!swap->context)
        return;
    finish(swap->context, &swap->ticket);
    frame_end(&swap->ticket);
    if (swap->rebound)
        switch_to(swap->context->system, &swap->restore);
}
