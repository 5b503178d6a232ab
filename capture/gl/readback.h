// Reads frames through two alternating pixel buffers, so that the copy of one frame overlaps the
// drawing of the next. Frames are delivered in order. All calls need the same context current.
#pragma once

#include "capture/gl/target.h"

struct gl_frame {
    uint64_t tag;
    enum capture_readback method;
    struct capture_image image;
    const void *pixels; // valid during the delivery only
};

struct gl_readback {
    const struct gl_api *gl;
    // Called with the colour, then with the depth if that was asked for.
    void (*deliver)(const struct gl_frame *frame, void *user);
    void *user;
    bool synchronous;
    bool owns_errors; // glGetError may be called, because the program's errors are put aside

    struct gl_readback_slot {
        GLuint buffer;
        size_t capacity;
        GLsync fence; // not NULL while a frame is pending
        uint64_t tag;
        struct capture_image planes[2];
    } slots[2];
    int next; // the slot to use next, and so the older one
};

// Those that return a string return NULL, or why a frame is lost.

// Starts reading a frame, then delivers the one before it.
const char *gl_readback_start(struct gl_readback *readback, const struct gl_source *source,
                              uint64_t tag);
// Delivers pending frames: all of them, or without `wait` those that have arrived.
const char *gl_readback_collect(struct gl_readback *readback, bool wait);
// Delivers all pending frames and deletes the buffers. Reading may start again afterwards.
const char *gl_readback_release(struct gl_readback *readback);

// The colour of the frame that was started last.
static inline const struct capture_image *gl_readback_last_image(const struct gl_readback *readback)
{
    return &readback->slots[readback->next ^ 1].planes[0];
}

static inline bool gl_readback_has_buffers(const struct gl_readback *readback)
{
    return readback->slots[0].buffer || readback->slots[1].buffer;
}
