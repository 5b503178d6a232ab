// Makes a framebuffer readable by glReadPixels, whatever is bound and however it is sampled, and
// leaves no trace afterwards.
#pragma once

#include "capture/gl/api.h"
#include "capture/protocol.h"

#define GL_RESIZED_DURING_FRAME                                                                 \
    "the window was resized while the frame was drawn, which leaves its pixels undefined; ask " \
    "for "                                                                                      \
    "a later frame, or give --xvfb always"

struct gl_area {
    int x, y, width, height; // from the bottom left
};

struct gl_source {
    bool reading;      // what glReadPixels would read now; this overrides the next two
    bool window;       // what a swap would show; otherwise the framebuffer bound for drawing
    GLenum attachment; // of a framebuffer object; 0 for its first draw buffer
    bool depth;        // make depth readable too
    int surface_width, surface_height; // the default framebuffer's size, which GL does not know
    int earlier_width, earlier_height; // its size when the frame began, or 0 if that is not known
    int program_width, program_height; // if not 0, only this part of it is a replayed program's
    bool program_size_is_sure;         // so a smaller default framebuffer is an error
    int width, height;                 // if not 0, use this size and ask GL for none
    int x, y;                          // where that rectangle starts
};

// The arguments for glReadPixels and the pixels that they give.
struct gl_plane {
    GLenum format, type;
    struct capture_image image; // its format is CAPTURE_FORMAT_NONE when there is no such plane
};

// For a colour buffer with this many bits of red, of a component type such as GL_FLOAT.
struct gl_plane gl_colour_plane(GLint bits, GLint type);
void gl_plane_set_size(struct gl_plane *target, int width, int height);

// What glReadPixels would read now. The buffer has the name that attachment queries take.
GLuint gl_read_framebuffer(const struct gl_api *gl);
GLenum gl_read_buffer(const struct gl_api *gl);

struct gl_target {
    struct gl_plane colour, depth;
    int x, y;           // where they start
    GLuint framebuffer; // the source
    GLenum attachment;

    GLint saved_read_framebuffer, saved_draw_framebuffer, saved_read_buffer;
    bool read_buffer_changed;
    GLuint resolve_framebuffer, resolve_renderbuffers[2];
};

// Returns NULL, or why the colour cannot be read. Call gl_target_close either way.
const char *gl_target_open(const struct gl_api *gl, const struct gl_source *source,
                           struct gl_target *target);
void gl_target_close(const struct gl_api *gl, struct gl_target *target);
