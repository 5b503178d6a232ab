// Names for what a context draws to, such as "window", "1024x1024 depth" or "640x480 RGBA16F #2".
//
// A name holds none of GL's object numbers, which change with the program. Targets that would share
// a name are numbered, but only if one frame draws to both. So a target that is made anew, or that
// takes turns with another, keeps its name.
#pragma once

#include "capture/preload/context.h"
#include "capture/profile/batch.h"

enum {
    TARGETS_KEPT = 256,
    TARGET_LABEL_SIZE = 128,
    TARGET_NAME_SIZE = TARGET_LABEL_SIZE + 16
};

struct target {
    char description[TARGET_LABEL_SIZE]; // empty in an unused entry
    GLint kind, level;                   // of the first attachment; the kind is 0 for a window
    uintptr_t object;                    // ... and its name, or the window's surface
    GLuint framebuffer;                  // that is known to have it attached, or 0
    uint32_t frame;                      // in which it was last drawn to
    unsigned number;                     // from 1
};

struct targets {
    struct target known[TARGETS_KEPT];
    size_t count;
    bool is_measured; // the warm-up is over
};

// Names the target of a framebuffer that the batch is about to draw to. If a newer target has taken
// that name in this frame, the batch's spans for that one are renamed.
void targets_name(struct targets *targets, struct hook_context *context, GLuint framebuffer,
                  struct batch *batch, char name[TARGET_NAME_SIZE]);
// Some framebuffer's attachments, or their sizes or labels, may have changed.
void targets_doubt(struct targets *targets);

// The label of the program or pipeline in use, else its number. Empty if there is neither.
void targets_name_program(struct hook_context *context, char name[TARGET_LABEL_SIZE]);
