#include "capture/blame/inquiry.h"

#include <math.h>

struct blame_copied_block {
    struct blame_block block;
    GLuint stand_in;
    GLint bound_size;
};

void blame_inquiry_add(struct blame_inquiry *inquiry, const struct blame_doubt *doubt)
{
    inquiry->items = blame_resize(inquiry->items, inquiry->count + 1, sizeof *doubt);
    inquiry->items[inquiry->count++] = *doubt;
}

static void add_uniform(const struct blame_context *context, const struct blame_uniform *uniform,
                        void *user)
{
    struct blame_inquiry *inquiry = user;
    struct blame_numbers own = blame_uniform_get(context, uniform), sound = own;
    if (inquiry->doubts(uniform, &sound))
        blame_inquiry_add(inquiry,
                          &(struct blame_doubt){.uniform = *uniform, .own = own, .sound = sound});
}

static void add_uniforms(struct blame_inquiry *inquiry, GLuint program)
{
    const struct blame_context *context = inquiry->context;
    blame_uniforms_visit(context, program, NULL, add_uniform, inquiry);
    int count = blame_block_count(context, program);
    inquiry->blocks = blame_resize(NULL, (size_t)count, sizeof *inquiry->blocks);
    for (int i = 0; i < count; i++) {
        struct blame_copied_block *copy = &inquiry->blocks[inquiry->block_count];
        size_t known = inquiry->count;
        *copy = (struct blame_copied_block){.block = blame_block_read(context, program, i)};
        if (copy->block.data && inquiry->doubts_block(&copy->block))
            blame_block_visit(context, &copy->block, INT32_MAX, add_uniform, inquiry);
        if (inquiry->count > known)
            inquiry->block_count++;
        else
            free(copy->block.data);
    }
}

bool blame_has_stand_in(const struct blame_binding *binding)
{
    return binding->target && binding->target != GL_TEXTURE_BUFFER &&
           binding->target != GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
}

// Its texels are never set, because a swizzle decides what it gives. A flat one is large enough
// for texelFetch.
static void create_stand_in(const struct blame_inquiry *inquiry, struct blame_doubt *doubt)
{
    const struct blame_context *context = inquiry->context;
    const struct blame_image *target = &inquiry->write->targets.items[0].image;
    struct blame_image image = blame_binding_image(context, doubt->binding);
    GLenum kind = doubt->binding->target, gives = doubt->binding->gives;
    GLenum format = gives == GL_DEPTH          ? GL_DEPTH_COMPONENT16
                    : gives == GL_INT          ? GL_R8I
                    : gives == GL_UNSIGNED_INT ? GL_R8UI
                                               : GL_R8;
    GLsizei width = image.width > target->width ? image.width : target->width;
    GLsizei height = image.height > target->height ? image.height : target->height;
    context->GenTextures(1, &doubt->stand_in);
    context->gl->BindTexture(kind, doubt->stand_in);
    if (kind == GL_TEXTURE_2D || kind == GL_TEXTURE_RECTANGLE)
        context->TexStorage2D(kind, 1, format, width, height);
    else if (kind == GL_TEXTURE_2D_MULTISAMPLE)
        context->TexStorage2DMultisample(kind, 1, format, width, height, GL_TRUE);
    else if (kind == GL_TEXTURE_CUBE_MAP || kind == GL_TEXTURE_1D_ARRAY)
        context->TexStorage2D(kind, 1, format, 1, 1);
    else if (kind == GL_TEXTURE_1D)
        context->TexStorage1D(kind, 1, format, 1);
    else
        context->TexStorage3D(kind, 1, format, 1, 1, 6);
    if (kind == GL_TEXTURE_2D_MULTISAMPLE)
        return;
    context->TexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    context->TexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    if (gives == GL_DEPTH)
        context->TexParameteri(kind, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

enum setting {
    AS_IT_WAS,
    UNBOUND, // for a texture
    SOUND,   // a white texture, or the sound value
    SPOILED  // a texture of zeros, or the program's value
};

static void set_texture(const struct blame_inquiry *inquiry, struct blame_doubt *doubt,
                        enum setting setting)
{
    const struct blame_context *context = inquiry->context;
    const struct blame_binding *binding = doubt->binding;
    if (!blame_has_stand_in(binding))
        return;
    GLenum active = blame_unit_activate(context, binding->unit);
    if (setting >= SOUND && !doubt->stand_in)
        create_stand_in(inquiry, doubt);
    context->BindSampler(binding->unit, setting >= SOUND ? 0 : doubt->sampler);
    context->gl->BindTexture(binding->target, setting >= SOUND     ? doubt->stand_in
                                              : setting == UNBOUND ? 0
                                                                   : binding->texture);
    if (setting >= SOUND && binding->gives == GL_DEPTH)
        context->TexParameteri(binding->target, GL_TEXTURE_COMPARE_FUNC,
                               setting == SOUND ? GL_ALWAYS : GL_NEVER);
    else if (setting >= SOUND)
        for (GLenum channel = GL_TEXTURE_SWIZZLE_R; channel <= GL_TEXTURE_SWIZZLE_A; channel++)
            context->TexParameteri(binding->target, channel, setting == SOUND ? GL_ONE : GL_ZERO);
    context->ActiveTexture(active);
}

static void set(const struct blame_inquiry *inquiry, struct blame_doubt *doubt,
                enum setting setting)
{
    if (doubt->binding)
        set_texture(inquiry, doubt, setting);
    else
        blame_uniform_set(inquiry->context, &doubt->uniform,
                          setting == SOUND ? doubt->sound : doubt->own);
}

static void set_all(const struct blame_inquiry *inquiry, enum setting setting)
{
    for (size_t i = 0; i < inquiry->count; i++)
        set(inquiry, &inquiry->items[i], setting);
}

// Blocks are read from buffers of blame's own for the length of the draw.
static struct blame_outcome run(const struct blame_inquiry *inquiry)
{
    const struct blame_context *context = inquiry->context;
    const struct gl_api *gl = context->gl;
    GLint general = inquiry->block_count ? gl_integer(gl, GL_UNIFORM_BUFFER_BINDING) : 0;
    for (size_t i = 0; i < inquiry->block_count; i++) {
        struct blame_copied_block *copy = &inquiry->blocks[i];
        context->GetIntegeri_v(GL_UNIFORM_BUFFER_SIZE, (GLuint)copy->block.binding,
                               &copy->bound_size);
        gl->GenBuffers(1, &copy->stand_in);
        context->BindBufferBase(GL_UNIFORM_BUFFER, (GLuint)copy->block.binding, copy->stand_in);
        gl->BufferData(GL_UNIFORM_BUFFER, copy->block.size, copy->block.data, GL_STREAM_DRAW);
    }
    struct blame_outcome outcome = blame_replay_run(&inquiry->replay);
    for (size_t i = inquiry->block_count; i-- > 0;) {
        const struct blame_copied_block *copy = &inquiry->blocks[i];
        GLuint binding = (GLuint)copy->block.binding, buffer = (GLuint)copy->block.buffer;
        if (copy->bound_size)
            context->BindBufferRange(GL_UNIFORM_BUFFER, binding, buffer, copy->block.start,
                                     copy->bound_size);
        else
            context->BindBufferBase(GL_UNIFORM_BUFFER, binding, buffer);
        gl->DeleteBuffers(1, &copy->stand_in);
        gl->BindBuffer(GL_UNIFORM_BUFFER, (GLuint)general);
    }
    return outcome;
}

static bool differ(struct blame_outcome first, struct blame_outcome second)
{
    for (size_t i = 0; i < HOOK_COUNT(first.values); i++)
        if (!blame_value_equal(&first.values[i], &second.values[i]))
            return true;
    return false;
}

static bool is_finite(struct blame_outcome outcome)
{
    for (size_t i = 0; i < HOOK_COUNT(outcome.values); i++)
        for (int channel = 0; channel < 4; channel++)
            if (!isfinite(outcome.values[i].channels[channel]))
                return false;
    return true;
}

// Drivers forgive some textures that the specification calls incomplete.
static bool acts_as_unbound(const struct blame_inquiry *inquiry, struct blame_doubt *doubt)
{
    set(inquiry, doubt, AS_IT_WAS);
    struct blame_outcome own = run(inquiry);
    set(inquiry, doubt, UNBOUND);
    return !differ(own, run(inquiry));
}

static void try_one(const struct blame_inquiry *inquiry, struct blame_doubt *doubt,
                    struct blame_outcome sound)
{
    set(inquiry, doubt, SPOILED);
    struct blame_outcome spoiled = run(inquiry);
    doubt->leaves_finite = is_finite(spoiled);
    doubt->matters = differ(sound, spoiled) &&
                     (doubt->fault.kind != BLAME_INCOMPLETE || acts_as_unbound(inquiry, doubt));
    set(inquiry, doubt, SOUND);
}

static void try_all(struct blame_inquiry *inquiry)
{
    const struct blame_context *context = inquiry->context;
    for (size_t i = 0; i < inquiry->count && inquiry->items[i].binding; i++) {
        GLenum active = blame_unit_activate(context, inquiry->items[i].binding->unit);
        inquiry->items[i].sampler = (GLuint)gl_integer(context->gl, GL_SAMPLER_BINDING);
        context->ActiveTexture(active);
    }
    struct blame_outcome own = run(inquiry);
    set_all(inquiry, SPOILED);
    struct blame_outcome spoiled = run(inquiry);
    set_all(inquiry, SOUND);
    struct blame_outcome sound = run(inquiry);
    inquiry->any_matters = differ(sound, spoiled) || differ(sound, own);
    for (size_t i = 0; i < inquiry->count && inquiry->any_matters; i++)
        try_one(inquiry, &inquiry->items[i], sound);
    set_all(inquiry, AS_IT_WAS);
    for (size_t i = 0; i < inquiry->count; i++)
        context->DeleteTextures(1, &inquiry->items[i].stand_in);
}

bool blame_inquiry_run(struct blame_inquiry *inquiry, const struct blame_sample *samples,
                       size_t count)
{
    const struct blame_context *context = inquiry->context;
    // Uniforms are set through the program in use, which separate stages do not have.
    GLint program = context->samplers ? gl_integer(context->gl, GL_CURRENT_PROGRAM) : 0;
    if (!program || !blame_replay_is_possible(context, inquiry->write))
        return false;
    if (inquiry->doubts)
        add_uniforms(inquiry, (GLuint)program);
    if (!inquiry->count)
        return true;
    bool open = blame_replay_open(&inquiry->replay, context, inquiry->write, samples, count,
                                  inquiry->with_tests);
    if (open)
        try_all(inquiry);
    blame_replay_close(&inquiry->replay);
    return open;
}

void blame_inquiry_free(struct blame_inquiry *inquiry)
{
    for (size_t i = 0; i < inquiry->block_count; i++)
        free(inquiry->blocks[i].block.data);
    free(inquiry->blocks);
    free(inquiry->items);
}
