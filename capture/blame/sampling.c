#include "capture/blame/sampling.h"

#include "capture/preload/enum_names.h"

#include <stdarg.h>

// The texture that is bound to the active unit.
struct inspection {
    const struct blame_context *context;
    const struct blame_binding *binding;
    GLint base, min_filter, mag_filter;
    struct blame_fault fault;
};

struct level {
    GLint size[3], format;
};

// Keeps the first fault that is found.
__attribute__((format(printf, 3, 4))) static void
fail(struct inspection *texture, enum blame_fault_kind kind, const char *format, ...)
{
    if (texture->fault.kind)
        return;
    va_list arguments;
    va_start(arguments, format);
    texture->fault.kind = kind;
    vsnprintf(texture->fault.problem, sizeof texture->fault.problem, format, arguments);
    va_end(arguments);
}

static const char *name_of(GLint constant)
{
    const char *name = gl_enum_name((GLenum)constant);
    return name ? name : "another format";
}

static GLint parameter(const struct inspection *texture, GLenum name)
{
    GLint value = 0;
    texture->context->GetTexParameteriv(texture->binding->target, name, &value);
    return value;
}

static GLint level_parameter(const struct inspection *texture, int face, GLint level, GLenum name)
{
    GLint value = 0;
    GLenum target = texture->binding->target;
    if (target == GL_TEXTURE_CUBE_MAP)
        target = GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)face;
    texture->context->gl->GetTexLevelParameteriv(target, level, name, &value);
    return value;
}

static struct level measure(const struct inspection *texture, int face, GLint level)
{
    return (struct level){{level_parameter(texture, face, level, GL_TEXTURE_WIDTH),
                           level_parameter(texture, face, level, GL_TEXTURE_HEIGHT),
                           level_parameter(texture, face, level, GL_TEXTURE_DEPTH)},
                          level_parameter(texture, face, level, GL_TEXTURE_INTERNAL_FORMAT)};
}

static void expect(struct inspection *texture, GLint level, struct level wanted)
{
    static const char *const faces[] = {"+X", "-X", "+Y", "-Y", "+Z", "-Z"};
    bool cube = texture->binding->target == GL_TEXTURE_CUBE_MAP;
    for (int face = 0; face < (cube ? 6 : 1); face++) {
        struct level found = measure(texture, face, level);
        char part[48];
        snprintf(part, sizeof part, "level %d%s%s", level, cube ? " of face " : "",
                 cube ? faces[face] : "");
        if (!found.size[0] && level > texture->base)
            fail(texture, BLAME_INCOMPLETE, "its filter %s needs mipmaps, and %s is missing",
                 name_of(texture->min_filter), part);
        else if (!found.size[0])
            fail(texture, BLAME_INCOMPLETE, "%s has no image", part);
        else if (found.size[0] != wanted.size[0] || found.size[1] != wanted.size[1])
            fail(texture, BLAME_INCOMPLETE, "%s is %dx%d, and should be %dx%d", part, found.size[0],
                 found.size[1], wanted.size[0], wanted.size[1]);
        else if (found.size[2] != wanted.size[2])
            fail(texture, BLAME_INCOMPLETE, "%s has %d layers, and should have %d", part,
                 found.size[2], wanted.size[2]);
        else if (found.format != wanted.format)
            fail(texture, BLAME_INCOMPLETE, "%s is %s, and the base level is %s", part,
                 name_of(found.format), name_of(wanted.format));
    }
}

// Makes it the next mip level, unless it is the last. An array keeps its layers.
static bool halve(struct level *level, GLenum target)
{
    int axes = target == GL_TEXTURE_3D ? 3 : target == GL_TEXTURE_1D_ARRAY ? 1 : 2;
    bool halved = false;
    for (int axis = 0; axis < axes; axis++) {
        if (level->size[axis] > 1) {
            level->size[axis] /= 2;
            halved = true;
        }
    }
    return halved;
}

static void check_levels(struct inspection *texture)
{
    struct level level = measure(texture, 0, texture->base);
    if (!level.size[0] && !texture->binding->texture)
        texture->fault.kind = BLAME_NO_TEXTURE;
    expect(texture, texture->base, level);
    if (texture->min_filter == GL_NEAREST || texture->min_filter == GL_LINEAR ||
        texture->binding->target == GL_TEXTURE_RECTANGLE)
        return;
    GLint last = parameter(texture, GL_TEXTURE_MAX_LEVEL);
    if (last < texture->base)
        fail(texture, BLAME_INCOMPLETE, "its base level, %d, is above its maximum level, %d",
             texture->base, last);
    for (GLint next = texture->base + 1;
         !texture->fault.kind && next <= last && halve(&level, texture->binding->target); next++)
        expect(texture, next, level);
}

// What a shader gets from the texture: GL_FLOAT, GL_INT, GL_UNSIGNED_INT or GL_DEPTH.
static GLenum find_contents(const struct inspection *texture)
{
    const struct blame_context *context = texture->context;
    bool depth = level_parameter(texture, 0, texture->base, GL_TEXTURE_DEPTH_SIZE) > 0;
    if (context->gl->version < 30)
        return depth ? GL_DEPTH : GL_FLOAT;
    if (level_parameter(texture, 0, texture->base, GL_TEXTURE_STENCIL_SIZE) > 0 &&
        (!depth || (context->stencil_texturing &&
                    parameter(texture, GL_DEPTH_STENCIL_TEXTURE_MODE) == GL_STENCIL_INDEX)))
        return GL_UNSIGNED_INT;
    GLint type = level_parameter(texture, 0, texture->base, GL_TEXTURE_RED_TYPE);
    return depth ? GL_DEPTH : type == GL_INT || type == GL_UNSIGNED_INT ? (GLenum)type : GL_FLOAT;
}

static const char *describe_contents(GLenum contents)
{
    return contents == GL_INT            ? "signed integers"
           : contents == GL_UNSIGNED_INT ? "unsigned integers"
           : contents == GL_DEPTH        ? "depth"
                                         : "floats";
}

static void check_sampler(struct inspection *texture, bool multisampled)
{
    const struct blame_binding *binding = texture->binding;
    GLenum contents = find_contents(texture), wanted = binding->gives;
    bool integers = contents == GL_INT || contents == GL_UNSIGNED_INT;
    bool compares = contents == GL_DEPTH && !multisampled &&
                    blame_binding_parameter(texture->context, binding, GL_TEXTURE_COMPARE_MODE);
    bool filters =
        texture->mag_filter != GL_NEAREST ||
        (texture->min_filter != GL_NEAREST && texture->min_filter != GL_NEAREST_MIPMAP_NEAREST);
    if (wanted == GL_DEPTH && contents != GL_DEPTH)
        fail(texture, BLAME_MISMATCHED, "a shadow sampler needs a depth texture");
    else if (wanted == GL_DEPTH && !compares)
        fail(texture, BLAME_MISMATCHED, "a shadow sampler needs TEXTURE_COMPARE_MODE to be on");
    else if (wanted == GL_FLOAT && compares)
        fail(texture, BLAME_MISMATCHED,
             "TEXTURE_COMPARE_MODE is on, and the sampler is not a shadow sampler");
    else if (wanted != contents && !(wanted == GL_FLOAT && contents == GL_DEPTH))
        fail(texture, BLAME_MISMATCHED, "it holds %s, and the sampler is for %s",
             describe_contents(contents), describe_contents(wanted));
    else if (filters && (integers || (texture->context->gl->es && wanted != contents)))
        fail(texture, BLAME_INCOMPLETE, "it holds %s, which the filter %s/%s cannot interpolate",
             describe_contents(contents), name_of(texture->min_filter),
             name_of(texture->mag_filter));
}

static void inspect(struct inspection *texture)
{
    const struct blame_context *context = texture->context;
    const struct blame_binding *binding = texture->binding;
    bool multisampled = binding->target == GL_TEXTURE_2D_MULTISAMPLE ||
                        binding->target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
    if (!multisampled) {
        texture->base = parameter(texture, GL_TEXTURE_BASE_LEVEL);
        texture->min_filter = blame_binding_parameter(context, binding, GL_TEXTURE_MIN_FILTER);
        texture->mag_filter = blame_binding_parameter(context, binding, GL_TEXTURE_MAG_FILTER);
    }
    // Immutable storage has all its levels, and GL clamps the base level to them.
    if (context->texture_storage && parameter(texture, GL_TEXTURE_IMMUTABLE_FORMAT))
        texture->base = 0;
    else
        check_levels(texture);
    if (!texture->fault.kind && binding->gives)
        check_sampler(texture, multisampled);
}

struct blame_fault blame_sampling_fault(const struct blame_context *context,
                                        const struct blame_binding *binding)
{
    struct inspection texture = {context, binding, 0, GL_NEAREST, GL_NEAREST, {BLAME_SOUND, ""}};
    if (!binding->target)
        return texture.fault;
    if (binding->target == GL_TEXTURE_BUFFER || !context->gl->texture_levels)
        return (struct blame_fault){binding->texture ? BLAME_SOUND : BLAME_NO_TEXTURE, ""};
    GLenum active = blame_unit_activate(context, binding->unit);
    inspect(&texture);
    context->ActiveTexture(active);
    return texture.fault;
}
