#include "capture/blame/twin.h"

#include "capture/blame/shaders.h"

static void attach(const struct blame_context *context, GLuint twin, GLenum stage,
                   const char *source)
{
    GLuint shader = context->CreateShader(stage);
    context->ShaderSource(shader, 1, &source, NULL);
    context->CompileShader(shader);
    context->AttachShader(twin, shader);
    context->DeleteShader(shader);
}

static void bind_attributes(const struct blame_context *context, GLuint twin, GLuint program)
{
    GLint count = 0;
    context->GetProgramiv(program, GL_ACTIVE_ATTRIBUTES, &count);
    for (GLint i = 0; i < count; i++) {
        char name[BLAME_NAME_SIZE];
        GLint location = blame_attribute_find(context, program, i, name);
        if (location >= 0)
            context->BindAttribLocation(twin, (GLuint)location, name);
    }
}

// Gives 0 if it does not link.
static GLuint build(const struct blame_context *context, const struct blame_pipeline *pipeline)
{
    GLuint twin = context->CreateProgram();
    const char *version = "";
    for (int i = 0; i < pipeline->program_count; i++) {
        const struct blame_shader *shader = NULL;
        while ((shader = blame_shaders_next(context, pipeline->programs[i], shader))) {
            const char *directive = strstr(shader->source, "#version");
            if (shader->type != GL_FRAGMENT_SHADER)
                attach(context, twin, shader->type, shader->source);
            else if (directive)
                version = directive; // GLES links only shaders of one version
        }
    }
    char empty[96];
    snprintf(empty, sizeof empty, "%.*s\nvoid main() {}\n", (int)strcspn(version, "/\r\n"),
             version);
    attach(context, twin, GL_FRAGMENT_SHADER, empty);
    bind_attributes(context, twin, pipeline->programs[0]);
    context->LinkProgram(twin);
    GLint linked = GL_FALSE;
    context->GetProgramiv(twin, GL_LINK_STATUS, &linked);
    if (!linked)
        context->DeleteProgram(twin);
    return linked ? twin : 0;
}

// Linking is slow, so a twin is kept for as long as its context.
static GLuint find(struct blame_context *context, const struct blame_pipeline *pipeline)
{
    uint64_t key = 0;
    for (int i = 0; i < pipeline->program_count; i++) {
        const struct blame_shader *shader = NULL;
        while ((shader = blame_shaders_next(context, pipeline->programs[i], shader)))
            key = blame_hash(key, (uint64_t[]){shader->program, shader->hash}, 2 * sizeof key);
    }
    for (size_t i = 0; i < context->twin_count; i++)
        if (context->twins[i].key == key)
            return context->twins[i].program;
    context->twins = blame_resize(context->twins, context->twin_count + 1, sizeof *context->twins);
    context->twins[context->twin_count] = (struct blame_twin){key, build(context, pipeline)};
    return context->twins[context->twin_count++].program;
}

static void copy_uniform(const struct blame_context *context, const struct blame_uniform *uniform,
                         void *program)
{
    struct blame_uniform original = *uniform;
    original.program = *(const GLuint *)program;
    original.location = context->GetUniformLocation(original.program, uniform->name);
    if (original.location >= 0)
        blame_uniform_set(context, uniform, blame_uniform_get(context, &original));
}

static void copy_block_bindings(const struct blame_context *context, GLuint twin, GLuint program)
{
    for (int i = 0; i < blame_block_count(context, twin); i++) {
        char name[BLAME_NAME_SIZE] = "";
        GLint binding = 0;
        context->GetActiveUniformBlockName(twin, (GLuint)i, sizeof name, NULL, name);
        GLuint index = context->GetUniformBlockIndex(program, name);
        if (index == GL_INVALID_INDEX)
            continue;
        context->GetActiveUniformBlockiv(program, index, GL_UNIFORM_BLOCK_BINDING, &binding);
        context->UniformBlockBinding(twin, (GLuint)i, (GLuint)binding);
    }
}

// Leaving a program destroys it if it was deleted while in use, loses its code if it has since
// failed to link, and forgets its choice of subroutines.
static bool can_come_back(const struct blame_context *context,
                          const struct blame_pipeline *pipeline)
{
    GLint deleted = GL_FALSE, linked = GL_TRUE;
    GLuint current = (GLuint)gl_integer(context->gl, GL_CURRENT_PROGRAM);
    if (current) {
        context->GetProgramiv(current, GL_DELETE_STATUS, &deleted);
        context->GetProgramiv(current, GL_LINK_STATUS, &linked);
    }
    return !deleted && linked && !blame_pipeline_mentions(context, pipeline, "subroutine");
}

bool blame_twin_use(struct blame_context *context, const struct blame_pipeline *pipeline)
{
    GLuint twin = can_come_back(context, pipeline) ? find(context, pipeline) : 0;
    if (!twin)
        return false;
    context->UseProgram(twin);
    for (int i = pipeline->program_count; i-- > 0;) { // the vertex stage has the last word
        GLuint program = pipeline->programs[i];
        blame_uniforms_visit(context, twin, NULL, copy_uniform, &program);
        copy_block_bindings(context, twin, program);
    }
    return true;
}
