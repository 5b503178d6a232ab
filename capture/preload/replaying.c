#include "capture/preload/replaying.h"

#include "capture/preload/boundary.h"
#include "capture/preload/drawing.h"
#include "capture/preload/extension.h"

#include <stdio.h>
#include <sys/param.h>

static void take_window(struct hook_context *context, const struct window_format *window)
{
    context->replayed.noted = *window;
    struct capture_samples_body body = {(uint32_t)window->samples};
    if (window->samples > 1)
        hook_send(
            &(struct capture_outgoing){CAPTURE_RECORD_SAMPLES, &body, .body_size = sizeof body});
}

static void take_note(struct hook_context *context, struct gl_call *call)
{
    GLsizei length = CALL_ARGUMENT(call, 4, GLsizei);
    const char *given = CALL_ARGUMENT(call, 5, const char *);
    char text[256];
    snprintf(text, sizeof text, "%.*s", length, given ? given : "");
    if (CALL_ARGUMENT(call, 0, GLenum) != GL_DEBUG_SOURCE_THIRD_PARTY ||
        strncmp(text, NOTE_START, strlen(NOTE_START)) != 0)
        return;
    call->skip = true;
    struct window_format window;
    // NOLINTNEXTLINE(cert-err34-c): a size that is out of range is refused when a frame is read.
    if (sscanf(text, NOTE_WINDOW, &window.width, &window.height, &window.samples,
               &window.alpha_bits) == 4)
        take_window(context, &window);
    else if (strncmp(text, NOTE_MARK, strlen(NOTE_MARK)) == 0)
        boundary_mark(text + strlen(NOTE_MARK));
}

// The replayer's window never shrinks. But a rectangle that starts in the corner and makes it grow
// one way shows that the program's was resized, and so gives the size the other way too. The same
// goes for a context's first viewport, which apitrace records with the true size.
static void infer_size(struct hook_context *context, const struct gl_call *call)
{
    int first = call->id == CALL_glViewport ? 0 : 4;
    int64_t left = CALL_ARGUMENT(call, first, GLint),
            bottom = CALL_ARGUMENT(call, first + 1, GLint);
    int64_t right = CALL_ARGUMENT(call, first + 2, GLint) + (first ? 0 : left);
    int64_t top = CALL_ARGUMENT(call, first + 3, GLint) + (first ? 0 : bottom);
    struct gl_source now = context_source(context);
    int width = (int)MIN(MAX(left, right), now.surface_width);
    int height = (int)MIN(MAX(bottom, top), now.surface_height);
    if (width <= 0 || height <= 0)
        return;
    struct inferred_size *size = &context->replayed.inferred;
    if (now.program_width) {
        size->width = MAX(size->width, width);
        size->height = MAX(size->height, height);
        return;
    }
    bool is_whole = MIN(left, right) == 0 && MIN(bottom, top) == 0 &&
                    (!size->width || width == now.surface_width || height == now.surface_height);
    *size = (struct inferred_size){is_whole ? width : now.surface_width,
                                   is_whole ? height : now.surface_height, now.surface_width,
                                   now.surface_height};
}

bool replaying_watches(enum gl_call_id id)
{
    bool reads_pixels = hook_config.flags & CAPTURE_WANT_PIXELS || extension_active()->reads_pixels;
    return hook_config.flags & CAPTURE_REPLAYING &&
           (id == CALL_glDebugMessageInsert ||
            (reads_pixels && (id == CALL_glViewport || id == CALL_glBlitFramebuffer)));
}

void replaying_before(struct hook_context *context, struct gl_call *call)
{
    if (call->id == CALL_glDebugMessageInsert)
        take_note(context, call);
    else if (!context->replayed.noted.width && drawing_goes_to_window(context, call))
        infer_size(context, call);
}

void replaying_add_size(const struct hook_context *context, struct gl_source *source)
{
    const struct inferred_size *inferred = &context->replayed.inferred;
    if (context->replayed.noted.width) {
        source->program_width = context->replayed.noted.width;
        source->program_height = context->replayed.noted.height;
        source->program_size_is_sure = true;
    } else if (source->surface_width == inferred->replayers_width &&
               source->surface_height == inferred->replayers_height) {
        source->program_width = inferred->width;
        source->program_height = inferred->height;
    }
}

void *replaying_make_opaque(const struct hook_context *context, const struct gl_frame *frame)
{
    const struct capture_image *image = &frame->image;
    if (!context->replayed.noted.width || context->replayed.noted.alpha_bits ||
        (image->format != CAPTURE_FORMAT_RGBA8 && image->format != CAPTURE_FORMAT_BGRA8))
        return NULL;
    size_t size = (size_t)image->stride * image->height;
    uint8_t *copy = malloc(size);
    if (!copy) {
        hook_problem("the replay ran out of memory");
        return NULL;
    }
    memcpy(copy, frame->pixels, size);
    for (size_t alpha = 3; alpha < size; alpha += 4)
        copy[alpha] = UINT8_MAX;
    return copy;
}
