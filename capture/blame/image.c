#include "capture/blame/image.h"

// In the order in which to try them on a texture of unknown kind.
static const struct {
    GLenum target, binding;
} texture_kinds[] = {
    {GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
    {GL_TEXTURE_2D_MULTISAMPLE, GL_TEXTURE_BINDING_2D_MULTISAMPLE},
    {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
    {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP},
    {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
    {GL_TEXTURE_RECTANGLE, GL_TEXTURE_BINDING_RECTANGLE},
    {GL_TEXTURE_CUBE_MAP_ARRAY, GL_TEXTURE_BINDING_CUBE_MAP_ARRAY},
    {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY},
    {GL_TEXTURE_1D, GL_TEXTURE_BINDING_1D},
    {GL_TEXTURE_1D_ARRAY, GL_TEXTURE_BINDING_1D_ARRAY},
    {GL_TEXTURE_BUFFER, GL_TEXTURE_BINDING_BUFFER},
};

GLuint blame_bound_texture(const struct blame_context *context, GLenum target)
{
    if (gl_is_cube_face(target))
        target = GL_TEXTURE_CUBE_MAP;
    for (size_t i = 0; i < HOOK_COUNT(texture_kinds); i++)
        if (texture_kinds[i].target == target)
            return (GLuint)gl_integer(context->gl, texture_kinds[i].binding);
    return 0;
}

static bool binds_as(const struct blame_context *context, GLuint name, GLenum target)
{
    GLuint bound = blame_bound_texture(context, target);
    context->gl->BindTexture(target, name);
    bool accepted = blame_bound_texture(context, target) == name;
    context->gl->BindTexture(target, bound);
    return accepted;
}

// Mesa answers the direct question in core profiles only. Elsewhere GL tells a texture's kind by
// refusing to bind it as another.
static GLenum find_target(const struct blame_context *context, GLuint name)
{
    GLint known = 0;
    GLenum likely = context->texture_targets[name % BLAME_TARGET_HINTS];
    if (context->gl->direct_state && context->gl->core)
        context->GetTextureParameteriv(name, GL_TEXTURE_TARGET, &known);
    if (!known && likely && binds_as(context, name, likely))
        return likely;
    for (size_t i = 0; !known && i < HOOK_COUNT(texture_kinds); i++)
        if (binds_as(context, name, texture_kinds[i].target))
            return texture_kinds[i].target;
    return (GLenum)known;
}

static GLenum aspect_of(GLint format)
{
    switch (format) {
    case GL_DEPTH_COMPONENT:
    case GL_DEPTH_COMPONENT16:
    case GL_DEPTH_COMPONENT24:
    case GL_DEPTH_COMPONENT32:
    case GL_DEPTH_COMPONENT32F:
    case GL_DEPTH_STENCIL:
    case GL_DEPTH24_STENCIL8:
    case GL_DEPTH32F_STENCIL8:
        return GL_DEPTH;
    case GL_STENCIL_INDEX8:
        return GL_STENCIL;
    default:
        return GL_COLOR;
    }
}

static void measure_texture(const struct blame_context *context, struct blame_image *image)
{
    const struct gl_api *gl = context->gl;
    bool cube = image->target == GL_TEXTURE_CUBE_MAP;
    GLenum target = cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)image->layer : image->target;
    GLuint bound = blame_bound_texture(context, target);
    gl->BindTexture(image->target, image->name);
    gl->GetTexLevelParameteriv(target, image->level, GL_TEXTURE_WIDTH, &image->width);
    gl->GetTexLevelParameteriv(target, image->level, GL_TEXTURE_HEIGHT, &image->height);
    gl->GetTexLevelParameteriv(target, image->level, GL_TEXTURE_INTERNAL_FORMAT, &image->format);
    if (!cube)
        gl->GetTexLevelParameteriv(target, image->level, GL_TEXTURE_DEPTH, &image->layers);
    if (target == GL_TEXTURE_2D_MULTISAMPLE || target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
        gl->GetTexLevelParameteriv(target, 0, GL_TEXTURE_SAMPLES, &image->samples);
    gl->BindTexture(image->target, bound);
}

struct blame_image blame_texture_image(const struct blame_context *context, GLuint name,
                                       GLenum target, GLint level)
{
    struct blame_image image = {GL_TEXTURE,     GL_COLOR,   name, blame_name_space(context),
                                .level = level, .layers = 1};
    if (!name || !context->IsTexture(name))
        return image;
    image.target = target ? target : find_target(context, name);
    if (gl_is_cube_face(target)) {
        image.target = GL_TEXTURE_CUBE_MAP;
        image.layer = (GLint)(target - GL_TEXTURE_CUBE_MAP_POSITIVE_X);
    }
    if (image.target == GL_TEXTURE_CUBE_MAP)
        image.layers = 6;
    if (context->gl->texture_levels && image.target && image.target != GL_TEXTURE_BUFFER)
        measure_texture(context, &image);
    image.aspect = aspect_of(image.format);
    return image;
}

struct blame_image blame_renderbuffer_image(const struct blame_context *context, GLuint name)
{
    const struct gl_api *gl = context->gl;
    struct blame_image image = {GL_RENDERBUFFER, GL_COLOR, name, blame_name_space(context),
                                .layers = 1};
    if (!context->IsRenderbuffer(name))
        return image;
    GLint bound = gl_integer(gl, GL_RENDERBUFFER_BINDING);
    gl->BindRenderbuffer(GL_RENDERBUFFER, name);
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, &image.width);
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, &image.height);
    gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_INTERNAL_FORMAT, &image.format);
    if (gl->blit)
        gl->GetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES, &image.samples);
    gl->BindRenderbuffer(GL_RENDERBUFFER, (GLuint)bound);
    image.aspect = aspect_of(image.format);
    return image;
}

struct blame_image blame_window_image(const struct blame_context *context, uintptr_t surface)
{
    const struct gl_api *gl = context->gl;
    const struct hook_context *hook = context->hook;
    struct blame_image image = {GL_FRAMEBUFFER_DEFAULT, GL_COLOR, GL_BACK_LEFT, surface,
                                .layers = 1};
    if (!surface)
        return image;
    if (context->skips_window_size)
        image.width = image.height = 1;
    else
        context_surface_size(hook, surface, &image.width, &image.height);
    struct blame_framebuffers saved = blame_framebuffer_bind(context, 0);
    if (!gl->es && !gl_integer(gl, GL_DOUBLEBUFFER))
        image.name = GL_FRONT_LEFT;
    image.samples = gl_integer(gl, GL_SAMPLES);
    blame_framebuffer_restore(context, saved);
    return image;
}

struct blame_image blame_renderbuffer_create(const struct blame_context *context, GLenum aspect,
                                             GLint format, int width, int height)
{
    const struct gl_api *gl = context->gl;
    struct blame_image image = {GL_RENDERBUFFER, aspect, .width = width, .height = height};
    GLint bound = gl_integer(gl, GL_RENDERBUFFER_BINDING);
    gl->GenRenderbuffers(1, &image.name);
    gl->BindRenderbuffer(GL_RENDERBUFFER, image.name);
    gl->RenderbufferStorage(GL_RENDERBUFFER, (GLenum)format, width, height);
    gl->BindRenderbuffer(GL_RENDERBUFFER, (GLuint)bound);
    return image;
}

GLenum blame_image_attachment(const struct blame_image *image)
{
    return image->aspect == GL_COLOR   ? GL_COLOR_ATTACHMENT0
           : image->aspect == GL_DEPTH ? GL_DEPTH_ATTACHMENT
                                       : GL_STENCIL_ATTACHMENT;
}

void blame_image_attach(const struct blame_context *context, const struct blame_image *image,
                        GLenum attachment)
{
    GLenum target = image->target;
    if (target == GL_TEXTURE_CUBE_MAP)
        target = GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)image->layer;
    if (image->kind == GL_RENDERBUFFER)
        context->gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER,
                                             image->name);
    else if (target == GL_TEXTURE_2D || target == GL_TEXTURE_RECTANGLE ||
             target == GL_TEXTURE_2D_MULTISAMPLE || gl_is_cube_face(target))
        context->FramebufferTexture2D(GL_FRAMEBUFFER, attachment, target, image->name,
                                      image->level);
    else if (target != GL_TEXTURE_1D)
        context->FramebufferTextureLayer(GL_FRAMEBUFFER, attachment, image->name, image->level,
                                         image->layer);
}

bool blame_image_equal(const struct blame_image *first, const struct blame_image *second)
{
    return first->name == second->name && first->kind == second->kind &&
           first->aspect == second->aspect && first->owner == second->owner &&
           first->level == second->level && first->layer == second->layer &&
           first->width == second->width && first->height == second->height;
}

// GL 1.0 gave a texture's format as its number of channels, and drivers report it as it was given.
static GLenum format_constant(GLint format)
{
    static const GLenum by_channels[] = {GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_RGBA};
    return format >= 1 && format <= 4 ? by_channels[format - 1] : (GLenum)format;
}

const char *blame_image_object(const struct blame_image *image)
{
    return image->kind == GL_FRAMEBUFFER_DEFAULT ? "window"
           : image->kind == GL_TEXTURE           ? "texture"
                                                 : "renderbuffer";
}

void blame_put_image(struct blame_text *text, const struct blame_context *context,
                     const struct blame_image *image)
{
    blame_put_text(text, "object", blame_image_object(image));
    if (image->kind != GL_FRAMEBUFFER_DEFAULT)
        blame_put_object(text, context, image->kind, image->name);
    blame_put_number(text, "width", image->width);
    blame_put_number(text, "height", image->height);
    if (image->format)
        blame_put_enum(text, "format", format_constant(image->format));
    if (image->samples > 1)
        blame_put_number(text, "samples", image->samples);
    if (image->level)
        blame_put_number(text, "level", image->level);
    if (image->layers > 1)
        blame_put_number(text, "layer", image->layer);
}
