#include "capture/memory/bindings.h"

enum {
    TEXTURE_EXTERNAL_OES = 0x8D65,
    TEXTURE_BINDING_EXTERNAL_OES = 0x8D67
};

static GLenum binding_of(GLenum target)
{
#define TEXTURE(kind)       \
    case GL_TEXTURE_##kind: \
        return GL_TEXTURE_BINDING_##kind;
#define OTHER(name) \
    case GL_##name: \
        return GL_##name##_BINDING;
    // NOLINTBEGIN(bugprone-branch-clone): two framebuffer targets have one binding.
    switch (target) {
        // clang-format off
    TEXTURE(1D) TEXTURE(2D) TEXTURE(3D) TEXTURE(1D_ARRAY) TEXTURE(2D_ARRAY) TEXTURE(RECTANGLE)
    TEXTURE(CUBE_MAP) TEXTURE(CUBE_MAP_ARRAY) TEXTURE(2D_MULTISAMPLE) TEXTURE(2D_MULTISAMPLE_ARRAY)
    OTHER(RENDERBUFFER) OTHER(FRAMEBUFFER) OTHER(DRAW_FRAMEBUFFER) OTHER(READ_FRAMEBUFFER)
    OTHER(ARRAY_BUFFER) OTHER(ELEMENT_ARRAY_BUFFER) OTHER(UNIFORM_BUFFER) OTHER(TEXTURE_BUFFER)
    OTHER(PIXEL_PACK_BUFFER) OTHER(PIXEL_UNPACK_BUFFER) OTHER(TRANSFORM_FEEDBACK_BUFFER)
    OTHER(COPY_READ_BUFFER) OTHER(COPY_WRITE_BUFFER) OTHER(SHADER_STORAGE_BUFFER)
    OTHER(DRAW_INDIRECT_BUFFER) OTHER(DISPATCH_INDIRECT_BUFFER) OTHER(ATOMIC_COUNTER_BUFFER)
    OTHER(QUERY_BUFFER) OTHER(PARAMETER_BUFFER)
            // clang-format on
            case TEXTURE_EXTERNAL_OES : return TEXTURE_BINDING_EXTERNAL_OES;
    default:
        return GL_NONE;
    }
    // NOLINTEND(bugprone-branch-clone)
}

GLenum bindings_whole_target(GLenum target)
{
    return gl_is_cube_face(target) ? GL_TEXTURE_CUBE_MAP : target;
}

bool bindings_has_object(GLenum target)
{
    return binding_of(target) != GL_NONE;
}

GLuint bindings_object(const struct gl_api *gl, GLenum target, GLenum unit)
{
    GLint name = 0;
    if (unit && binding_of(target))
        gl->GetIntegerIndexedvEXT(binding_of(target), unit - GL_TEXTURE0, &name);
    else if (binding_of(target))
        gl->GetIntegerv(binding_of(target), &name);
    return (GLuint)name;
}

GLint bindings_parameter(const struct gl_api *gl, GLuint name, GLenum target, GLenum parameter,
                         GLint otherwise)
{
    if (target)
        gl->GetTexParameteriv(target, parameter, &otherwise);
    else if (gl->direct_state && name)
        gl->GetTextureParameteriv(name, parameter, &otherwise);
    return otherwise;
}
