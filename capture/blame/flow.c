// Where a call's pixels go and, for blits and copies, where they come from.
#include "capture/blame/arguments.h"
#include "capture/blame/write.h"

static bool reads_framebuffer(enum gl_call_id id)
{
    const char *name = gl_call_name(id);
    return strncmp(name, "glBlit", 6) == 0 || strncmp(name, "glCopyTex", 9) == 0 ||
           id == CALL_glCopyPixels;
}

bool blame_call_writes(enum gl_call_id id, enum gl_call_kind kind)
{
    if (kind == CALL_TEXTURE)
        return blame_call_has_argument(id, "level");
    return kind == CALL_DRAW || kind == CALL_CLEAR || kind == CALL_BLIT || kind == CALL_COMPUTE;
}

static void add_texture(const struct blame_context *context, const struct gl_call *call,
                        bool source, struct blame_slots *slots)
{
    GLenum target = (GLenum)blame_argument(call, source ? "src_target" : "target", 0);
    GLint name, level = blame_argument(call, source ? "src_level" : "level", 0);
    if (!blame_argument_find(call, source ? "src_texture" : "texture", &name))
        name = (GLint)blame_bound_texture(context, target);
    struct blame_slot slot = {.name = "texture"};
    slot.image = target == GL_RENDERBUFFER
                     ? blame_renderbuffer_image(context, (GLuint)name)
                     : blame_texture_image(context, (GLuint)name, target, level);
    slot.image.layer = blame_argument(call, source ? "src_z" : "z", slot.image.layer);
    int layers = call->id == CALL_glClearTexImage ? slot.image.layers : 1;
    blame_slots_add(slots, slot, blame_argument(call, "layers", layers));
}

static void add_stored_images(const struct blame_context *context, struct blame_write *write)
{
    for (int i = 0; i < write->pipeline.binding_count; i++) {
        const struct blame_binding *binding = &write->pipeline.bindings[i];
        if (!binding->access || binding->access == GL_READ_ONLY)
            continue;
        struct blame_slot slot = {blame_binding_image(context, binding), .draw_buffer = -1};
        snprintf(slot.name, sizeof slot.name, "image%u", binding->unit % 1000);
        blame_slots_add(&write->targets, slot, binding->layer < 0 ? slot.image.layers : 1);
    }
}

void blame_flow_find(const struct blame_context *context, struct blame_write *write)
{
    const struct gl_api *gl = context->gl;
    const struct gl_call *call = &write->call;
    GLint drawn = gl->framebuffers ? gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING) : 0;
    GLint read = gl->blit ? gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING) : drawn;
    write->targets.count = write->sources.count = 0;
    write->framebuffer = (GLuint)blame_argument(call, "framebuffer", drawn);
    if (blame_write_has_framebuffer(write))
        blame_slots_add_framebuffer(context, write->framebuffer, false, &write->targets);
    if (call->kind == CALL_TEXTURE)
        add_texture(context, call, false, &write->targets);
    if (blame_write_shades(write)) {
        blame_pipeline_find(context, call->kind == CALL_COMPUTE, &write->pipeline);
        add_stored_images(context, write);
    }
    if (reads_framebuffer(call->id))
        blame_slots_add_framebuffer(context, (GLuint)blame_argument(call, "read_framebuffer", read),
                                    true, &write->sources);
    if (call->id == CALL_glCopyImageSubData)
        add_texture(context, call, true, &write->sources);
}

bool blame_call_touches(const struct gl_call *call, const struct blame_slot *slot)
{
    GLenum aspect = slot->image.aspect;
    GLint value;
    // Of a layered attachment, a blit uses only the first layer.
    if (call->kind == CALL_BLIT && slot->follows_first_layer)
        return false;
    if (blame_argument_find(call, "mask", &value))
        return value & (aspect == GL_COLOR   ? GL_COLOR_BUFFER_BIT
                        : aspect == GL_DEPTH ? GL_DEPTH_BUFFER_BIT
                                             : GL_STENCIL_BUFFER_BIT);
    if (call->id == CALL_glCopyPixels)
        return (GLenum)blame_argument(call, "type", 0) == aspect;
    if (!blame_argument_find(call, "buffer", &value))
        return call->kind == CALL_TEXTURE;
    if (aspect != GL_COLOR)
        return (GLenum)value == aspect || value == GL_DEPTH_STENCIL;
    return value == GL_COLOR && blame_argument(call, "draw_buffer", 0) == slot->draw_buffer;
}

// One axis of a copy: the two ends in the target, and those in the source. Either pair may be
// reversed.
struct span {
    double to[2], from[2];
};

static struct span find_span(const struct blame_context *context, const struct gl_call *call,
                             int axis, int size)
{
    static const char *const names[2][7] = {
        {"dst_x0", "dst_x1", "src_x0", "src_x1", "x", "src_x", "width"},
        {"dst_y0", "dst_y1", "src_y0", "src_y1", "y", "src_y", "height"},
    };
    double value[7];
    for (int i = 0; i < 7; i++)
        value[i] = blame_argument(call, names[axis][i], i == 6 ? size : 0);
    if (blame_call_has_argument(call->id, "dst_x0"))
        return (struct span){{value[0], value[1]}, {value[2], value[3]}};
    GLfloat start[4] = {0}, zoom = 1;
    if (call->id == CALL_glCopyPixels) {
        context->gl->GetFloatv(GL_CURRENT_RASTER_POSITION, start);
        context->gl->GetFloatv(axis ? GL_ZOOM_Y : GL_ZOOM_X, &zoom);
    }
    double to = value[4] + start[axis];
    return (struct span){{to, to + zoom * value[6]}, {value[5], value[5] + value[6]}};
}

// False outside the call's rectangle.
static bool trace_back(const struct blame_context *context, const struct gl_call *call,
                       const struct blame_sample *sample, struct blame_point *from)
{
    const struct blame_image *image = &sample->slot->image;
    for (int axis = 0; axis < 2; axis++) {
        struct span span = find_span(context, call, axis, axis ? image->height : image->width);
        double centre = (axis ? sample->at.y : sample->at.x) + 0.5;
        if ((centre < span.to[0]) == (centre < span.to[1]))
            return false;
        double source = span.from[0] + (centre - span.to[0]) * (span.from[1] - span.from[0]) /
                                           (span.to[1] - span.to[0]);
        *(axis ? &from->y : &from->x) = source < 0 || source > INT32_MAX ? -1 : (int)source;
    }
    return true;
}

bool blame_flow_covers(const struct blame_context *context, const struct blame_write *write,
                       const struct blame_sample *sample)
{
    struct blame_point from;
    return blame_call_touches(&write->call, sample->slot) &&
           (write->call.kind == CALL_TEXTURE ||
            blame_scissor_passes(context, sample->at.x, sample->at.y)) &&
           trace_back(context, &write->call, sample, &from);
}

void blame_put_copied(struct blame_text *text, const struct blame_context *context,
                      const struct blame_write *write, const struct blame_sample *sample)
{
    const struct blame_image *target = &sample->slot->image;
    struct blame_point from;
    int skipped = write->call.id == CALL_glCopyImageSubData
                      ? target->layer - blame_argument(&write->call, "z", 0)
                      : 0;
    if (!trace_back(context, &write->call, sample, &from) || from.x < 0 || from.y < 0)
        return;
    for (int i = 0; i < write->sources.count; i++) {
        const struct blame_image *source = &write->sources.items[i].image;
        if (source->aspect != target->aspect || skipped-- > 0)
            continue;
        if (from.x < source->width && from.y < source->height) {
            const struct blame_tracked *tracked = blame_track(context, source);
            blame_source_check(context, tracked, from, write->index);
            blame_open(text, NULL, '{');
            blame_put_place(text, tracked, from);
            blame_put_text(text, "position", "exact");
            blame_put_text(text, "slot", sample->slot->name);
            blame_close(text, '}');
        }
        return;
    }
}
