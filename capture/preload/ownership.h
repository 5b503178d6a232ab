// Pixel ownership. GL leaves the pixels of a window undefined wherever the window does not show: a
// driver may draw all windows into one buffer the size of the screen, as NVIDIA's does on X11. Mesa
// gives each window buffers of its own, so nothing is done for it.
#pragma once

#include "capture/preload/calls.h"
#include "capture/preload/context.h"

// The program has made a surface for an X window. `window` may also be another system's handle.
void ownership_note_surface(uintptr_t surface, uintptr_t window);
void ownership_forget_surface(uintptr_t surface);
// The window that was noted for the surface, or 0.
uint32_t ownership_window_of(uintptr_t surface);

// Has the X server keep the context's window whole while other windows cover it.
void ownership_protect(const struct hook_context *context);
// These look at the window where a wanted frame's drawing starts, and keep context->picture_start.
// The second is not for Mesa's contexts.
bool ownership_watches(enum gl_call_kind kind);
void ownership_before_drawing(struct hook_context *context, const struct gl_call *call);
// NULL if all pixels of the context's window are its own, and were when the drawing started.
// Otherwise, why they are not.
const char *ownership_problem(const struct hook_context *context);
