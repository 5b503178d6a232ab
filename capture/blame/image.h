// One two-dimensional plane of pixels, wherever GL keeps it.
#pragma once

#include "capture/blame/context.h"

struct blame_image {
    GLenum kind;     // GL_FRAMEBUFFER_DEFAULT, GL_TEXTURE or GL_RENDERBUFFER
    GLenum aspect;   // GL_COLOR, GL_DEPTH or GL_STENCIL
    GLuint name;     // for a window's colour, GL_BACK_LEFT or GL_FRONT_LEFT
    uintptr_t owner; // the surface, or the name space
    GLenum target;   // of a texture
    GLint level;
    GLint layer; // or a cube map's face
    GLint width, height, layers, samples;
    GLint format;
};

// These give an image without width if there is no such thing. A target of 0 is looked for.
struct blame_image blame_texture_image(const struct blame_context *context, GLuint name,
                                       GLenum target, GLint level);
struct blame_image blame_renderbuffer_image(const struct blame_context *context, GLuint name);
struct blame_image blame_window_image(const struct blame_context *context, uintptr_t surface);

// The texture on the active unit. Cube map faces stand for the cube map.
GLuint blame_bound_texture(const struct blame_context *context, GLenum target);

// A new renderbuffer of blame's own, for the caller to delete.
struct blame_image blame_renderbuffer_create(const struct blame_context *context, GLenum aspect,
                                             GLint format, int width, int height);

// Attaches a texture or a renderbuffer to the framebuffer that is bound.
void blame_image_attach(const struct blame_context *context, const struct blame_image *image,
                        GLenum attachment);
GLenum blame_image_attachment(const struct blame_image *image);

bool blame_image_equal(const struct blame_image *first, const struct blame_image *second);
// "window", "texture" or "renderbuffer".
const char *blame_image_object(const struct blame_image *image);
void blame_put_image(struct blame_text *text, const struct blame_context *context,
                     const struct blame_image *image);
