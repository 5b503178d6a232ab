#include "capture/blame/uniforms.h"

enum {
    MAX_ARRAY_ELEMENTS = 1024
};

struct shape {
    GLenum type;
    char kind;
    int columns, rows;
};

static struct shape shape_of(GLenum type)
{
    // clang-format off
    static const struct shape shapes[] = {
#define VECTORS(name, kind) \
        {GL_##name, kind, 1, 1}, {GL_##name##_VEC2, kind, 1, 2}, \
        {GL_##name##_VEC3, kind, 1, 3}, {GL_##name##_VEC4, kind, 1, 4}
#define MATRICES(name, kind) \
        {GL_##name##2, kind, 2, 2}, {GL_##name##2x3, kind, 2, 3}, {GL_##name##2x4, kind, 2, 4}, \
        {GL_##name##3x2, kind, 3, 2}, {GL_##name##3, kind, 3, 3}, {GL_##name##3x4, kind, 3, 4}, \
        {GL_##name##4x2, kind, 4, 2}, {GL_##name##4x3, kind, 4, 3}, {GL_##name##4, kind, 4, 4}
        VECTORS(FLOAT, 'f'), MATRICES(FLOAT_MAT, 'f'), VECTORS(INT, 'i'), VECTORS(BOOL, 'i'),
        VECTORS(UNSIGNED_INT, 'u'), VECTORS(DOUBLE, 'd'), MATRICES(DOUBLE_MAT, 'd')};
    // clang-format on
    for (size_t i = 0; i < HOOK_COUNT(shapes); i++)
        if (shapes[i].type == type)
            return shapes[i];
    return (struct shape){type, 'i', 1, 1}; // the unit of a sampler or an image
}

static GLint number_size(char kind)
{
    return kind == 'd' ? sizeof(GLdouble) : sizeof(GLfloat);
}

// Fills in the name and the type, and gives the number of elements.
static GLint describe(const struct blame_context *context, GLint index,
                      struct blame_uniform *uniform)
{
    GLint elements = 0;
    context->GetActiveUniform(uniform->program, (GLuint)index,
                              sizeof uniform->name - BLAME_INDEX_SIZE, NULL, &elements,
                              &uniform->type, uniform->name);
    return elements < MAX_ARRAY_ELEMENTS ? elements : MAX_ARRAY_ELEMENTS;
}

// Moves on from the name of one element of an array to that of the next.
static void name_element(struct blame_uniform *uniform, GLint element, GLint elements)
{
    size_t length = strlen(uniform->name);
    char *bracket = strrchr(uniform->name, '[');
    char *end = bracket && uniform->name[length - 1] == ']' ? bracket : uniform->name + length;
    if (elements > 1)
        snprintf(end, BLAME_INDEX_SIZE, "[%d]", element);
}

void blame_uniforms_visit(const struct blame_context *context, GLuint program,
                          bool (*wanted)(GLenum type), blame_uniform_visitor *visit, void *user)
{
    GLint count = 0;
    context->GetProgramiv(program, GL_ACTIVE_UNIFORMS, &count);
    for (GLint i = 0; i < count; i++) {
        struct blame_uniform uniform = {.program = program};
        GLint elements = describe(context, i, &uniform);
        if (wanted && !wanted(uniform.type))
            continue;
        for (GLint element = 0; element < elements; element++) {
            name_element(&uniform, element, elements);
            uniform.location = context->GetUniformLocation(program, uniform.name);
            if (uniform.location < 0)
                break;
            visit(context, &uniform, user);
        }
    }
}

int blame_block_count(const struct blame_context *context, GLuint program)
{
    GLint count = 0;
    if (context->uniform_blocks)
        context->GetProgramiv(program, GL_ACTIVE_UNIFORM_BLOCKS, &count);
    return count;
}

struct blame_block blame_block_read(const struct blame_context *context, GLuint program, int index)
{
    struct blame_block block = {.program = program, .index = (GLuint)index};
    context->GetActiveUniformBlockName(program, block.index, sizeof block.name, NULL, block.name);
    context->GetActiveUniformBlockiv(program, block.index, GL_UNIFORM_BLOCK_BINDING,
                                     &block.binding);
    context->GetActiveUniformBlockiv(program, block.index, GL_UNIFORM_BLOCK_DATA_SIZE, &block.size);
    context->GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, (GLuint)block.binding, &block.buffer);
    context->GetIntegeri_v(GL_UNIFORM_BUFFER_START, (GLuint)block.binding, &block.start);
    if (block.buffer)
        block.data = blame_buffer_read(context, (GLuint)block.buffer, block.start, &block.size);
    return block;
}

static GLint layout_of(const struct blame_context *context, const struct blame_block *block,
                       GLint index, GLenum name)
{
    GLint value = 0;
    context->GetActiveUniformsiv(block->program, 1, &(GLuint){(GLuint)index}, name, &value);
    return value;
}

static GLint number_offset(const struct blame_uniform *member, struct shape shape, int index)
{
    return member->offset + index / shape.rows * member->column_step +
           index % shape.rows * member->row_step;
}

// Counts `room` down for each element, to below 0 if one is left out.
static void visit_member(const struct blame_context *context, struct blame_block *block,
                         GLint index, int *room, blame_uniform_visitor *visit, void *user)
{
    struct blame_uniform member = {.program = block->program, .block = block};
    GLint elements = describe(context, index, &member);
    size_t prefix = strcspn(block->name, "["); // a block with an instance name adds its own
    if (strncmp(member.name, block->name, prefix) == 0 && member.name[prefix] == '.')
        memmove(member.name, member.name + prefix + 1, strlen(member.name + prefix));
    struct shape shape = shape_of(member.type);
    GLint size = number_size(shape.kind);
    GLint step = elements > 1 ? layout_of(context, block, index, GL_UNIFORM_ARRAY_STRIDE) : 0;
    GLint stride =
        shape.columns > 1 ? layout_of(context, block, index, GL_UNIFORM_MATRIX_STRIDE) : 0;
    bool by_rows = shape.columns > 1 && layout_of(context, block, index, GL_UNIFORM_IS_ROW_MAJOR);
    member.column_step = by_rows ? size : stride;
    member.row_step = by_rows ? stride : size;
    member.offset = layout_of(context, block, index, GL_UNIFORM_OFFSET);
    // The buffer may be shorter than the block.
    for (GLint element = 0;
         element < elements && member.offset >= 0 &&
         number_offset(&member, shape, shape.columns * shape.rows - 1) + size <= block->size &&
         (*room)-- > 0;
         element++) {
        name_element(&member, element, elements);
        visit(context, &member, user);
        member.offset += step;
    }
}

bool blame_block_visit(const struct blame_context *context, struct blame_block *block, int limit,
                       blame_uniform_visitor *visit, void *user)
{
    GLint count = 0;
    context->GetActiveUniformBlockiv(block->program, block->index, GL_UNIFORM_BLOCK_ACTIVE_UNIFORMS,
                                     &count);
    GLint *indices = blame_resize(NULL, (size_t)count, sizeof *indices);
    context->GetActiveUniformBlockiv(block->program, block->index,
                                     GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES, indices);
    for (GLint i = 0; block->data && i < count && limit >= 0; i++)
        visit_member(context, block, indices[i], &limit, visit, user);
    free(indices);
    return limit >= 0;
}

struct blame_numbers blame_uniform_get(const struct blame_context *context,
                                       const struct blame_uniform *uniform)
{
    struct shape shape = shape_of(uniform->type);
    struct blame_numbers numbers = {shape.kind, shape.columns * shape.rows, .d = {0}};
    size_t size = (size_t)number_size(shape.kind);
    if (uniform->block)
        for (int i = 0; i < numbers.count; i++)
            memcpy((char *)numbers.d + (size_t)i * size,
                   uniform->block->data + number_offset(uniform, shape, i), size);
    else if (shape.kind == 'f')
        context->GetUniformfv(uniform->program, uniform->location, numbers.f);
    else if (shape.kind == 'd')
        context->GetUniformdv(uniform->program, uniform->location, numbers.d);
    else if (shape.kind == 'u')
        context->GetUniformuiv(uniform->program, uniform->location, numbers.u);
    else
        context->GetUniformiv(uniform->program, uniform->location, numbers.i);
    return numbers;
}

void blame_uniform_set(const struct blame_context *context, const struct blame_uniform *uniform,
                       struct blame_numbers numbers)
{
    struct shape shape = shape_of(uniform->type);
    size_t size = (size_t)number_size(shape.kind);
    char name[48];
    if (uniform->block) {
        for (int i = 0; i < numbers.count; i++)
            memcpy(uniform->block->data + number_offset(uniform, shape, i),
                   (char *)numbers.d + (size_t)i * size, size);
    } else if (shape.columns == 1) {
        snprintf(name, sizeof name, "glUniform%d%c%sv", shape.rows, shape.kind,
                 shape.kind == 'u' ? "i" : "");
        ((void (*)(GLint, GLsizei, const void *))context->gl->resolve(name))(uniform->location, 1,
                                                                             numbers.d);
    } else {
        if (shape.columns == shape.rows)
            snprintf(name, sizeof name, "glUniformMatrix%d%cv", shape.rows, shape.kind);
        else
            snprintf(name, sizeof name, "glUniformMatrix%dx%d%cv", shape.columns, shape.rows,
                     shape.kind);
        ((void (*)(GLint, GLsizei, GLboolean, const void *))context->gl->resolve(name))(
            uniform->location, 1, GL_FALSE, numbers.d);
    }
}

double blame_number(const struct blame_numbers *numbers, int index)
{
    return numbers->kind == 'f'   ? (double)numbers->f[index]
           : numbers->kind == 'd' ? numbers->d[index]
           : numbers->kind == 'u' ? (double)numbers->u[index]
                                  : (double)numbers->i[index];
}

void blame_put_uniform_value(struct blame_text *text, const char *key,
                             const struct blame_numbers *numbers)
{
    double values[BLAME_MAX_NUMBERS];
    for (int i = 0; i < numbers->count; i++)
        values[i] = blame_number(numbers, i);
    blame_put_numbers(text, key, values, numbers->count);
}

void blame_number_set(struct blame_numbers *numbers, int index, double value)
{
    if (numbers->kind == 'f')
        numbers->f[index] = (GLfloat)value;
    else if (numbers->kind == 'd')
        numbers->d[index] = value;
    else if (value >= INT32_MIN && value <= UINT32_MAX)
        numbers->u[index] = (GLuint)(int64_t)value;
}

void *blame_buffer_read(const struct blame_context *context, GLuint name, GLint start, GLint *size)
{
    const struct gl_api *gl = context->gl;
    GLint bound = gl_integer(gl, GL_COPY_READ_BUFFER_BINDING), whole = 0, mapped = 0;
    void *copy = NULL;
    gl->BindBuffer(GL_COPY_READ_BUFFER, name);
    context->GetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &whole);
    context->GetBufferParameteriv(GL_COPY_READ_BUFFER, GL_BUFFER_MAPPED, &mapped);
    if (*size <= 0 || *size > whole - start)
        *size = whole - start;
    if (*size > 0 && !(gl->es && mapped)) {
        copy = blame_resize(NULL, (size_t)*size, 1);
        checks_discard_own(context->hook);
        const void *view =
            gl->es ? gl->MapBufferRange(GL_COPY_READ_BUFFER, start, *size, GL_MAP_READ_BIT) : NULL;
        if (view) {
            memcpy(copy, view, (size_t)*size);
            gl->UnmapBuffer(GL_COPY_READ_BUFFER);
        } else if (!gl->es) {
            context->GetBufferSubData(GL_COPY_READ_BUFFER, start, *size, copy);
        }
        if (gl->GetError() != GL_NO_ERROR) {
            free(copy);
            copy = NULL;
        }
    }
    gl->BindBuffer(GL_COPY_READ_BUFFER, (GLuint)bound);
    return copy;
}
