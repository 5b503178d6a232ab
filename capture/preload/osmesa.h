// Mesa's off-screen interface, as a window system.
#pragma once

#include "capture/preload/context.h"

struct hook_entry;

extern const struct window_system osmesa_system;

static inline bool osmesa_is_current(void)
{
    return context_current && context_current->system == &osmesa_system;
}

// OSMesa has GL functions of its own, which are not those of a GLX or EGL in the same process.
gl_function osmesa_real(struct hook_entry *entry);
