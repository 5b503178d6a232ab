// What the hook keeps for each GL context, whichever window system made it.
#pragma once

#include "capture/gl/readback.h"
#include "capture/memory/names.h"
#include "capture/preload/checks.h"
#include "capture/preload/groups.h"
#include "capture/preload/reads.h"
#include "capture/preload/recording.h"
#include "capture/preload/replaying.h"

// The arguments of a make-current call.
struct binding {
    void *display, *context;
    uintptr_t draw, read;
};

struct window_system {
    const char *name;
    gl_resolver resolve;
    void (*surface_size)(void *display, uintptr_t surface, int *width, int *height);
    bool (*make_current)(const struct binding *binding); // the real one
};

// A window as it was when the first call since the last swap drew in it.
struct picture_start {
    uintptr_t surface;   // 0 until then
    int width, height;   // 0 if it was not looked at
    const char *problem; // as from ownership_problem
};

struct hook_context {
    struct gl_api gl;
    struct group_stack groups;
    void *extension_state;

    const struct window_system *system;
    struct binding binding;
    struct gl_names names;
    struct gl_readback readback;
    struct read_state reads;
    struct gl_checks checks;
    struct picture_start picture_start;
    struct recorded_window recorded;
    struct replayed_window replayed;
    bool in_begin; // after a watched glBegin, up to and including its glEnd
    bool loaded, shares_names, bound, destroyed;
    struct hook_context *next;
};

extern _Thread_local struct hook_context *context_current;
// Nonzero while this thread's GL calls are the hook's and not the program's.
extern _Thread_local int context_busy;

// The window-system hooks report what the program does.
void context_creating(void);
void context_created(const struct window_system *system, void *display, void *handle, void *share);
// Before a make-current call, and after one that succeeded.
void context_switching(const struct binding *binding);
void context_switched(const struct window_system *system, const struct binding *binding);
// After context_settle and the real call. A NULL handle stands for all of the display's.
void context_destroyed(void *display, void *handle);

// Sends whatever the current context has pending, while GL can still be called.
void context_settle(void);
bool context_any_made(void);
// A context that last drew to `surface` and is current nowhere, or NULL.
void *context_idle_for(uintptr_t surface);

// The key of the surface whose frames this context draws, for surfaces.h.
uintptr_t context_surface_key(const struct hook_context *context);
// The framebuffer bound for drawing, ready for gl_target_open. Asks the window system its size.
struct gl_source context_source(const struct hook_context *context);
// The size of a surface as the program knows it, which in a replay is not the window system's.
void context_surface_size(const struct hook_context *context, uintptr_t surface, int *width,
                          int *height);
