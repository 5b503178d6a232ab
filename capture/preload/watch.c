#include "capture/preload/watch.h"

#include "capture/preload/activity.h"
#include "capture/preload/boundary.h"
#include "capture/preload/drawing.h"
#include "capture/preload/extension.h"
#include "capture/preload/ownership.h"

bool watch_wants(enum gl_call_id id, enum gl_call_kind kind)
{
    switch (id) {
    case CALL_glGetError:
    case CALL_glPushDebugGroup:
    case CALL_glPopDebugGroup:
    case CALL_glFinish:
    case CALL_glFlush:
        return true;
    case CALL_glBindBuffer:
    case CALL_glBindBufferBase:
    case CALL_glBindBufferRange:
    case CALL_glDeleteBuffers:
    case CALL_glIsBuffer:
        return hook_config.flags & CAPTURE_WANT_PIXELS;
    case CALL_glEnable:
    case CALL_glDisable:
    case CALL_glIsEnabled:
    case CALL_glGetBooleanv:
    case CALL_glGetIntegerv:
    case CALL_glGetInteger64v:
    case CALL_glGetFloatv:
    case CALL_glGetDoublev:
    case CALL_glGetPointerv:
    case CALL_glDebugMessageCallback:
    case CALL_glDebugMessageControl:
    case CALL_glGetDebugMessageLog:
        return hook_config.flags & CAPTURE_WANT_API_CHECKS;
    default:
        return reads_watches(kind) || drawing_watches(kind) || ownership_watches(kind);
    }
}

// A program may use a name that it never generated, or one that it deleted long ago.
static void give_way(struct hook_context *context, const GLuint *names, GLsizei count)
{
    const struct gl_readback_slot *slots = context->readback.slots;
    for (GLsizei i = 0; names && i < count; i++)
        if (names[i] && (names[i] == slots[0].buffer || names[i] == slots[1].buffer))
            boundary_release(context);
}

void watch_before(struct hook_context *context, struct gl_call *call)
{
    if (reads_watches(call->kind))
        reads_before(context, call);
    if (drawing_watches(call->kind))
        drawing_before(context, call);
    if (!context->gl.mesa && ownership_watches(call->kind))
        ownership_before_drawing(context, call);
    switch (call->id) {
    case CALL_glIsBuffer:
        give_way(context, call->arguments[0], 1);
        break;
    case CALL_glBindBuffer:
        give_way(context, call->arguments[1], 1);
        break;
    case CALL_glBindBufferBase:
    case CALL_glBindBufferRange:
        give_way(context, call->arguments[2], 1);
        break;
    case CALL_glDeleteBuffers:
        give_way(context, CALL_ARGUMENT(call, 1, const GLuint *), CALL_ARGUMENT(call, 0, GLsizei));
        break;
    default:
        if (context->checks.view.started)
            debug_view_before(&context->checks.view, call, context->groups.depth);
    }
}

static void group_pushed(struct hook_context *context, const struct gl_call *call)
{
    GLsizei length = CALL_ARGUMENT(call, 2, GLsizei);
    const char *name = CALL_ARGUMENT(call, 3, const char *);
    // GL counts a default group too. It refuses a push that is too deep or too long.
    if (context->gl.debug_output &&
        gl_integer(&context->gl, GL_DEBUG_GROUP_STACK_DEPTH) != context->groups.depth + 2)
        return;
    if (name && groups_push(&context->groups, name, length < 0 ? strlen(name) : (size_t)length))
        EXTENSION_NOTIFY(group_pushed, context);
}

static void group_popped(struct hook_context *context)
{
    struct group_stack *groups = &context->groups;
    if (groups->depth == 0)
        return;
    bool ends_frame = hook_config.boundary == CAPTURE_BOUNDARY_GROUP &&
                      (strcmp(groups_top(groups), hook_config.boundary_group) == 0 ||
                       strcmp(groups->path, hook_config.boundary_group) == 0);
    if (groups->depth == 1)
        activity_note(CAPTURE_ACTIVITY_GROUP, groups->path);
    EXTENSION_NOTIFY(group_popping, context);
    groups_pop(groups);
    if (ends_frame)
        boundary_here(context);
}

void watch_after(struct hook_context *context, struct gl_call *call)
{
    if (call->kind == CALL_READ)
        reads_after(context, call);
    switch (call->id) {
    case CALL_glGetError:
        CALL_RESULT(call, GLenum) = checks_program_error(context, CALL_RESULT(call, GLenum));
        break;
    case CALL_glPushDebugGroup:
        group_pushed(context, call);
        break;
    case CALL_glPopDebugGroup:
        group_popped(context);
        break;
    case CALL_glFinish:
        boundary_finish(context);
        break;
    case CALL_glFlush:
        activity_note(CAPTURE_ACTIVITY_FLUSH, NULL);
        if (hook_config.boundary == CAPTURE_BOUNDARY_FLUSH)
            boundary_here(context);
        break;
    case CALL_glReadPixels: // a program that never swaps has finished a picture
        if (hook_config.flags & CAPTURE_WATCH_ONLY)
            checks_poll(context);
        break;
    default:
        if (context->checks.view.started)
            debug_view_after(&context->checks.view, call);
    }
}
