#include "capture/gl/attachment.h"

#include <stddef.h>

GLint gl_attachment_integer(const struct gl_api *gl, GLenum attachment, GLenum name)
{
    GLint value = 0;
    gl->GetFramebufferAttachmentParameteriv(gl->blit ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER,
                                            attachment, name, &value);
    return value;
}

static struct gl_attachment describe_renderbuffer(const struct gl_api *gl, GLuint name)
{
    struct gl_attachment found = {0};
    GLint bound = gl_integer(gl, GL_RENDERBUFFER_BINDING);
    gl->BindRenderbuffer(GL_RENDERBUFFER, name);
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &found.width);
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &found.height);
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_INTERNAL_FORMAT,
                                   &found.internal_format);
    gl->BindRenderbuffer(GL_RENDERBUFFER, (GLuint)bound);
    return found;
}

// GL does not say which target a texture belongs to, but binds it to no other.
static struct gl_attachment describe_by_binding(const struct gl_api *gl, GLuint name, GLint level,
                                                GLenum face, bool multisampled)
{
    static const struct {
        GLenum target, binding;
        bool multisampled;
    } kinds[] = {
        {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D, false},
        {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY, false},
        {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D, false},
        {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP, false},
        {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE, false},
        {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE, true},
        {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, true},
    };
    struct gl_attachment found = {0};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds && !found.width; i++) {
        GLenum target = kinds[i].target;
        if (kinds[i].multisampled != multisampled || (target == GL_TEXTURE_CUBE_MAP) != !!face)
            continue;
        GLint bound = gl_integer(gl, kinds[i].binding);
        gl->BindTexture(target, name);
        if ((GLuint)gl_integer(gl, kinds[i].binding) != name)
            continue;
        GLenum image = face ? face : target;
        gl->GetTexLevelParameteriv(image, level, GL_TEXTURE_WIDTH, &found.width);
        gl->GetTexLevelParameteriv(image, level, GL_TEXTURE_HEIGHT, &found.height);
        gl->GetTexLevelParameteriv(image, level, GL_TEXTURE_INTERNAL_FORMAT,
                                   &found.internal_format);
        gl->BindTexture(target, (GLuint)bound);
    }
    return found;
}

struct gl_attachment gl_attachment_describe(const struct gl_api *gl, GLenum attachment,
                                            bool multisampled)
{
    struct gl_attachment found = {0};
    GLint type = gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (type == GL_NONE)
        return found;
    GLuint name =
        (GLuint)gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    if (type == GL_RENDERBUFFER)
        return describe_renderbuffer(gl, name);
    GLint level = gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
    if (gl->direct_state) {
        gl->GetTextureLevelParameteriv(name, level, GL_TEXTURE_WIDTH, &found.width);
        gl->GetTextureLevelParameteriv(name, level, GL_TEXTURE_HEIGHT, &found.height);
        gl->GetTextureLevelParameteriv(name, level, GL_TEXTURE_INTERNAL_FORMAT,
                                       &found.internal_format);
    } else if (gl->texture_levels) {
        GLint face =
            gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
        found = describe_by_binding(gl, name, level, (GLenum)face, multisampled);
    }
    return found;
}
