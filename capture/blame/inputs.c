// What a draw or a dispatch takes in: programs, uniforms, textures and buffers.
#include "capture/blame/arguments.h"
#include "capture/blame/shaders.h"
#include "capture/blame/write.h"

enum {
    MAX_MEMBERS_SHOWN = 256
};

struct listing {
    struct blame_text *text;
    const struct blame_context *context;
    int members;    // how many of a block to list
    bool checksums; // of what the textures and buffers hold, which is slow
};

static void put_uniform(const struct blame_context *context, const struct blame_uniform *uniform,
                        void *text)
{
    struct blame_numbers numbers = blame_uniform_get(context, uniform);
    blame_put_uniform_value(text, uniform->name, &numbers);
}

static void put_buffer(const struct listing *listing, const char *key, GLint name)
{
    if (!name)
        return;
    blame_open(listing->text, key, '{');
    blame_put_object(listing->text, listing->context, GL_BUFFER, (GLuint)name);
    GLint size = 0;
    void *data = listing->checksums && listing->context->uniform_blocks
                     ? blame_buffer_read(listing->context, (GLuint)name, 0, &size)
                     : NULL;
    if (data)
        blame_put_hash(listing->text, "contents", blame_hash(0, data, (size_t)size));
    free(data);
    blame_close(listing->text, '}');
}

static void put_uniform_block(const struct listing *listing, GLuint program, int index)
{
    struct blame_text *text = listing->text;
    struct blame_block block = blame_block_read(listing->context, program, index);
    blame_open(text, block.name, '{');
    blame_put_object(text, listing->context, GL_BUFFER, (GLuint)block.buffer);
    if (block.data)
        blame_put_hash(text, "checksum", blame_hash(0, block.data, (size_t)block.size));
    if (block.data && listing->members) {
        blame_open(text, "members", '{');
        bool whole =
            blame_block_visit(listing->context, &block, listing->members, put_uniform, text);
        blame_close(text, '}');
        if (!whole)
            blame_put_flag(text, "shortened", true);
    }
    free(block.data);
    blame_close(text, '}');
}

static void put_program(const struct listing *listing, const struct blame_pipeline *pipeline)
{
    const struct blame_context *context = listing->context;
    struct blame_text *text = listing->text;
    blame_open(text, "program", '{');
    if (gl_integer(context->gl, GL_CURRENT_PROGRAM))
        blame_put_object(text, context, GL_PROGRAM, pipeline->programs[0]);
    else
        blame_put_object(text, context, GL_PROGRAM_PIPELINE,
                         (GLuint)gl_integer(context->gl, GL_PROGRAM_PIPELINE_BINDING));
    blame_open(text, "shaders", '[');
    for (int i = 0; i < pipeline->program_count; i++) {
        const struct blame_shader *shader = NULL;
        while ((shader = blame_shaders_next(context, pipeline->programs[i], shader))) {
            blame_open(text, NULL, '{');
            blame_put_text(text, "stage", shader->stage);
            blame_put_hash(text, "source", shader->hash);
            if (listing->checksums)
                blame_put_text(text, "text", shader->source);
            blame_close(text, '}');
        }
    }
    blame_close(text, ']');
    blame_close(text, '}');
    blame_open(text, "uniforms", '{');
    for (int i = 0; i < pipeline->program_count; i++)
        blame_uniforms_visit(context, pipeline->programs[i], NULL, put_uniform, text);
    blame_close(text, '}');
    blame_open(text, "uniform_blocks", '{');
    for (int i = 0; i < pipeline->program_count; i++)
        for (int block = 0; block < blame_block_count(context, pipeline->programs[i]); block++)
            put_uniform_block(listing, pipeline->programs[i], block);
    blame_close(text, '}');
}

// What was rendered in this frame is compared at the texel that is read, and not as a whole.
static void put_texture_contents(const struct listing *listing, struct blame_image image)
{
    for (const struct blame_tracked *other = blame_tracked_first(); other; other = other->next)
        if (other->rendered && blame_image_equal(&other->image, &image))
            return;
    uint64_t hash = 0;
    for (; image.layer < image.layers; image.layer++) {
        struct capture_image layout;
        void *pixels = blame_read_image(listing->context, &image, &layout);
        if (!pixels)
            return;
        hash = blame_hash(hash, pixels, (size_t)layout.stride * layout.height);
        free(pixels);
    }
    blame_put_hash(listing->text, "contents", hash);
}

static void put_texture(const struct listing *listing, const struct blame_binding *binding)
{
    static const struct {
        const char *key;
        GLenum name;
    } parameters[] = {{"min_filter", GL_TEXTURE_MIN_FILTER},
                      {"mag_filter", GL_TEXTURE_MAG_FILTER},
                      {"wrap_s", GL_TEXTURE_WRAP_S},
                      {"wrap_t", GL_TEXTURE_WRAP_T}};
    struct blame_text *text = listing->text;
    struct blame_image image = blame_binding_image(listing->context, binding);
    blame_open(text, NULL, '{');
    blame_put_number(text, "unit", binding->unit);
    if (*binding->uniform)
        blame_put_text(text, "uniform", binding->uniform);
    blame_put_enum(text, binding->target ? "target" : "access",
                   binding->target ? binding->target : binding->access);
    blame_put_image(text, listing->context, &image);
    bool filtered = binding->target && binding->target != GL_TEXTURE_BUFFER && !image.samples;
    for (size_t i = 0; filtered && i < HOOK_COUNT(parameters); i++)
        blame_put_enum(
            text, parameters[i].key,
            (GLenum)blame_binding_parameter(listing->context, binding, parameters[i].name));
    if (listing->checksums)
        put_texture_contents(listing, image);
    blame_close(text, '}');
}

static GLint attribute_integer(const struct blame_context *context, GLuint location, GLenum name)
{
    GLint value = 0;
    context->GetVertexAttribiv(location, name, &value);
    return value;
}

static void put_attribute(const struct listing *listing, const char *name, GLuint location)
{
    const struct blame_context *context = listing->context;
    struct blame_text *text = listing->text;
    bool array = attribute_integer(context, location, GL_VERTEX_ATTRIB_ARRAY_ENABLED);
    blame_open(text, name, '{');
    blame_put_flag(text, "array", array);
    if (array) {
        GLint buffer = attribute_integer(context, location, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
        void *offset = NULL;
        context->GetVertexAttribPointerv(location, GL_VERTEX_ATTRIB_ARRAY_POINTER, &offset);
        blame_put_number(text, "size",
                         attribute_integer(context, location, GL_VERTEX_ATTRIB_ARRAY_SIZE));
        blame_put_enum(text, "type",
                       (GLenum)attribute_integer(context, location, GL_VERTEX_ATTRIB_ARRAY_TYPE));
        blame_put_flag(text, "normalized",
                       attribute_integer(context, location, GL_VERTEX_ATTRIB_ARRAY_NORMALIZED));
        blame_put_number(text, "stride",
                         attribute_integer(context, location, GL_VERTEX_ATTRIB_ARRAY_STRIDE));
        if (buffer)
            blame_put_number(text, "offset", (double)(uintptr_t)offset);
        put_buffer(listing, "buffer", buffer);
    } else if (location > 0 || !context->gl->fixed_function) {
        GLfloat value[4] = {0};
        context->GetVertexAttribfv(location, GL_CURRENT_VERTEX_ATTRIB, value);
        blame_put_floats(text, "value", value, 4);
    }
    blame_close(text, '}');
}

static void put_vertices(const struct listing *listing, const struct blame_write *write)
{
    const struct blame_context *context = listing->context;
    GLuint program = write->pipeline.programs[0]; // the vertex stage comes first
    GLint count = 0;
    context->GetProgramiv(program, GL_ACTIVE_ATTRIBUTES, &count);
    blame_open(listing->text, "attributes", '{');
    for (GLint i = 0; i < count; i++) {
        char name[BLAME_NAME_SIZE];
        GLint location = blame_attribute_find(context, program, i, name);
        if (location >= 0)
            put_attribute(listing, name, (GLuint)location);
    }
    blame_close(listing->text, '}');
    if (strstr(write->call.name, "Elements"))
        put_buffer(listing, "element_buffer",
                   gl_integer(context->gl, GL_ELEMENT_ARRAY_BUFFER_BINDING));
    GLint array = context->gl->version >= 30 ? gl_integer(context->gl, GL_VERTEX_ARRAY_BINDING) : 0;
    if (array) {
        blame_open(listing->text, "vertex_array", '{');
        blame_put_object(listing->text, context, GL_VERTEX_ARRAY, (GLuint)array);
        blame_close(listing->text, '}');
    }
}

void blame_put_inputs(struct blame_text *text, const struct blame_context *context,
                      const struct blame_write *write, bool detailed)
{
    bool compared = blame_plan.comparing && write->index == blame_plan.detail;
    int members = compared ? INT32_MAX : detailed ? MAX_MEMBERS_SHOWN : 0;
    const struct listing listing = {text, context, members, detailed && blame_plan.comparing};
    const struct blame_pipeline *pipeline = &write->pipeline;
    if (pipeline->program_count)
        put_program(&listing, pipeline);
    blame_open(text, "textures", '[');
    for (int i = 0; i < pipeline->binding_count; i++)
        put_texture(&listing, &pipeline->bindings[i]);
    blame_close(text, ']');
    if (pipeline->program_count && write->call.kind != CALL_COMPUTE)
        put_vertices(&listing, write);
}
