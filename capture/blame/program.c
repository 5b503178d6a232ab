#include "capture/blame/program.h"

#include "capture/blame/shaders.h"

#include <ctype.h>

// Fills in the target and what the sampler gives, unless the type is not a sampler's.
static struct blame_binding describe_sampler(GLenum type)
{
    static const GLenum gives[] = {GL_FLOAT, GL_INT, GL_UNSIGNED_INT, GL_DEPTH};
    static const struct {
        GLenum target, types[4];
    } samplers[] = {
#define PLAIN(kind) GL_SAMPLER_##kind, GL_INT_SAMPLER_##kind, GL_UNSIGNED_INT_SAMPLER_##kind
#define ALL(kind) PLAIN(kind), GL_SAMPLER_##kind##_SHADOW
        {GL_TEXTURE_2D, {ALL(2D)}},
        {GL_TEXTURE_1D, {ALL(1D)}},
        {GL_TEXTURE_3D, {PLAIN(3D)}},
        {GL_TEXTURE_CUBE_MAP, {ALL(CUBE)}},
        {GL_TEXTURE_RECTANGLE, {ALL(2D_RECT)}},
        {GL_TEXTURE_1D_ARRAY, {ALL(1D_ARRAY)}},
        {GL_TEXTURE_2D_ARRAY, {ALL(2D_ARRAY)}},
        {GL_TEXTURE_CUBE_MAP_ARRAY, {ALL(CUBE_MAP_ARRAY)}},
        {GL_TEXTURE_2D_MULTISAMPLE, {PLAIN(2D_MULTISAMPLE)}},
        {GL_TEXTURE_2D_MULTISAMPLE_ARRAY, {PLAIN(2D_MULTISAMPLE_ARRAY)}},
        {GL_TEXTURE_BUFFER, {PLAIN(BUFFER)}},
#undef PLAIN
#undef ALL
    };
    for (size_t i = 0; i < HOOK_COUNT(samplers); i++)
        for (size_t j = 0; j < HOOK_COUNT(samplers[i].types); j++)
            if (samplers[i].types[j] == type)
                return (struct blame_binding){.target = samplers[i].target, .gives = gives[j]};
    return (struct blame_binding){0};
}

static bool is_image(GLenum type)
{
    return type >= GL_IMAGE_1D && type <= GL_UNSIGNED_INT_IMAGE_2D_MULTISAMPLE_ARRAY;
}

static bool is_texture(GLenum type)
{
    return is_image(type) || describe_sampler(type).target;
}

GLenum blame_unit_activate(const struct blame_context *context, GLuint unit)
{
    GLenum active = (GLenum)gl_integer(context->gl, GL_ACTIVE_TEXTURE);
    context->ActiveTexture(GL_TEXTURE0 + unit);
    return active;
}

static GLint image_unit_integer(const struct blame_context *context, GLenum name, GLuint unit)
{
    GLint value = 0;
    context->GetIntegeri_v(name, unit, &value);
    return value;
}

static void add_binding(const struct blame_context *context, const struct blame_uniform *uniform,
                        struct blame_pipeline *pipeline)
{
    GLint number = 0;
    context->GetUniformiv(uniform->program, uniform->location, &number);
    GLuint unit = (GLuint)number;
    struct blame_binding binding = describe_sampler(uniform->type);
    binding.unit = unit;
    memcpy(binding.uniform, uniform->name, sizeof binding.uniform);
    if (binding.target) {
        GLenum active = blame_unit_activate(context, unit);
        binding.texture = blame_bound_texture(context, binding.target);
        context->ActiveTexture(active);
    } else {
        binding.texture = (GLuint)image_unit_integer(context, GL_IMAGE_BINDING_NAME, unit);
        binding.access = (GLenum)image_unit_integer(context, GL_IMAGE_BINDING_ACCESS, unit);
        binding.level = image_unit_integer(context, GL_IMAGE_BINDING_LEVEL, unit);
        binding.layer = image_unit_integer(context, GL_IMAGE_BINDING_LAYERED, unit)
                            ? -1
                            : image_unit_integer(context, GL_IMAGE_BINDING_LAYER, unit);
        pipeline->writes_memory |= binding.access != GL_READ_ONLY;
    }
    if (pipeline->binding_count < BLAME_MAX_BINDINGS)
        pipeline->bindings[pipeline->binding_count++] = binding;
}

static bool is_part_of_name(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

// The first place where it stands alone, or NULL.
static const char *find_word(const char *source, const char *from, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = from; (at = strstr(at, word)); at += length)
        if (!is_part_of_name(*word) ||
            !((at > source && is_part_of_name(at[-1])) || is_part_of_name(at[length])))
            return at;
    return NULL;
}

// Whether the program's source declares storage blocks, and each on a line that says readonly.
static bool only_reads_buffers(const struct blame_context *context, GLuint program)
{
    bool declares = false;
    const struct blame_shader *shader = NULL;
    while ((shader = blame_shaders_next(context, program, shader))) {
        const char *source = shader->source;
        for (const char *at = source; (at = find_word(source, at, "buffer")); at++) {
            const char *start = at;
            while (start > source && !strchr(";}\n", start[-1]))
                start--;
            const char *qualifier = find_word(source, start, "readonly");
            if (!qualifier || qualifier > at)
                return false;
            declares = true;
        }
    }
    return declares;
}

// A bindless image is on no unit, so only the source shows it.
static bool may_store_without_binding(const struct blame_context *context, GLuint program)
{
    const struct blame_shader *shader = NULL;
    while ((shader = blame_shaders_next(context, program, shader)))
        if (strstr(shader->source, "_bindless_texture") &&
            (strstr(shader->source, "imageStore") || strstr(shader->source, "imageAtomic")))
            return true;
    return false;
}

static void keep_uniform(const struct blame_context *context, const struct blame_uniform *uniform,
                         void *user)
{
    (void)context;
    struct blame_linked *linked = user;
    linked->textures = blame_resize(linked->textures, linked->texture_count + 1, sizeof *uniform);
    linked->textures[linked->texture_count++] = *uniform;
}

// Drivers are slow to answer these questions about a program with thousands of uniforms.
static const struct blame_linked *describe_program(const struct blame_context *context,
                                                   GLuint program)
{
    struct blame_linked *linked = &context->linked[program % BLAME_KEPT_PROGRAMS];
    uint64_t links = blame_links[program % BLAME_KEPT_PROGRAMS];
    if (linked->program == program && linked->links == links)
        return linked;
    *linked = (struct blame_linked){program, links, linked->textures,
                                    .writes_memory = may_store_without_binding(context, program)};
    blame_uniforms_visit(context, program, is_texture, keep_uniform, linked);
    static const GLenum stores[] = {GL_SHADER_STORAGE_BLOCK, GL_ATOMIC_COUNTER_BUFFER};
    for (size_t i = 0; context->storage_buffers && i < HOOK_COUNT(stores); i++) {
        GLint count = 0;
        context->GetProgramInterfaceiv(program, stores[i], GL_ACTIVE_RESOURCES, &count);
        linked->writes_memory |= count > 0 && !(stores[i] == GL_SHADER_STORAGE_BLOCK &&
                                                only_reads_buffers(context, program));
    }
    // After a link has failed, the earlier shaders stay in use, but GL no longer describes them.
    GLint is_linked = 0, longest = 0;
    context->GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    context->GetProgramiv(program, GL_ACTIVE_UNIFORM_MAX_LENGTH, &longest);
    linked->has_gaps = !is_linked || longest > BLAME_NAME_SIZE - BLAME_INDEX_SIZE;
    return linked;
}

static void add_program(const struct blame_context *context, GLint program,
                        struct blame_pipeline *pipeline)
{
    for (int i = 0; i < pipeline->program_count; i++)
        if (pipeline->programs[i] == (GLuint)program)
            return;
    if (!program)
        return;
    pipeline->programs[pipeline->program_count++] = (GLuint)program;
    const struct blame_linked *linked = describe_program(context, (GLuint)program);
    for (size_t i = 0; i < linked->texture_count; i++)
        add_binding(context, &linked->textures[i], pipeline);
    pipeline->writes_memory |= linked->writes_memory;
    pipeline->has_gaps |= linked->has_gaps;
}

static void add_stages(const struct blame_context *context, bool compute,
                       struct blame_pipeline *pipeline)
{
    const struct gl_api *gl = context->gl;
    const GLenum stages[BLAME_MAX_STAGES] = {GL_VERTEX_SHADER, GL_FRAGMENT_SHADER,
                                             GL_GEOMETRY_SHADER, GL_TESS_CONTROL_SHADER,
                                             GL_TESS_EVALUATION_SHADER};
    int count = compute ? 1 : gl->version < 32 ? 2 : gl->es || gl->version >= 40 ? 5 : 3;
    GLuint object = (GLuint)gl_integer(gl, GL_PROGRAM_PIPELINE_BINDING);
    for (int i = 0; object && i < count; i++) {
        GLint program = 0;
        context->GetProgramPipelineiv(object, compute ? GL_COMPUTE_SHADER : stages[i], &program);
        add_program(context, program, pipeline);
    }
}

void blame_pipeline_add_fixed_textures(const struct blame_context *context,
                                       struct blame_pipeline *pipeline)
{
    // In order of precedence.
    static const GLenum targets[] = {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_3D, GL_TEXTURE_RECTANGLE,
                                     GL_TEXTURE_2D, GL_TEXTURE_1D};
    const struct gl_api *gl = context->gl;
    GLenum active = blame_unit_activate(context, 0);
    GLint units = gl_integer(gl, GL_MAX_TEXTURE_UNITS);
    for (GLint unit = 0; unit < units && pipeline->binding_count < BLAME_MAX_BINDINGS; unit++) {
        context->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        for (size_t i = 0; i < HOOK_COUNT(targets); i++) {
            if ((gl->es && targets[i] != GL_TEXTURE_2D) || !gl->IsEnabled(targets[i]))
                continue;
            pipeline->bindings[pipeline->binding_count++] =
                (struct blame_binding){.unit = (GLuint)unit,
                                       .texture = blame_bound_texture(context, targets[i]),
                                       .target = targets[i]};
            break;
        }
    }
    context->ActiveTexture(active);
}

void blame_pipeline_find(const struct blame_context *context, bool compute,
                         struct blame_pipeline *pipeline)
{
    pipeline->program_count = pipeline->binding_count = 0;
    pipeline->writes_memory = pipeline->has_gaps = false;
    if (context->shaders)
        add_program(context, gl_integer(context->gl, GL_CURRENT_PROGRAM), pipeline);
    if (!pipeline->program_count && context->pipelines)
        add_stages(context, compute, pipeline);
    if (!pipeline->program_count && (context->gl->fixed_function || !context->shaders))
        blame_pipeline_add_fixed_textures(context, pipeline);
}

bool blame_pipeline_mentions(const struct blame_context *context,
                             const struct blame_pipeline *pipeline, const char *word)
{
    for (int i = 0; i < pipeline->program_count; i++) {
        const struct blame_shader *shader = NULL;
        while ((shader = blame_shaders_next(context, pipeline->programs[i], shader)))
            if (find_word(shader->source, shader->source, word))
                return true;
    }
    return false;
}

GLint blame_attribute_find(const struct blame_context *context, GLuint program, GLint index,
                           char name[BLAME_NAME_SIZE])
{
    *name = '\0';
    context->GetActiveAttrib(program, (GLuint)index, BLAME_NAME_SIZE, NULL, &(GLint){0},
                             &(GLenum){0}, name);
    return context->GetAttribLocation(program, name);
}

GLint blame_binding_parameter(const struct blame_context *context,
                              const struct blame_binding *binding, GLenum name)
{
    GLint value = 0;
    GLenum active = blame_unit_activate(context, binding->unit);
    GLint sampler = context->samplers && name != GL_TEXTURE_BASE_LEVEL
                        ? gl_integer(context->gl, GL_SAMPLER_BINDING)
                        : 0;
    if (sampler)
        context->GetSamplerParameteriv((GLuint)sampler, name, &value);
    else
        context->GetTexParameteriv(binding->target, name, &value);
    context->ActiveTexture(active);
    return value;
}

struct blame_image blame_binding_image(const struct blame_context *context,
                                       const struct blame_binding *binding)
{
    GLint level = binding->level;
    if (binding->target && binding->target != GL_TEXTURE_BUFFER && context->gl->texture_levels)
        level = blame_binding_parameter(context, binding, GL_TEXTURE_BASE_LEVEL);
    struct blame_image image =
        blame_texture_image(context, binding->texture, binding->target, level);
    image.layer = binding->layer > 0 && image.layers > 1 ? binding->layer : 0;
    return image;
}
