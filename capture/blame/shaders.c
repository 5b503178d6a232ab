#include "capture/blame/shaders.h"

enum {
    BUCKETS = 256,
    MAX_ATTACHED = 64
};

static struct blame_shader *buckets[BUCKETS];

static bool belongs(const struct blame_shader *shader, const struct blame_context *context,
                    GLuint program)
{
    // A context may come to share its names after it has linked the program.
    uintptr_t name_space = blame_name_space(context);
    return shader->program == program && (!name_space || shader->name_space == name_space);
}

void blame_shaders_forget(const struct blame_context *context, GLuint program)
{
    for (struct blame_shader **link = &buckets[program % BUCKETS]; *link;) {
        struct blame_shader *shader = *link;
        if (belongs(shader, context, program)) {
            *link = shader->next;
            free(shader->source);
            free(shader);
        } else {
            link = &shader->next;
        }
    }
}

void blame_shaders_add(const struct blame_context *context, GLuint program, GLenum stage,
                       const char *const *parts, int count)
{
    static const struct {
        GLenum stage;
        const char *name, *extension;
    } stages[] = {
        {GL_VERTEX_SHADER, "vertex", "vert"},
        {GL_FRAGMENT_SHADER, "fragment", "frag"},
        {GL_GEOMETRY_SHADER, "geometry", "geom"},
        {GL_TESS_CONTROL_SHADER, "tessellation_control", "tesc"},
        {GL_TESS_EVALUATION_SHADER, "tessellation_evaluation", "tese"},
        {GL_COMPUTE_SHADER, "compute", "comp"},
        {0, "other", "glsl"},
    };
    size_t kind = 0, length = 0;
    while (stages[kind].stage && stages[kind].stage != stage)
        kind++;
    for (int i = 0; i < count; i++)
        length += strlen(parts[i]);
    char *source = blame_resize(NULL, length + 1, 1), *end = source;
    *end = '\0';
    for (int i = 0; i < count; i++)
        end = stpcpy(end, parts[i]);
    struct blame_shader **link = &buckets[program % BUCKETS];
    while (*link)
        link = &(*link)->next;
    *link = blame_resize(NULL, 1, sizeof **link);
    **link = (struct blame_shader){.name_space = blame_name_space(context),
                                   .program = program,
                                   .type = stage,
                                   .stage = stages[kind].name,
                                   .extension = stages[kind].extension,
                                   .source = source,
                                   .hash = blame_hash(0, source, length)};
}

void blame_shaders_note(const struct blame_context *context, GLuint program)
{
    GLuint shaders[MAX_ATTACHED];
    GLsizei count = 0;
    if (!context->IsProgram(program))
        return;
    blame_shaders_forget(context, program);
    context->GetAttachedShaders(program, MAX_ATTACHED, &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        GLint stage = 0, size = 0;
        context->GetShaderiv(shaders[i], GL_SHADER_TYPE, &stage);
        context->GetShaderiv(shaders[i], GL_SHADER_SOURCE_LENGTH, &size);
        if (size <= 0)
            continue;
        char *source = blame_resize(NULL, (size_t)size, 1);
        *source = '\0';
        context->GetShaderSource(shaders[i], size, NULL, source);
        blame_shaders_add(context, program, (GLenum)stage, &(const char *){source}, 1);
        free(source);
    }
}

const struct blame_shader *blame_shaders_next(const struct blame_context *context, GLuint program,
                                              const struct blame_shader *previous)
{
    const struct blame_shader *shader = previous ? previous->next : buckets[program % BUCKETS];
    while (shader && !belongs(shader, context, program))
        shader = shader->next;
    return shader;
}
