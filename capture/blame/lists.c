#include "capture/blame/lists.h"

#include "capture/blame/brackets.h"

bool blame_lists_watch(enum gl_call_id id)
{
    return id == CALL_glEnable || id == CALL_glDisable || id == CALL_glScissor ||
           id == CALL_glPopAttrib || id == CALL_glUseProgram;
}

static bool is_geometry(const struct gl_call *call)
{
    return call->id == CALL_glBegin || call->id == CALL_glEnd || call->id == CALL_glDrawArrays ||
           call->id == CALL_glDrawElements || call->id == CALL_glDrawRangeElements ||
           strncmp(call->name, "glRect", 6) == 0;
}

void blame_lists_follow(struct blame_context *context, const struct gl_call *call)
{
    struct blame_brackets *brackets = context->brackets;
    GLuint name = brackets->compiling.name;
    if (!brackets->list_mode || name >= BLAME_MAX_LISTS)
        brackets->compiling_more = false;
    else if (call->id == CALL_glEndList)
        brackets->is_geometry[name] = !brackets->compiling_more && !brackets->compiling.balance;
    else
        brackets->compiling_more |= !is_geometry(call);
}

static uint64_t add_values(uint64_t digest, const struct gl_api *gl, GLenum name)
{
    GLfloat values[16] = {0};
    gl->GetFloatv(name, values);
    return blame_hash(digest, values, sizeof values);
}

uint64_t blame_list_digest(const struct blame_context *context, const struct gl_call *call)
{
    static const GLenum names[] = {
        GL_MATRIX_MODE,           GL_MODELVIEW_MATRIX,        GL_PROJECTION_MATRIX,
        GL_MODELVIEW_STACK_DEPTH, GL_PROJECTION_STACK_DEPTH,  GL_ATTRIB_STACK_DEPTH,
        GL_ACTIVE_TEXTURE,        GL_CURRENT_RASTER_POSITION, GL_CURRENT_RASTER_COLOR};
    const struct gl_api *gl = context->gl;
    if (call->id != CALL_glCallList)
        return 0;
    // Another context may have compiled a shared list anew.
    GLuint name = CALL_ARGUMENT(call, 0, GLuint);
    if (name >= BLAME_MAX_LISTS || !context->brackets->is_geometry[name] ||
        context->hook->shares_names || !context->shaders)
        return 0;
    uint64_t digest = 0;
    for (size_t i = 0; i < HOOK_COUNT(names); i++)
        digest = add_values(digest, gl, names[i]);
    GLenum active = (GLenum)gl_integer(gl, GL_ACTIVE_TEXTURE);
    for (GLint unit = gl_integer(gl, GL_MAX_TEXTURE_COORDS); unit-- > 0;) {
        context->ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        digest = add_values(add_values(digest, gl, GL_TEXTURE_MATRIX), gl, GL_TEXTURE_STACK_DEPTH);
    }
    context->ActiveTexture(active);
    return digest | 1;
}
