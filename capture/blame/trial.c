// The draw is made again with every write masked and the scissor on the pixel. An occlusion query
// then says whether a fragment gets through, while the tests are switched on one by one.
#include "capture/blame/trial.h"

#include "capture/blame/twin.h"
#include "capture/blame/uncounted.h"

// In the order in which a fragment meets them.
enum test {
    CULLING,
    ALPHA_TEST,
    ALPHA_TO_COVERAGE,
    STENCIL_TEST,
    DEPTH_TEST,
    TEST_COUNT
};

static const struct {
    GLenum name;
    const char *reason, *by;
} tests[TEST_COUNT] = {
    [CULLING] = {GL_CULL_FACE, "culled", NULL},
    [ALPHA_TEST] = {GL_ALPHA_TEST, "discard", "alpha-test"},
    [ALPHA_TO_COVERAGE] = {GL_SAMPLE_ALPHA_TO_COVERAGE, "discard", "alpha-to-coverage"},
    [STENCIL_TEST] = {GL_STENCIL_TEST, "stencil", NULL},
    [DEPTH_TEST] = {GL_DEPTH_TEST, "depth", NULL},
};

static const char COLOUR_MASK[] = "color-mask";

struct trial {
    struct blame_context *context;
    const struct blame_write *write;
    const struct blame_replay *replay;       // if it draws into buffers of blame's own
    const struct blame_uncounted *uncounted; // if it is inside an occlusion query

    // What the program has set.
    bool enabled[TEST_COUNT];
    bool in_scissor, may_discard;
    struct blame_scissor scissor;
    GLboolean colour_masks[BLAME_MAX_DRAW_BUFFERS][4];
    GLint depth_mask, stencil_masks[2];
};

static void note_state(struct trial *trial, struct blame_point at)
{
    const struct blame_context *context = trial->context;
    const struct gl_api *gl = context->gl;
    for (enum test test = 0; test < TEST_COUNT; test++)
        trial->enabled[test] = (test != ALPHA_TEST || gl->fixed_function || !context->shaders) &&
                               gl->IsEnabled(tests[test].name);
    trial->in_scissor = blame_scissor_passes(context, at.x, at.y);
    trial->may_discard = blame_pipeline_mentions(context, &trial->write->pipeline, "discard");
    trial->scissor = blame_scissor_get(context);
    for (int i = 0; i < context->draw_buffers; i++)
        blame_colour_mask_get(context, i, trial->colour_masks[i]);
    trial->depth_mask = gl_integer(gl, GL_DEPTH_WRITEMASK);
    trial->stencil_masks[0] = gl_integer(gl, GL_STENCIL_WRITEMASK);
    trial->stencil_masks[1] = context->shaders ? gl_integer(gl, GL_STENCIL_BACK_WRITEMASK) : 0;
}

// Sets the program's write masks, or else closes them all.
static void allow_writes(const struct trial *trial, bool allowed)
{
    const struct blame_context *context = trial->context;
    for (int i = 0; i < context->draw_buffers; i++)
        blame_colour_mask_set(context, i, allowed ? trial->colour_masks[i] : (GLboolean[4]){0});
    context->DepthMask(allowed && trial->depth_mask);
    if (trial->enabled[STENCIL_TEST]) {
        context->StencilMaskSeparate(GL_FRONT, allowed ? (GLuint)trial->stencil_masks[0] : 0);
        context->StencilMaskSeparate(GL_BACK, allowed ? (GLuint)trial->stencil_masks[1] : 0);
    }
}

// Leaves on those of the program's tests that come before `end`.
static void keep_tests(const struct trial *trial, enum test end)
{
    const struct gl_api *gl = trial->context->gl;
    for (enum test test = 0; test < TEST_COUNT; test++)
        if (trial->enabled[test])
            (test < end ? gl->Enable : gl->Disable)(tests[test].name);
}

static bool gets_through(const struct trial *trial)
{
    if (trial->uncounted)
        return blame_uncounted_covers(trial->uncounted);
    return trial->replay ? blame_replay_covers(trial->replay)
                         : blame_repeat_passes(trial->context, trial->write);
}

// Whether a fragment gets as far as this test.
static bool reaches(const struct trial *trial, enum test test)
{
    keep_tests(trial, test);
    return gets_through(trial);
}

enum raster {
    MISSES,
    ONLY_CULLED_FACES,
    HITS
};

static enum raster rasterise(const struct trial *trial)
{
    if (!reaches(trial, CULLING))
        return MISSES;
    return !trial->enabled[CULLING] || reaches(trial, CULLING + 1) ? HITS : ONLY_CULLED_FACES;
}

// The stencil test may differ between the faces.
static const char *find_face(const struct trial *trial)
{
    const struct gl_api *gl = trial->context->gl;
    GLenum culled = (GLenum)gl_integer(gl, GL_CULL_FACE_MODE);
    if (trial->enabled[CULLING])
        return culled == GL_FRONT ? "back" : "front";
    keep_tests(trial, STENCIL_TEST);
    gl->Enable(GL_CULL_FACE);
    trial->context->CullFace(GL_BACK);
    bool front = gets_through(trial);
    trial->context->CullFace(culled);
    gl->Disable(GL_CULL_FACE);
    return front ? "front" : "back";
}

// For a draw of which no fragment comes out of the shader.
static struct blame_verdict judge_early(const struct trial *trial, enum raster raster)
{
    struct blame_context *context = trial->context;
    if (trial->may_discard) {
        GLuint program = (GLuint)gl_integer(context->gl, GL_CURRENT_PROGRAM);
        if (!blame_twin_use(context, &trial->write->pipeline))
            return (struct blame_verdict){.untried = "its program cannot be run without discard"};
        raster = rasterise(trial);
        context->UseProgram(program);
    }
    if (raster != HITS)
        return (struct blame_verdict){.reason = raster == MISSES ? NULL : tests[CULLING].reason};
    return trial->in_scissor ? (struct blame_verdict){.reason = "discard", .by = "shader"}
                             : (struct blame_verdict){.reason = "scissor"};
}

// Of several fragments, the one that gets furthest decides.
static struct blame_verdict judge(const struct trial *trial)
{
    checks_discard_own(trial->context->hook);
    enum raster raster = rasterise(trial);
    if (raster == MISSES && trial->context->gl->GetError() != GL_NO_ERROR)
        return (struct blame_verdict){.untried = "GL refuses it with an error"};
    if (raster != HITS)
        return judge_early(trial, raster);
    if (!trial->in_scissor)
        return (struct blame_verdict){.reason = "scissor"};
    for (enum test test = CULLING + 1; test < TEST_COUNT; test++)
        if (trial->enabled[test] && !reaches(trial, test + 1))
            return (struct blame_verdict){.reason = tests[test].reason,
                                          .by = tests[test].by,
                                          .face = test == STENCIL_TEST ? find_face(trial) : NULL};
    return (struct blame_verdict){.passes = true};
}

// The depth of the fragment that comes closest to passing.
static struct blame_value measure_depth(const struct trial *trial, const struct blame_sample *depth)
{
    const struct blame_context *context = trial->context;
    struct blame_value value = {BLAME_UNREADABLE, {0}};
    struct blame_replay replay;
    GLenum function = (GLenum)gl_integer(context->gl, GL_DEPTH_FUNC);
    context->DepthFunc(function == GL_GREATER || function == GL_GEQUAL ? GL_GEQUAL : GL_LEQUAL);
    context->DepthMask(GL_TRUE);
    if (blame_replay_open(&replay, context, trial->write, depth, 1, false) &&
        blame_replay_covers(&replay))
        value = blame_read_pixel(context, &replay.planes[0].image, depth->at.x, depth->at.y);
    blame_replay_close(&replay);
    context->DepthMask((GLboolean)trial->depth_mask);
    context->DepthFunc(function);
    return value;
}

// Alpha is left out, since programs often mask it to keep a window opaque.
static bool masks_colour(const struct trial *trial, const struct blame_sample *sample)
{
    const struct blame_slot *slot = sample->slot;
    return slot->image.aspect == GL_COLOR && slot->draw_buffer >= 0 &&
           memchr(trial->colour_masks[slot->draw_buffer], GL_FALSE, 3);
}

static bool could_be_rejected(const struct trial *trial, const struct blame_sample *samples,
                              size_t count)
{
    bool could = !trial->in_scissor || trial->may_discard || blame_write_is_opaque(trial->write) ||
                 memchr(trial->enabled, true, sizeof trial->enabled);
    for (size_t i = 0; i < count; i++)
        could |= masks_colour(trial, &samples[i]);
    return could;
}

// A list may open the masks again, so it must not draw into the program's own buffers.
static struct blame_verdict run(struct trial trial, const struct blame_sample *samples,
                                size_t count)
{
    struct blame_verdict verdict = {.untried = "GL refused a framebuffer to try it in"};
    struct blame_replay replay;
    trial.replay = trial.write->call.id == CALL_glCallList ? &replay : NULL;
    allow_writes(&trial, false);
    blame_scissor_set(trial.context,
                      (struct blame_scissor){true, {samples->at.x, samples->at.y, 1, 1}});
    if (!trial.replay ||
        blame_replay_open(&replay, trial.context, trial.write, samples, count, true))
        verdict = judge(&trial);
    if (trial.replay)
        blame_replay_close(&replay);
    blame_scissor_set(trial.context, trial.scissor);
    keep_tests(&trial, TEST_COUNT);
    allow_writes(&trial, true);
    return verdict;
}

// The stencil and depth tests cannot be tried. But under a strict depth test, a fragment that
// passes changes the depth. So if the draw goes on to change nothing, that test stopped it.
static struct blame_verdict run_uncounted(struct trial trial, const struct blame_sample *samples,
                                          size_t count)
{
    struct blame_verdict verdict = {.untried = blame_counted};
    struct blame_uncounted probe;
    bool stencil = trial.enabled[STENCIL_TEST];
    trial.enabled[STENCIL_TEST] = false;
    trial.uncounted = &probe;
    if (blame_uncounted_open(&probe, trial.context, trial.write, samples->at))
        verdict = judge(&trial);
    keep_tests(&trial, TEST_COUNT);
    blame_uncounted_close(&probe);
    if (!verdict.passes || !(stencil || trial.enabled[DEPTH_TEST]))
        return verdict;
    GLint function = gl_integer(trial.context->gl, GL_DEPTH_FUNC);
    bool strict = !stencil && trial.depth_mask && (function == GL_LESS || function == GL_GREATER);
    for (size_t i = 0; strict && i < count; i++)
        if (samples[i].slot->image.aspect == GL_DEPTH && samples[i].before.encoding &&
            samples[i].slot->image.samples < 2)
            return (struct blame_verdict){.reason = tests[DEPTH_TEST].reason};
    return (struct blame_verdict){.untried = blame_counted};
}

struct blame_verdict blame_try(struct blame_context *context, const struct blame_write *write,
                               const struct blame_sample *samples, size_t count)
{
    if (context->gl->version >= 30 && context->gl->IsEnabled(GL_RASTERIZER_DISCARD))
        return (struct blame_verdict){0};
    struct trial trial = {.context = context, .write = write};
    note_state(&trial, samples->at);
    bool writes_depth = trial.enabled[DEPTH_TEST] && trial.depth_mask;
    const char *obstacle = blame_repeat_obstacle(context, write);
    bool uncounted = obstacle == blame_counted && blame_uncounted_is_possible(context, write);
    if (obstacle && !uncounted)
        return (struct blame_verdict){.writes_depth = writes_depth,
                                      .untried = obstacle,
                                      .nothing_rejects =
                                          !could_be_rejected(&trial, samples, count)};
    struct blame_verdict verdict = (uncounted ? run_uncounted : run)(trial, samples, count);
    if (context->condition && !verdict.passes && !verdict.reason)
        verdict.untried = "conditional rendering may have skipped it";
    for (size_t i = 0; i < count; i++) {
        const struct blame_slot *slot = samples[i].slot;
        if (verdict.passes && masks_colour(&trial, &samples[i]))
            verdict.reason = COLOUR_MASK;
        if (verdict.passes && slot->image.aspect == GL_COLOR && slot->draw_buffer >= 0)
            verdict.writes_colour |= memchr(trial.colour_masks[slot->draw_buffer], GL_TRUE, 4) != 0;
        if (slot->image.aspect == GL_DEPTH && verdict.reason == tests[DEPTH_TEST].reason &&
            blame_replay_is_possible(context, write))
            verdict.fragment_depth = measure_depth(&trial, &samples[i]);
    }
    verdict.writes_depth = writes_depth;
    return verdict;
}

bool blame_put_verdict(struct blame_text *text, const struct blame_sample *samples, size_t count)
{
    const struct blame_verdict *verdict = &samples->verdict;
    // A draw that passed may have had its colour masked in order to write stencil alone, and one
    // that failed may still have changed the stencil.
    GLenum also_allowed = verdict->reason == COLOUR_MASK ? GL_DEPTH
                          : verdict->reason              ? GL_STENCIL
                                                         : GL_NONE;
    for (size_t i = 0; i < count; i++)
        if (blame_sample_changed(&samples[i]) && samples[i].slot->image.aspect != also_allowed)
            return false;
    if (verdict->untried && !verdict->nothing_rejects)
        blame_put_text(text, "untried", verdict->untried);
    if (!verdict->reason)
        return false;
    blame_open(text, "rejected", '{');
    blame_put_text(text, "reason", verdict->reason);
    if (verdict->by)
        blame_put_text(text, "by", verdict->by);
    if (verdict->face)
        blame_put_text(text, "face", verdict->face);
    blame_put_value(text, "fragment_depth", &verdict->fragment_depth);
    blame_close(text, '}');
    return true;
}
