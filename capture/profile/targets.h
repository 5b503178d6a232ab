// Describes what a context draws to, as in "window", "1024x1024 depth" or "640x480 RGBA16F". A
// description holds none of GL's object numbers, which change with the program.
#pragma once

#include "capture/preload/context.h"

enum {
    TARGETS_KEPT = 256,
    TARGET_LABEL_SIZE = 128
};

struct target {
    char description[TARGET_LABEL_SIZE];
    GLint kind, level;  // of the first attachment; the kind is 0 for a window
    uintptr_t object;   // ... and its name, or the window's surface
    GLuint framebuffer; // that is known to have it attached, or 0
};

struct targets {
    struct target known[TARGETS_KEPT]; // by the remainder of the framebuffer's name
};

struct target targets_find(struct targets *targets, struct hook_context *context,
                           GLuint framebuffer);
// Some framebuffer's attachments, or their sizes or labels, may have changed.
void targets_doubt(struct targets *targets);

// The label of the program or pipeline in use, else its number. Empty if there is neither.
void targets_name_program(struct hook_context *context, char name[TARGET_LABEL_SIZE]);
