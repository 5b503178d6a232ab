#include "capture/blame/uncounted.h"

#include "capture/blame/arguments.h"

static const GLenum names[2][7] = {
    {GL_STENCIL_FUNC, GL_STENCIL_REF, GL_STENCIL_VALUE_MASK, GL_STENCIL_FAIL,
     GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS, GL_STENCIL_WRITEMASK},
    {GL_STENCIL_BACK_FUNC, GL_STENCIL_BACK_REF, GL_STENCIL_BACK_VALUE_MASK, GL_STENCIL_BACK_FAIL,
     GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS, GL_STENCIL_BACK_WRITEMASK}};

static void set_stencil(const struct blame_context *context, GLenum face, const GLint values[7])
{
    context->StencilFuncSeparate(face, (GLenum)values[0], values[1], (GLuint)values[2]);
    context->StencilOpSeparate(face, (GLenum)values[3], (GLenum)values[4], (GLenum)values[5]);
    context->StencilMaskSeparate(face, (GLuint)values[6]);
}

// A display list could set the stencil test itself.
bool blame_uncounted_is_possible(const struct blame_context *context,
                                 const struct blame_write *write)
{
    const struct gl_api *gl = context->gl;
    return gl->version >= 30 && write->call.id != CALL_glCallList &&
           (!gl->es || gl_has_extension(gl, "GL_NV_read_stencil"));
}

bool blame_uncounted_open(struct blame_uncounted *probe, const struct blame_context *context,
                          const struct blame_write *write, struct blame_point at)
{
    const struct blame_slot slot = {.image.aspect = GL_STENCIL};
    const struct blame_sample blank = {.slot = &slot, .at = at, .before = {BLAME_STENCIL, {0}}};
    bool open = blame_replay_open(&probe->replay, context, write, &blank, 1, true);
    // GL clamps the reference that it reports to the stencil buffer, so this one must be bound.
    probe->stencil_enabled = context->gl->IsEnabled(GL_STENCIL_TEST);
    for (size_t face = 0; face < 2; face++)
        for (size_t i = 0; i < HOOK_COUNT(names[face]); i++)
            probe->saved[face][i] = gl_integer(context->gl, names[face][i]);
    context->gl->Enable(GL_STENCIL_TEST);
    blame_scissor_set(context, (struct blame_scissor){true, {at.x, at.y, 1, 1}});
    return open;
}

static GLint read_mark(const struct blame_replay *replay)
{
    return (GLint)blame_read_pixel(replay->context, &replay->planes[0].image, replay->at.x,
                                   replay->at.y)
        .channels[0];
}

// The stencil is never cleared, because some drivers clear by drawing, and count that.
bool blame_uncounted_covers(const struct blame_uncounted *probe)
{
    GLint mark = read_mark(&probe->replay) ^ 1;
    set_stencil(probe->replay.context, GL_FRONT_AND_BACK,
                (GLint[]){GL_NEVER, mark, 0xFF, GL_REPLACE, GL_KEEP, GL_KEEP, 0xFF});
    blame_call_repeat(&probe->replay.write->call);
    return read_mark(&probe->replay) == mark;
}

void blame_uncounted_close(struct blame_uncounted *probe)
{
    const struct blame_context *context = probe->replay.context;
    set_stencil(context, GL_FRONT, probe->saved[0]);
    set_stencil(context, GL_BACK, probe->saved[1]);
    if (!probe->stencil_enabled)
        context->gl->Disable(GL_STENCIL_TEST);
    blame_replay_close(&probe->replay);
}
