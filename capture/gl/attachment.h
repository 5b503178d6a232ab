// The size and format of what is attached to a framebuffer object.
#pragma once

#include "capture/gl/api.h"

struct gl_attachment {
    GLint width, height, internal_format;
};

// These look at the framebuffer bound for reading.
GLint gl_attachment_integer(const struct gl_api *gl, GLenum attachment, GLenum name);
// All zero for a texture in GLES before 3.1, which cannot be asked. Without direct state access,
// finding the kind of a texture that is not plain 2D raises GL errors.
struct gl_attachment gl_attachment_describe(const struct gl_api *gl, GLenum attachment,
                                            bool multisampled);
