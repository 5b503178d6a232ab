#include "capture/blame/arguments.h"

#include "capture/preload/enum_names.h"

// Each word is a name, after a sign for its type unless that is a 32-bit integer:
//   ^ primitive   # other enum   | buffer bits   ~ float   * pointer or offset
//   + offset into the bound element or indirect buffer     @ four values, or one for depth
// A lone - is an integer that is of no interest.
#define ARRAYS "^mode first count"
#define ELEMENTS "^mode count #type +offset"
#define RANGE "^mode start end count #type +offset"
#define CLEAR_BUFFER "#buffer draw_buffer @value"
#define BLIT "src_x0 src_y0 src_x1 src_y1 dst_x0 dst_y0 dst_x1 dst_y1 |mask #filter"

// NOLINTBEGIN(bugprone-suspicious-missing-comma)
static const char *const signatures[CALL_ID_COUNT] = {
    [CALL_glDrawArrays] = ARRAYS,
    [CALL_glDrawArraysInstanced] = ARRAYS " instances",
    [CALL_glDrawArraysInstancedBaseInstance] = ARRAYS " instances base_instance",
    [CALL_glDrawElements] = ELEMENTS,
    [CALL_glDrawElementsBaseVertex] = ELEMENTS " base_vertex",
    [CALL_glDrawElementsInstanced] = ELEMENTS " instances",
    [CALL_glDrawElementsInstancedBaseVertex] = ELEMENTS " instances base_vertex",
    [CALL_glDrawElementsInstancedBaseInstance] = ELEMENTS " instances base_instance",
    [CALL_glDrawElementsInstancedBaseVertexBaseInstance] =
        ELEMENTS " instances base_vertex base_instance",
    [CALL_glDrawRangeElements] = RANGE,
    [CALL_glDrawRangeElementsBaseVertex] = RANGE " base_vertex",
    [CALL_glDrawArraysIndirect] = "^mode +indirect",
    [CALL_glDrawElementsIndirect] = "^mode #type +indirect",
    [CALL_glMultiDrawArrays] = "^mode * * draws",
    [CALL_glMultiDrawElements] = "^mode * #type * draws",
    [CALL_glMultiDrawElementsBaseVertex] = "^mode * #type * draws *",
    [CALL_glMultiDrawArraysIndirect] = "^mode +indirect draws stride",
    [CALL_glMultiDrawElementsIndirect] = "^mode #type +indirect draws stride",
    [CALL_glMultiDrawArraysIndirectCount] = "^mode +indirect * max_draws stride",
    [CALL_glMultiDrawElementsIndirectCount] = "^mode #type +indirect * max_draws stride",
    [CALL_glDrawTransformFeedback] = "^mode -",
    [CALL_glDrawTransformFeedbackInstanced] = "^mode - instances",
    [CALL_glDrawTransformFeedbackStream] = "^mode - stream",
    [CALL_glDrawTransformFeedbackStreamInstanced] = "^mode - stream instances",
    [CALL_glBegin] = "^mode",
    [CALL_glCallList] = "list",
    [CALL_glNewList] = "list",
    [CALL_glCallLists] = "lists",
    [CALL_glRectf] = "~x1 ~y1 ~x2 ~y2",
    [CALL_glRecti] = "x1 y1 x2 y2",
    [CALL_glDrawPixels] = "width height #format #type",
    [CALL_glBitmap] = "width height",
    [CALL_glCopyPixels] = "src_x src_y width height #type",
    [CALL_glAccum] = "#operation ~value",
    [CALL_glClear] = "|mask",
    [CALL_glClearBufferiv] = CLEAR_BUFFER,
    [CALL_glClearBufferuiv] = CLEAR_BUFFER,
    [CALL_glClearBufferfv] = CLEAR_BUFFER,
    [CALL_glClearBufferfi] = "#buffer draw_buffer ~depth stencil",
    [CALL_glClearNamedFramebufferiv] = "framebuffer " CLEAR_BUFFER,
    [CALL_glClearNamedFramebufferuiv] = "framebuffer " CLEAR_BUFFER,
    [CALL_glClearNamedFramebufferfv] = "framebuffer " CLEAR_BUFFER,
    [CALL_glClearNamedFramebufferfi] = "framebuffer #buffer draw_buffer ~depth stencil",
    [CALL_glBlitFramebuffer] = BLIT,
    [CALL_glBlitNamedFramebuffer] = "read_framebuffer framebuffer " BLIT,
    [CALL_glDispatchCompute] = "groups_x groups_y groups_z",
    [CALL_glTexImage2D] = "#target level - width height",
    [CALL_glTexImage3D] = "#target level - width height layers",
    [CALL_glTexSubImage2D] = "#target level x y width height",
    [CALL_glTexSubImage3D] = "#target level x y z width height layers",
    [CALL_glTextureSubImage2D] = "texture level x y width height",
    [CALL_glTextureSubImage3D] = "texture level x y z width height layers",
    [CALL_glCopyTexImage2D] = "#target level - src_x src_y width height",
    [CALL_glCopyTexSubImage2D] = "#target level x y src_x src_y width height",
    [CALL_glCopyTexSubImage3D] = "#target level x y z src_x src_y width height",
    [CALL_glCopyTextureSubImage2D] = "texture level x y src_x src_y width height",
    [CALL_glCopyTextureSubImage3D] = "texture level x y z src_x src_y width height",
    [CALL_glCopyImageSubData] = "src_texture #src_target src_level src_x src_y src_z "
                                "texture #target level x y z width height layers",
    [CALL_glClearTexImage] = "texture level",
    [CALL_glClearTexSubImage] = "texture level x y z width height layers",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

struct argument {
    char sign, name[24];
    int index;
    const char *rest;
};

static bool next(enum gl_call_id id, struct argument *argument)
{
    const char *word = argument->rest ? argument->rest : signatures[id];
    if (!word || !*word)
        return false;
    argument->index = argument->rest ? argument->index + 1 : 0;
    argument->sign = *word >= 'a' && *word <= 'z' ? '\0' : *word++;
    size_t length = strcspn(word, " ");
    memcpy(argument->name, word, length);
    argument->name[length] = '\0';
    argument->rest = word + length + (word[length] == ' ');
    return true;
}

int blame_argument_index(enum gl_call_id id, const char *name)
{
    for (struct argument argument = {0}; next(id, &argument);)
        if (strcmp(argument.name, name) == 0)
            return argument.index;
    return -1;
}

bool blame_call_has_argument(enum gl_call_id id, const char *name)
{
    return blame_argument_index(id, name) >= 0;
}

bool blame_argument_find(const struct gl_call *call, const char *name, GLint *value)
{
    int index = blame_argument_index(call->id, name);
    if (index >= 0)
        *value = CALL_ARGUMENT(call, index, GLint);
    return index >= 0;
}

GLint blame_argument(const struct gl_call *call, const char *name, GLint otherwise)
{
    blame_argument_find(call, name, &otherwise);
    return otherwise;
}

static void put_primitive(struct blame_text *text, const char *key, GLenum mode)
{
    const char *name = gl_primitive_name(mode);
    blame_put_text(text, key, name ? name : "invalid");
}

static void put_mask(struct blame_text *text, const char *key, GLbitfield mask)
{
    char names[32];
    snprintf(names, sizeof names, "%s%s%s%s", mask & GL_COLOR_BUFFER_BIT ? "|COLOR" : "",
             mask & GL_DEPTH_BUFFER_BIT ? "|DEPTH" : "",
             mask & GL_STENCIL_BUFFER_BIT ? "|STENCIL" : "",
             mask & GL_ACCUM_BUFFER_BIT ? "|ACCUM" : "");
    blame_put_text(text, key, *names ? names + 1 : "0");
}

static void put_clear_value(struct blame_text *text, const struct gl_call *call, int index)
{
    const void *value = CALL_ARGUMENT(call, index, const void *);
    GLint buffer = blame_argument(call, "buffer", 0);
    int count = buffer == GL_COLOR ? 4 : buffer == GL_DEPTH || buffer == GL_STENCIL;
    double numbers[4];
    for (int i = 0; value && i < count; i++)
        numbers[i] = strstr(call->name, "fv")    ? (double)((const GLfloat *)value)[i]
                     : strstr(call->name, "uiv") ? (double)((const GLuint *)value)[i]
                                                 : (double)((const GLint *)value)[i];
    blame_put_numbers(text, "value", numbers, value ? count : 0);
}

// An address in the program's memory would differ from run to run.
static void put_offset(struct blame_text *text, const struct blame_context *context,
                       const struct gl_call *call, const struct argument *argument)
{
    GLenum binding = strcmp(argument->name, "offset") == 0 ? GL_ELEMENT_ARRAY_BUFFER_BINDING
                                                           : GL_DRAW_INDIRECT_BUFFER_BINDING;
    if (gl_integer(context->gl, binding))
        blame_put_number(text, argument->name,
                         (double)(uintptr_t)CALL_ARGUMENT(call, argument->index, const void *));
}

void blame_put_arguments(struct blame_text *text, const struct blame_context *context,
                         const struct gl_call *call)
{
    blame_open(text, "arguments", '{');
    for (struct argument argument = {0}; next(call->id, &argument);) {
        const char *key = argument.name;
        int index = argument.index;
        if (argument.sign == '\0')
            blame_put_number(text, key, CALL_ARGUMENT(call, index, GLint));
        else if (argument.sign == '^')
            put_primitive(text, key, CALL_ARGUMENT(call, index, GLenum));
        else if (argument.sign == '#')
            blame_put_enum(text, key, CALL_ARGUMENT(call, index, GLenum));
        else if (argument.sign == '|')
            put_mask(text, key, CALL_ARGUMENT(call, index, GLbitfield));
        else if (argument.sign == '~')
            blame_put_number(text, key, CALL_ARGUMENT(call, index, GLfloat));
        else if (argument.sign == '+')
            put_offset(text, context, call, &argument);
        else if (argument.sign == '@')
            put_clear_value(text, call, index);
    }
    blame_close(text, '}');
}

bool blame_call_can_repeat(const struct gl_call *call)
{
    return call->id == CALL_glRectf || call->id == CALL_glRecti || call->id == CALL_glCallList ||
           (call->kind == CALL_DRAW && signatures[call->id] && signatures[call->id][0] == '^');
}

// All but glRectf take at most seven integers and pointers. Linux's calling conventions give each
// one word and let a function ignore any more, so a single signature serves them all.
void blame_call_repeat(const struct gl_call *call)
{
    if (call->id == CALL_glRectf) {
        ((void (*)(GLfloat, GLfloat, GLfloat, GLfloat))call->real)(
            CALL_ARGUMENT(call, 0, GLfloat), CALL_ARGUMENT(call, 1, GLfloat),
            CALL_ARGUMENT(call, 2, GLfloat), CALL_ARGUMENT(call, 3, GLfloat));
        return;
    }
    intptr_t words[7] = {0};
    for (struct argument argument = {0}; next(call->id, &argument);) {
        if (argument.sign == '*' || argument.sign == '+')
            memcpy(&words[argument.index], call->arguments[argument.index], sizeof *words);
        else
            words[argument.index] = CALL_ARGUMENT(call, argument.index, GLint);
    }
    ((void (*)(intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t))call->real)(
        words[0], words[1], words[2], words[3], words[4], words[5], words[6]);
}
