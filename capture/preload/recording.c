#define GL_GLEXT_PROTOTYPES
#include "capture/preload/recording.h"

#include "capture/preload/drawing.h"
#include "capture/preload/hook.h"
#include "capture/preload/lookup.h"
#include "capture/preload/modules.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

static bool takes_notes(const struct hook_context *context)
{
    return hook_config.flags & CAPTURE_RECORDING && context->gl.debug_output;
}

static _Thread_local bool is_adding_call;

// The call goes through the tracer to the hook, which watches it to keep it from the driver.
#define ADD_CALL(function, ...)                                           \
    do {                                                                  \
        int busy = context_busy;                                          \
        context_busy = 0;                                                 \
        is_adding_call = true;                                            \
        ((__typeof__(&(function)))lookup_global(#function))(__VA_ARGS__); \
        is_adding_call = false;                                           \
        context_busy = busy;                                              \
    } while (0)

static void write_note(const char *text)
{
    ADD_CALL(glDebugMessageInsert, GL_DEBUG_SOURCE_THIRD_PARTY, GL_DEBUG_TYPE_MARKER, 0,
             GL_DEBUG_SEVERITY_NOTIFICATION, (GLsizei)strlen(text), text);
}

static void find_format(const struct gl_api *gl, struct window_format *window)
{
    GLenum target = gl->blit ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER;
    GLint bound = gl->framebuffers ? gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING) : 0;
    if (bound)
        gl->BindFramebuffer(target, 0);
    window->samples = gl_integer(gl, GL_SAMPLES);
    if (gl->core)
        gl->GetFramebufferAttachmentParameteriv(
            target, gl_integer(gl, GL_DOUBLEBUFFER) ? GL_BACK_LEFT : GL_FRONT_LEFT,
            GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE, &window->alpha_bits);
    else
        window->alpha_bits = gl_integer(gl, GL_ALPHA_BITS);
    if (bound)
        gl->BindFramebuffer(target, (GLuint)bound);
}

void recording_note_size(struct hook_context *context, int width, int height)
{
    struct window_format *noted = &context->recorded.noted;
    if (!takes_notes(context) || width <= 0 || height <= 0 ||
        (width == noted->width && height == noted->height))
        return;
    *noted = (struct window_format){.width = width, .height = height};
    find_format(&context->gl, noted);
    char text[128];
    snprintf(text, sizeof text, NOTE_WINDOW, width, height, noted->samples, noted->alpha_bits);
    write_note(text);
}

static struct gl_source note_window(struct hook_context *context)
{
    struct gl_source window = context_source(context);
    recording_note_size(context, window.surface_width, window.surface_height);
    return window;
}

// The replayer's window grows only at a viewport, which a program may set after it has cleared, or
// while another framebuffer is bound. As it grows, the replayer changes the scissor box.
static void grow_replayers_window(struct hook_context *context, const struct gl_call *call,
                                  int width, int height)
{
    struct recorded_window *window = &context->recorded;
    if (window->grown_surface == context->binding.draw && window->grown_width >= width &&
        window->grown_height >= height)
        return;
    window->grown_surface = context->binding.draw;
    window->grown_width = width;
    window->grown_height = height;
    GLint viewport[4] = {0}, box[4] = {0};
    context->gl.GetIntegerv(GL_VIEWPORT, viewport);
    context->gl.GetIntegerv(GL_SCISSOR_BOX, box);
    ADD_CALL(glViewport, 0, 0, width, height);
    if (call->id != CALL_glViewport)
        ADD_CALL(glViewport, viewport[0], viewport[1], viewport[2], viewport[3]);
    ADD_CALL(glScissor, box[0], box[1], box[2], box[3]);
}

bool recording_watches(enum gl_call_id id, enum gl_call_kind kind)
{
    return hook_config.flags & CAPTURE_RECORDING &&
           (drawing_is_done_by(kind) || id == CALL_glViewport || id == CALL_glScissor ||
            id == CALL_glDebugMessageInsert);
}

// The window's size is looked at before each frame's first drawing in it, and at each viewport.
void recording_before(struct hook_context *context, struct gl_call *call)
{
    const struct gl_api *gl = &context->gl;
    struct recorded_window *window = &context->recorded;
    call->skip = is_adding_call;
    bool is_due = call->id == CALL_glViewport || (drawing_is_done_by(call->kind) &&
                                                  window->checked_surface != context->binding.draw);
    if (!is_due || is_adding_call || context->in_begin || !context->binding.draw ||
        !drawing_goes_to_window(context, call) ||
        (gl->fixed_function && gl_integer(gl, GL_LIST_INDEX)))
        return;
    window->checked_surface = context->binding.draw;
    struct gl_source now = note_window(context);
    grow_replayers_window(context, call, now.surface_width, now.surface_height);
}

void recording_end_frame(struct hook_context *context, bool window_is_read)
{
    context->recorded.checked_surface = 0;
    if (takes_notes(context) && !window_is_read)
        note_window(context);
}

void recording_note_mark(struct hook_context *context, const char *name)
{
    if (!takes_notes(context))
        return;
    note_window(context);
    char text[256];
    snprintf(text, sizeof text, NOTE_MARK "%s", name);
    write_note(text);
}

gl_function recording_find_traced(const char *name)
{
    gl_function first = hook_config.flags & CAPTURE_RECORDING ? lookup_global(name) : NULL;
    return first && modules_are_same((void *)first, (void *)lookup_global("glDebugMessageInsert"))
               ? first
               : NULL;
}

// The tool's variable is a copy, which outlasts the tracer's removal of its own after fork.
char *recording_file(void)
{
    static char path[PATH_MAX];
    const char *folder = getenv(CAPTURE_ENV_TRACES);
    if (!folder)
        return NULL;
    snprintf(path, sizeof path, "%s/%d", folder, (int)getpid());
    return path;
}
