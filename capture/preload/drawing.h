// Follows whether the program draws in its window or only off screen. That tells a black frame that
// is the program's picture from one whose picture is somewhere else.
#pragma once

#include "capture/preload/calls.h"
#include "capture/preload/context.h"

bool drawing_is_done_by(enum gl_call_kind kind);
// Asks GL, so it must not be called while context->in_begin.
bool drawing_goes_to_window(const struct hook_context *context, const struct gl_call *call);

bool drawing_watches(enum gl_call_kind kind);
void drawing_before(struct hook_context *context, const struct gl_call *call);
void drawing_note_swap(void);
// The program has drawn where its frames are taken from.
void drawing_note_in_frame(void);
void drawing_note_frame(const struct capture_image *image, const void *pixels);

// Whether the only frame so far is black, and the program has yet to show where it draws. GLFW
// presents such a frame even for a hidden window.
bool drawing_is_unknown(void);
