#include "capture/blame/slots.h"

#include "capture/gl/attachment.h"

void blame_slots_add(struct blame_slots *slots, struct blame_slot slot, int layers)
{
    for (; layers > 0 && slot.image.width > 0 && slot.image.layer >= 0 &&
           slot.image.layer < slot.image.layers && slots->count < BLAME_MAX_SLOTS;
         layers--, slot.image.layer++, slot.follows_first_layer = true)
        slots->items[slots->count++] = slot;
    slots->has_gaps |= layers > 0;
}

static struct blame_slot name_slot(struct blame_image image, GLenum aspect, int draw_buffer)
{
    struct blame_slot slot = {image, .draw_buffer = draw_buffer};
    slot.image.aspect = aspect;
    if (aspect == GL_COLOR)
        snprintf(slot.name, sizeof slot.name, "color%d", draw_buffer % BLAME_MAX_DRAW_BUFFERS);
    else
        strcpy(slot.name, aspect == GL_DEPTH ? "depth" : "stencil");
    return slot;
}

static void add_window(const struct blame_context *context, bool reading, struct blame_slots *slots)
{
    const struct gl_api *gl = context->gl;
    const struct binding *binding = &context->hook->binding;
    struct blame_image image = blame_window_image(context, reading ? binding->read : binding->draw);
    if (!image.width)
        return;
    GLint buffer = gl->es ? GL_BACK : gl_integer(gl, reading ? GL_READ_BUFFER : GL_DRAW_BUFFER);
    if (buffer == GL_FRONT || buffer == GL_FRONT_LEFT)
        image.name = GL_FRONT_LEFT;
    if (buffer != GL_NONE)
        blame_slots_add(slots, name_slot(image, GL_COLOR, 0), 1);
    image.name = 0;
    for (GLenum aspect = GL_DEPTH; aspect <= GL_STENCIL; aspect++) {
        if (gl->version >= 30
                ? gl_attachment_integer(gl, aspect, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
                : gl_integer(gl, aspect == GL_DEPTH ? GL_DEPTH_BITS : GL_STENCIL_BITS))
            blame_slots_add(slots, name_slot(image, aspect, 0), 1);
    }
}

static struct blame_image attached_texture(const struct blame_context *context, GLenum attachment,
                                           GLuint name)
{
    const struct gl_api *gl = context->gl;
    GLint face =
        gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE);
    GLint level = gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
    struct blame_image image = blame_texture_image(context, name, (GLenum)face, level);
    if (!face && gl->blit)
        image.layer =
            gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
    if (!gl->texture_levels) { // GLES before 3.1 does not tell a texture's size
        GLint viewport[4] = {0};
        gl->GetIntegerv(GL_VIEWPORT, viewport);
        image.width = viewport[0] + viewport[2];
        image.height = viewport[1] + viewport[3];
        image.layers = image.layer + 1;
    }
    return image;
}

static bool is_layered(const struct blame_context *context, GLenum attachment)
{
    const struct gl_api *gl = context->gl;
    return context->layered_targets &&
           gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) ==
               GL_TEXTURE &&
           gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_LAYERED);
}

static void add_attachment(const struct blame_context *context, GLenum attachment, GLenum aspect,
                           int draw_buffer, struct blame_slots *slots)
{
    const struct gl_api *gl = context->gl;
    GLint kind = attachment == GL_NONE
                     ? GL_NONE
                     : gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    if (kind == GL_NONE)
        return;
    GLuint name =
        (GLuint)gl_attachment_integer(gl, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
    struct blame_image image = kind == GL_TEXTURE ? attached_texture(context, attachment, name)
                                                  : blame_renderbuffer_image(context, name);
    blame_slots_add(slots, name_slot(image, aspect, draw_buffer),
                    is_layered(context, attachment) ? image.layers : 1);
}

void blame_slots_add_framebuffer(const struct blame_context *context, GLuint framebuffer,
                                 bool reading, struct blame_slots *slots)
{
    const struct gl_api *gl = context->gl;
    if (framebuffer && !context->IsFramebuffer(framebuffer))
        return;
    struct blame_framebuffers saved = blame_framebuffer_bind(context, framebuffer);
    if (framebuffer) {
        for (int i = 0; i < (reading ? 1 : context->draw_buffers); i++) {
            GLenum query = reading ? GL_READ_BUFFER : GL_DRAW_BUFFER0 + (GLenum)i;
            GLenum attachment = gl->blit ? (GLenum)gl_integer(gl, query) : GL_COLOR_ATTACHMENT0;
            add_attachment(context, attachment, GL_COLOR, i, slots);
        }
        add_attachment(context, GL_DEPTH_ATTACHMENT, GL_DEPTH, 0, slots);
        add_attachment(context, GL_STENCIL_ATTACHMENT, GL_STENCIL, 0, slots);
    } else {
        add_window(context, reading, slots);
    }
    blame_framebuffer_restore(context, saved);
}

bool blame_framebuffer_spans(const struct blame_context *context, GLuint framebuffer,
                             const struct blame_image *image)
{
    if (!framebuffer)
        return true;
    struct blame_framebuffers saved = blame_framebuffer_bind(context, framebuffer);
    GLint colours = gl_integer(context->gl, GL_MAX_COLOR_ATTACHMENTS);
    bool spans = true;
    for (GLint i = -2; spans && i < colours; i++) {
        GLenum attachment = i == -2   ? GL_DEPTH_ATTACHMENT
                            : i == -1 ? GL_STENCIL_ATTACHMENT
                                      : GL_COLOR_ATTACHMENT0 + (GLenum)i;
        struct blame_slots slots;
        slots.count = 0;
        slots.has_gaps = false;
        add_attachment(context, attachment, GL_COLOR, 0, &slots);
        const struct blame_image *other = &slots.items[0].image;
        spans =
            !slots.has_gaps &&
            (!slots.count || (other->width >= image->width && other->height >= image->height &&
                              (!is_layered(context, attachment) || slots.count > image->layer)));
    }
    blame_framebuffer_restore(context, saved);
    return spans;
}
