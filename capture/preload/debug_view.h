// Debug output as the program believes it to be. The driver always tells the hook everything; the
// program's switches, filters, callback and message log are kept here instead.
#pragma once

#include "capture/preload/calls.h"

#include <stddef.h>

struct debug_message {
    GLenum source, type;
    GLuint id;
    GLenum severity;
    GLsizei length; // without the terminator
    const char *text;
};

enum {
    DEBUG_VIEW_MAX_LOG = 256
};

struct debug_view {
    bool started, output, synchronous;
    GLDEBUGPROC callback;
    const void *user;

    struct debug_rule *rules; // the last that matches decides
    size_t rule_count;

    struct debug_message log[DEBUG_VIEW_MAX_LOG];
    int log_count, log_capacity;
};

void debug_view_start(struct debug_view *view, const struct gl_api *gl);
void debug_view_free(struct debug_view *view);
void debug_view_deliver(struct debug_view *view, const struct debug_message *message);

// Answers the program's calls that set or ask for this state. `depth` is that of its groups.
void debug_view_before(struct debug_view *view, struct gl_call *call, int depth);
void debug_view_after(const struct debug_view *view, struct gl_call *call);
