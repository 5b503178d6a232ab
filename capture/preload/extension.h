// How a command such as `blame` or `profile` adds code to the hook.
//
// Every .c file in a folder of capture/ that mk/capture.mk lists is linked in. One of them defines
// a capture_extension and names it in CAPTURE_EXTENSION. It is switched on when the tool's
// capture_request.extension has its name, and costs nothing otherwise.
//
// Callbacks are optional. They run in the program's thread with `context` current, unless they say
// otherwise. GL calls made in them are not watched and their debug messages are dropped; put any
// that could raise an error between checks_set_aside and checks_discard_own. Report through
// hook_send, with record types from CAPTURE_RECORD_EXTENSION up, or through hook_problem.
#pragma once

#include "capture/preload/calls.h"
#include "capture/preload/context.h"
#include "capture/preload/hook.h"
#include "capture/preload/modules.h"
#include "capture/preload/surfaces.h"

struct capture_extension {
    const char *name;
    bool reads_pixels; // of the wanted frames, by itself

    // Asked once about each call, before any context exists: the place to read the environment.
    bool (*watches)(enum gl_call_id id, enum gl_call_kind kind);
    void (*before)(struct hook_context *context, struct gl_call *call);
    void (*after)(struct hook_context *context, struct gl_call *call);

    // Each time a context becomes current. Its extension_state is NULL until this sets it.
    void (*context_enter)(struct hook_context *context);
    // The last chance to call GL: the context is about to be released or destroyed, or the program
    // to end. May come twice with no context_enter between.
    void (*context_leave)(struct hook_context *context);
    // Frees extension_state. No context is current, and any thread may call it.
    void (*context_free)(struct hook_context *context);

    // During both, context->groups has the group on top.
    void (*group_pushed)(struct hook_context *context);
    void (*group_popping)(struct hook_context *context);

    // A frame is drawn, and is about to be read and swapped.
    void (*frame_drawn)(struct hook_context *context, const struct capture_ticket *ticket);
    // It has been swapped. If it was the last wanted, context_leave follows and the program ends.
    void (*frame_presented)(struct hook_context *context, const struct capture_ticket *ticket);

    // The program is about to call a function outside GL that reads, shares or spoils its images.
    // No context need be current.
    void (*images_escape)(const char *function);
};

#define CAPTURE_EXTENSION(extension)                                                           \
    __attribute__((used, section("capture_extensions"))) static const struct capture_extension \
        *const extension##_registration = &(extension)

// Never NULL: without an extension, one that has no callbacks.
const struct capture_extension *extension_active(void);

#define EXTENSION_NOTIFY(callback, ...)                                \
    do {                                                               \
        const struct capture_extension *notified = extension_active(); \
        if (notified->callback)                                        \
            notified->callback(__VA_ARGS__);                           \
    } while (0)
