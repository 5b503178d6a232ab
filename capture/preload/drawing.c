#include "capture/preload/drawing.h"

#include "capture/preload/activity.h"
#include "capture/preload/hook.h"

#include <stdatomic.h>

static atomic_bool in_frame, off_screen, swapped, black_frame;

bool drawing_is_done_by(enum gl_call_kind kind)
{
    return kind == CALL_DRAW || kind == CALL_BEGIN || kind == CALL_CLEAR || kind == CALL_BLIT;
}

bool drawing_watches(enum gl_call_kind kind)
{
    return hook_config.flags & CAPTURE_WANT_PIXELS &&
           hook_config.boundary != CAPTURE_BOUNDARY_READ && drawing_is_done_by(kind);
}

void drawing_note_in_frame(void)
{
    if (!atomic_exchange(&in_frame, true))
        activity_note(CAPTURE_ACTIVITY_DREW_IN_FRAME, NULL);
}

bool drawing_goes_to_window(const struct hook_context *context, const struct gl_call *call)
{
    switch (call->id) {
    case CALL_glBlitNamedFramebuffer:
        return CALL_ARGUMENT(call, 1, GLuint) == 0;
    case CALL_glClearNamedFramebufferiv:
    case CALL_glClearNamedFramebufferuiv:
    case CALL_glClearNamedFramebufferfv:
    case CALL_glClearNamedFramebufferfi:
        return CALL_ARGUMENT(call, 0, GLuint) == 0;
    default:
        return !context->gl.framebuffers || !gl_integer(&context->gl, GL_DRAW_FRAMEBUFFER_BINDING);
    }
}

void drawing_before(struct hook_context *context, const struct gl_call *call)
{
    if (in_frame || context->in_begin)
        return;
    if (!drawing_goes_to_window(context, call)) {
        if (!atomic_exchange(&off_screen, true))
            activity_note(CAPTURE_ACTIVITY_DREW_OFF_SCREEN, NULL);
    } else if (call->kind != CALL_CLEAR || off_screen || swapped) {
        drawing_note_in_frame(); // a clear before everything else may be a toolkit's
    }
}

void drawing_note_swap(void)
{
    swapped = true;
}

static bool is_black(const struct capture_image *image, const uint8_t *pixels)
{
    if (image->format != CAPTURE_FORMAT_RGBA8 && image->format != CAPTURE_FORMAT_BGRA8)
        return false;
    const uint8_t *end = pixels + (size_t)image->stride * image->height;
    while (pixels < end && !(pixels[0] | pixels[1] | pixels[2]))
        pixels += 4;
    return pixels == end;
}

void drawing_note_frame(const struct capture_image *image, const void *pixels)
{
    if (!in_frame && hook_config.frames.last == 0 && !capture_format_is_depth(image->format))
        black_frame = is_black(image, pixels);
}

bool drawing_is_unknown(void)
{
    return black_frame && !in_frame && !*hook_config.tool;
}
