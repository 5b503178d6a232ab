// Reads one level of a texture in a format that keeps its precision, whichever way it is named.
#pragma once

#include "capture/gl/target.h"

enum gl_texture_access {
    GL_TEXTURE_BY_TARGET, // glGetTexImage
    GL_TEXTURE_BY_NAME,   // glGetTextureImage
    GL_TEXTURE_BY_BOTH,   // glGetTextureImageEXT
    GL_TEXTURE_BY_LAYERS, // glGetTextureSubImage
};

struct gl_texture {
    enum gl_texture_access access;
    GLenum target;
    GLuint name;
    GLint level;
    GLint first_layer, layers; // for GL_TEXTURE_BY_LAYERS; the others read every layer
};

GLint gl_texture_integer(const struct gl_api *gl, const struct gl_texture *texture, GLenum name);

// Gives the pixels, which the caller frees, or NULL. Layers lie one above another. Only
// GL_TEXTURE_BY_LAYERS can read less than a whole level. It calls glGetError.
void *gl_texture_read(const struct gl_api *gl, const struct gl_texture *texture,
                      struct gl_area area, struct capture_image *image);
