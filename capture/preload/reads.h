// The `read` boundary in GL: a frame ends where the program reads colours back.
//
// A read of a whole image or viewport is a frame at once. A smaller rectangle is held back, because
// it may be the first of many probes. If the program reads no more of that picture, the rectangle
// is the frame. If it does, or reads a single pixel, the frame is the whole image, and the
// remaining probes end no frame.
#pragma once

#include "capture/gl/texture.h"
#include "capture/preload/calls.h"

struct hook_context;

// The image that a read takes its pixels from.
struct read_source {
    GLenum kind;       // GL_FRAMEBUFFER_DEFAULT, GL_RENDERBUFFER or GL_TEXTURE
    GLuint name;       // for a window, GL_BACK_LEFT or GL_FRONT_LEFT
    uintptr_t surface; // of a window
    GLenum target;     // of a texture or a cube map's face; 0 if it is not known
    GLint level, layer;
};

struct read_state {
    struct read_source source; // of the latest read
    int width, height;         // of that source
    struct gl_area area;       // the part of it that is the frame
    bool several_layers;       // that read took more than one, if its texture has them
    unsigned long writes;      // how many calls had written pixels by then
    enum {
        READ_NOTHING,
        READ_HELD, // the rectangle waits to become a frame
        READ_TAKEN,
    } progress;
    struct read_plane {
        struct capture_image image;
        void *pixels;
    } planes[2]; // the colour, and the depth if that is wanted
};

bool reads_watches(enum gl_call_kind kind);
void reads_before(struct hook_context *context, const struct gl_call *call);
// For every call of the kind CALL_READ, under any boundary.
void reads_after(struct hook_context *context, const struct gl_call *call);
// The picture is finished with, so a rectangle that was held back becomes a frame.
void reads_settle(struct hook_context *context);
void reads_free(struct read_state *state);
