#include "capture/gl/texture.h"

#include "capture/gl/state.h"

enum {
    CUBE_FACES = 6
};

GLint gl_texture_integer(const struct gl_api *gl, const struct gl_texture *texture, GLenum name)
{
    GLint value = 0;
    if (texture->access == GL_TEXTURE_BY_TARGET)
        gl->GetTexLevelParameteriv(texture->target, texture->level, name, &value);
    else if (texture->access == GL_TEXTURE_BY_BOTH)
        gl->GetTextureLevelParameterivEXT(texture->name, texture->target, texture->level, name,
                                          &value);
    else
        gl->GetTextureLevelParameteriv(texture->name, texture->level, name, &value);
    return value;
}

static void *read_layers(const struct gl_api *gl, const struct gl_texture *texture,
                         struct gl_area area, GLint layers, struct gl_plane *plane)
{
    if ((int64_t)area.height * layers > CAPTURE_MAX_SIDE || area.width > (int)CAPTURE_MAX_SIDE)
        return NULL;
    gl_plane_set_size(plane, area.width, area.height * layers);
    uint64_t size = (uint64_t)plane->image.stride * plane->image.height;
    void *pixels = size > 0 && size <= INT32_MAX ? calloc(1, (size_t)size) : NULL;
    if (!pixels)
        return NULL;
    GLuint name = texture->name;
    GLenum format = plane->format, type = plane->type;
    switch (texture->access) {
    case GL_TEXTURE_BY_TARGET:
        gl->GetTexImage(texture->target, texture->level, format, type, pixels);
        break;
    case GL_TEXTURE_BY_NAME:
        gl->GetTextureImage(name, texture->level, format, type, (GLsizei)size, pixels);
        break;
    case GL_TEXTURE_BY_BOTH:
        gl->GetTextureImageEXT(name, texture->target, texture->level, format, type, pixels);
        break;
    case GL_TEXTURE_BY_LAYERS:
        gl->GetTextureSubImage(name, texture->level, area.x, area.y, texture->first_layer,
                               area.width, area.height, layers, format, type, (GLsizei)size,
                               pixels);
        break;
    }
    if (gl->GetError() == GL_NO_ERROR)
        return pixels;
    free(pixels);
    return NULL;
}

void *gl_texture_read(const struct gl_api *gl, const struct gl_texture *texture,
                      struct gl_area area, struct capture_image *image)
{
    GLint type = gl->version >= 30 ? gl_texture_integer(gl, texture, GL_TEXTURE_RED_TYPE) : GL_NONE;
    struct gl_plane plane =
        gl_colour_plane(gl_texture_integer(gl, texture, GL_TEXTURE_RED_SIZE), type);
    GLint layers = texture->access == GL_TEXTURE_BY_LAYERS
                       ? texture->layers
                       : gl_texture_integer(gl, texture, GL_TEXTURE_DEPTH);
    struct gl_pack_state saved;
    gl_pack_state_reset(gl, &saved);
    void *pixels = read_layers(gl, texture, area, layers, &plane);
    // A cube map has a depth of 1, and shows what it is by refusing a buffer for one face.
    if (!pixels && texture->access == GL_TEXTURE_BY_NAME && layers == 1)
        pixels = read_layers(gl, texture, area, CUBE_FACES, &plane);
    gl_pack_state_restore(gl, &saved);
    *image = plane.image;
    return pixels;
}
