#include "capture/profile/targets.h"

#include "capture/gl/attachment.h"
#include "capture/preload/enum_names.h"
#include "capture/preload/hook.h"

#include <stdio.h>

// Returns whether the object has a label.
static bool read_label(const struct gl_api *gl, GLenum kind, GLuint object,
                       char label[TARGET_LABEL_SIZE])
{
    const char *function = gl->es && gl->version < 32 ? "glGetObjectLabelKHR" : "glGetObjectLabel";
    *label = '\0';
    if (gl->debug_output)
        ((PFNGLGETOBJECTLABELPROC)gl->resolve(function))(kind, object, TARGET_LABEL_SIZE, NULL,
                                                         label);
    return *label;
}

// Notes the first attachment of the framebuffer that is bound for reading, and returns where it is.
static GLenum identify(const struct gl_api *gl, struct target *target)
{
    static const GLenum places[] = {
        GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2,
        GL_COLOR_ATTACHMENT3, GL_DEPTH_ATTACHMENT,  GL_STENCIL_ATTACHMENT,
    };
    for (size_t i = 0; i < HOOK_COUNT(places); i++) {
        target->kind = gl_attachment_integer(gl, places[i], GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
        if (target->kind == GL_NONE)
            continue;
        target->object =
            (GLuint)gl_attachment_integer(gl, places[i], GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
        if (target->kind == GL_TEXTURE)
            target->level =
                gl_attachment_integer(gl, places[i], GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
        return places[i];
    }
    return GL_NONE;
}

static void describe_attachment(const struct gl_api *gl, GLenum place, char text[TARGET_LABEL_SIZE])
{
    GLint samples = gl_integer(gl, GL_SAMPLES);
    struct gl_attachment image = gl_attachment_describe(gl, place, samples > 0);
    const char *format = place == GL_DEPTH_ATTACHMENT     ? "depth"
                         : place == GL_STENCIL_ATTACHMENT ? "stencil"
                         : image.internal_format ? gl_enum_name((GLenum)image.internal_format)
                                                 : NULL;
    int used = 0;
    if (image.width)
        used = snprintf(text, TARGET_LABEL_SIZE, "%dx%d ", image.width, image.height);
    snprintf(text + used, TARGET_LABEL_SIZE - (size_t)used, samples > 1 ? "%s %dx" : "%s",
             format ? format : "colour", samples);
}

static struct target describe(struct hook_context *context, GLuint framebuffer)
{
    if (!framebuffer)
        return (struct target){"window", .object = context->binding.draw};
    const struct gl_api *gl = &context->gl;
    if (!gl->framebuffers) // it has only an old extension's functions
        return (struct target){"colour", .object = framebuffer, .framebuffer = framebuffer};
    struct target target = {.framebuffer = framebuffer};
    checks_set_aside(context);
    GLuint drawn = (GLuint)gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    GLuint read = gl->blit ? (GLuint)gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING) : drawn;
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    GLenum place = identify(gl, &target);
    if (read_label(gl, GL_FRAMEBUFFER, framebuffer, target.description))
        target.kind = GL_FRAMEBUFFER, target.object = framebuffer, target.level = 0;
    else if (place == GL_NONE)
        strcpy(target.description, "no attachments");
    else if (!read_label(gl, (GLenum)target.kind, (GLuint)target.object, target.description))
        describe_attachment(gl, place, target.description);
    gl->BindFramebuffer(GL_FRAMEBUFFER, drawn);
    if (read != drawn)
        gl->BindFramebuffer(GL_READ_FRAMEBUFFER, read);
    checks_discard_own(context);
    return target;
}

// Asking GL makes a threaded driver catch up, so the answers are kept.
struct target targets_find(struct targets *targets, struct hook_context *context,
                           GLuint framebuffer)
{
    struct target *kept = &targets->known[framebuffer % TARGETS_KEPT];
    if (!framebuffer || kept->framebuffer != framebuffer)
        *kept = describe(context, framebuffer);
    return *kept;
}

void targets_doubt(struct targets *targets)
{
    for (size_t i = 0; i < TARGETS_KEPT; i++)
        targets->known[i].framebuffer = 0;
}

void targets_name_program(struct hook_context *context, char name[TARGET_LABEL_SIZE])
{
    const struct gl_api *gl = &context->gl;
    checks_set_aside(context);
    GLuint program = (GLuint)gl_integer(gl, GL_CURRENT_PROGRAM);
    GLuint object = program ? program : (GLuint)gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING);
    *name = '\0';
    if (object && !read_label(gl, program ? GL_PROGRAM : GL_PROGRAM_PIPELINE, object, name))
        snprintf(name, TARGET_LABEL_SIZE, program ? "%u" : "pipeline %u", object);
    checks_discard_own(context);
}
