#include "capture/blame/replay.h"

#include "capture/blame/arguments.h"

const char blame_counted[] = "an occlusion query would count it twice";

// A query cannot tell one layer from another.
static bool is_layered(const struct blame_slots *targets)
{
    for (int i = 1; i < targets->count; i++)
        if (strcmp(targets->items[i].name, targets->items[i - 1].name) == 0)
            return true;
    return false;
}

const char *blame_repeat_obstacle(const struct blame_context *context,
                                  const struct blame_write *write)
{
    const struct gl_api *gl = context->gl;
    if (write->call.kind == CALL_BEGIN)
        return "its vertices are given between glBegin and glEnd";
    if (blame_write_is_opaque(write))
        return "it is a display list that does more than draw";
    if (!blame_call_can_repeat(&write->call))
        return "blame cannot repeat that kind of call";
    if (gl->version < (gl->es || write->list_is_plain ? 30 : 20))
        return "the context's version is too old";
    if (context->counters || (gl->fixed_function && gl_integer(gl, GL_RENDER_MODE) != GL_RENDER))
        return "a query or feedback would count it twice";
    if (write->pipeline.writes_memory)
        return "its shaders may write to buffers or images";
    if (is_layered(&write->targets) ||
        blame_pipeline_mentions(context, &write->pipeline, "gl_ViewportIndex"))
        return "it chooses among layers or viewports";
    return context->counts_samples ? blame_counted : NULL;
}

bool blame_repeat_passes(const struct blame_context *context, const struct blame_write *write)
{
    GLenum kind = context->gl->es ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED;
    GLuint query = 0, passed = 0;
    context->GenQueries(1, &query);
    context->BeginQuery(kind, query);
    blame_call_repeat(&write->call);
    context->EndQuery(kind);
    context->GetQueryObjectuiv(query, GL_QUERY_RESULT, &passed);
    context->DeleteQueries(1, &query);
    return passed > 0;
}

bool blame_replay_is_possible(const struct blame_context *context, const struct blame_write *write)
{
    return context->gl->version >= 30 && context->texture_storage &&
           !blame_repeat_obstacle(context, write);
}

static void fill_colour(const struct blame_context *context, int draw_buffer,
                        const struct blame_value *value)
{
    GLboolean mask[4];
    GLfloat floats[4];
    GLint integers[4];
    for (int i = 0; i < 4; i++) {
        floats[i] = (GLfloat)value->channels[i];
        integers[i] = (GLint)value->channels[i];
    }
    blame_colour_mask_get(context, draw_buffer, mask);
    blame_colour_mask_set(context, draw_buffer, (GLboolean[]){GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE});
    if (value->encoding == BLAME_INT)
        context->ClearBufferiv(GL_COLOR, draw_buffer, integers);
    else if (value->encoding == BLAME_UINT)
        context->ClearBufferuiv(GL_COLOR, draw_buffer, (const GLuint *)integers);
    else
        context->ClearBufferfv(GL_COLOR, draw_buffer, floats);
    blame_colour_mask_set(context, draw_buffer, mask);
}

void blame_fill(const struct blame_context *context, int draw_buffer,
                const struct blame_value *value, const GLint box[4])
{
    blame_scissor_set(context, (struct blame_scissor){true, {box[0], box[1], box[2], box[3]}});
    if (value->encoding == BLAME_STENCIL) {
        GLint mask = gl_integer(context->gl, GL_STENCIL_WRITEMASK);
        context->StencilMaskSeparate(GL_FRONT, 0xFF);
        context->ClearBufferiv(GL_STENCIL, 0, &(GLint){(GLint)value->channels[0]});
        context->StencilMaskSeparate(GL_FRONT, (GLuint)mask);
    } else if (value->encoding >= BLAME_DEPTH_FIXED) {
        GLint mask = gl_integer(context->gl, GL_DEPTH_WRITEMASK);
        context->DepthMask(GL_TRUE);
        context->ClearBufferfv(GL_DEPTH, 0, &(GLfloat){(GLfloat)value->channels[0]});
        context->DepthMask((GLboolean)mask);
    } else {
        fill_colour(context, draw_buffer, value);
    }
}

static void add_colour(struct blame_replay *replay, const struct blame_sample *sample)
{
    const struct blame_context *context = replay->context;
    enum blame_encoding encoding = sample->after.encoding;
    GLint format = encoding == BLAME_INT    ? GL_RGBA32I
                   : encoding == BLAME_UINT ? GL_RGBA32UI
                   : context->float_targets ? GL_RGBA16F
                                            : GL_RGBA8;
    // Neither 0 nor 1, so that every blend function shows what the shader gave.
    struct blame_replay_plane plane = {
        blame_renderbuffer_create(context, GL_COLOR, format, replay->at.x + 1, replay->at.y + 1),
        {encoding == BLAME_UNREADABLE ? BLAME_FLOAT : encoding, {0.25, 0.25, 0.25, 0.5}},
        sample->slot->draw_buffer};
    blame_image_attach(context, &plane.image, GL_COLOR_ATTACHMENT0 + (GLenum)plane.draw_buffer);
    replay->planes[replay->plane_count++] = plane;
}

// A test whose buffer is missing always passes.
static void add_depth_or_stencil(struct blame_replay *replay, const struct blame_sample *sample,
                                 bool with_tests)
{
    const struct blame_context *context = replay->context;
    struct blame_replay_plane plane = {.start = sample->before};
    GLenum aspect = sample->slot->image.aspect;
    if (!with_tests) {
        GLint function = gl_integer(context->gl, GL_DEPTH_FUNC);
        if (aspect == GL_STENCIL || function == GL_EQUAL || function == GL_NOTEQUAL)
            return;
        plane.start = (struct blame_value){BLAME_DEPTH_FIXED,
                                           {function != GL_GREATER && function != GL_GEQUAL}};
    }
    if (plane.start.encoding == BLAME_UNREADABLE)
        return;
    int width = replay->at.x + 1, height = replay->at.y + 1;
    GLint format =
        sample->before.encoding == BLAME_DEPTH_FLOAT ? GL_DEPTH32F_STENCIL8 : GL_DEPTH24_STENCIL8;
    if (!replay->depth_stencil)
        replay->depth_stencil =
            blame_renderbuffer_create(context, aspect, format, width, height).name;
    plane.image = (struct blame_image){GL_RENDERBUFFER, aspect, replay->depth_stencil,
                                       .width = width, .height = height};
    blame_image_attach(context, &plane.image, blame_image_attachment(&plane.image));
    replay->planes[replay->plane_count++] = plane;
}

bool blame_replay_open(struct blame_replay *replay, const struct blame_context *context,
                       const struct blame_write *write, const struct blame_sample *samples,
                       size_t count, bool with_tests)
{
    *replay = (struct blame_replay){.context = context, .write = write, .at = samples->at};
    replay->saved_scissor = blame_scissor_get(context);
    context->gl->GenFramebuffers(1, &replay->framebuffer);
    replay->saved_framebuffers = blame_framebuffer_bind(context, replay->framebuffer);
    GLenum buffers[BLAME_MAX_DRAW_BUFFERS] = {GL_NONE};
    for (size_t i = 0; i < count; i++) {
        const struct blame_slot *slot = samples[i].slot;
        if (slot->image.aspect == GL_COLOR) {
            add_colour(replay, &samples[i]);
            buffers[slot->draw_buffer] = GL_COLOR_ATTACHMENT0 + (GLenum)slot->draw_buffer;
        } else {
            add_depth_or_stencil(replay, &samples[i], with_tests);
        }
    }
    GLsizei used = context->draw_buffers;
    while (used > 1 && buffers[used - 1] == GL_NONE)
        used--;
    context->DrawBuffers(used, buffers);
    context->gl->ReadBuffer(GL_NONE);
    return context->gl->CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

void blame_replay_close(struct blame_replay *replay)
{
    const struct gl_api *gl = replay->context->gl;
    blame_framebuffer_restore(replay->context, replay->saved_framebuffers);
    blame_scissor_set(replay->context, replay->saved_scissor);
    gl->DeleteFramebuffers(1, &replay->framebuffer);
    gl->DeleteRenderbuffers(1, &replay->depth_stencil);
    for (int i = 0; i < replay->plane_count; i++)
        if (replay->planes[i].image.aspect == GL_COLOR)
            gl->DeleteRenderbuffers(1, &replay->planes[i].image.name);
}

// Leaves the scissor on the pixel.
static void reset(const struct blame_replay *replay)
{
    replay->context->gl->BindFramebuffer(GL_FRAMEBUFFER, replay->framebuffer);
    for (int i = 0; i < replay->plane_count; i++)
        blame_fill(replay->context, replay->planes[i].draw_buffer, &replay->planes[i].start,
                   (GLint[]){replay->at.x, replay->at.y, 1, 1});
}

bool blame_replay_covers(const struct blame_replay *replay)
{
    reset(replay);
    return blame_repeat_passes(replay->context, replay->write);
}

struct blame_outcome blame_replay_run(const struct blame_replay *replay)
{
    struct blame_outcome outcome = {0};
    reset(replay);
    blame_call_repeat(&replay->write->call);
    for (int i = 0; i < replay->plane_count; i++)
        outcome.values[i] =
            blame_read_pixel(replay->context, &replay->planes[i].image, replay->at.x, replay->at.y);
    return outcome;
}
