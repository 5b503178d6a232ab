// Follows the program's calls for `pixinspect profile`, and tells the meter what they mean.
#include "capture/preload/extension.h"

#include "capture/preload/osmesa.h"
#include "capture/profile/draws.h"
#include "capture/profile/frames.h"
#include "capture/profile/inference.h"

struct profiler {
    struct meter meter;
    struct inference inference;
    void (*scissor)(GLint, GLint, GLsizei, GLsizei);
    bool presents;  // else the program may never come back to this context
    bool restarts;  // primitive restart has been on
    bool compiling; // the hook's GL calls would end up in a display list
    bool executing; // ... and the program's are carried out as well
    bool in_begin;  // between glBegin and glEnd, which are timed as one call

    uint32_t tally; // of the call in progress, or PROFILE_NONE
    int64_t call_start;
};

static bool times_each_call, cuts_raster, frames_only;

static bool is_getter(enum gl_call_id id)
{
    return id == CALL_glGetBooleanv || id == CALL_glGetIntegerv || id == CALL_glGetInteger64v ||
           id == CALL_glGetFloatv || id == CALL_glGetDoublev || id == CALL_glIsEnabled;
}

// A replayer skips the recording's questions about state, and asks its own.
static bool watches(enum gl_call_id id, enum gl_call_kind kind)
{
    times_each_call = getenv(PROFILE_ENV_EACH_CALL) != NULL;
    cuts_raster = getenv(PROFILE_ENV_NO_RASTER) != NULL;
    frames_only = getenv(PROFILE_ENV_FRAMES_ONLY) != NULL;
    if (hook_config.flags & CAPTURE_REPLAYING && (is_getter(id) || id == CALL_glGetError))
        return false;
    return kind != CALL_DEBUG && kind != CALL_UNFOLLOWED && !frames_only;
}

static bool draws(const struct gl_call *call)
{
    return call->kind == CALL_DRAW || call->kind == CALL_BEGIN;
}

static bool rasterises(const struct gl_call *call)
{
    return draws(call) || call->kind == CALL_CLEAR || call->kind == CALL_BLIT;
}

// A software renderer may do the work that it has put off in any of these, or wait for it.
static bool may_take_gpu_time(const struct gl_call *call)
{
    return call->kind != CALL_STATE && call->kind != CALL_SHADER &&
           call->id != CALL_glClientWaitSync;
}

static bool stalls(const struct gl_api *gl, const struct gl_call *call)
{
    switch (call->id) {
    case CALL_glGetError:
    case CALL_glGetBufferSubData:
    case CALL_glGetNamedBufferSubData:
        return true;
    case CALL_glFinish:
        return hook_config.boundary != CAPTURE_BOUNDARY_FINISH &&
               !(hook_config.boundary == CAPTURE_BOUNDARY_SWAP && osmesa_is_current());
    default:
        return call->kind == CALL_READ && hook_config.boundary != CAPTURE_BOUNDARY_READ &&
               !(gl->pack_buffers && gl_integer(gl, GL_PIXEL_PACK_BUFFER_BINDING));
    }
}

static void make_room_for_query(struct meter *meter, const struct gl_call *call)
{
    meter_end_counting(meter);
    if (call->id == CALL_glQueryCounter || call->id == CALL_glIsQuery)
        meter_give_way(meter, call->arguments[0], 1);
    else if (call->id == CALL_glBeginQuery)
        meter_give_way(meter, call->arguments[1], 1);
    else if (call->id == CALL_glBeginQueryIndexed)
        meter_give_way(meter, call->arguments[2], 1);
    else if (call->id == CALL_glDeleteQueries)
        meter_give_way(meter, CALL_ARGUMENT(call, 1, const GLuint *),
                       CALL_ARGUMENT(call, 0, GLsizei));
}

static void count_draw(struct profiler *profiler, const struct gl_call *call)
{
    struct draw_size size = draws_measure(call, profiler->restarts);
    if (size.known)
        meter_end_counting(&profiler->meter);
    bool counted = size.known || (!profiler->compiling &&
                                  meter_begin_counting(&profiler->meter, profiler->tally));
    struct profile_tally *tally = &profiler->meter.batch->tallies[profiler->tally];
    tally->draws += size.draws;
    tally->primitives += size.primitives;
    tally->uncounted_draws += counted ? 0 : size.draws;
}

static void prepare_work(struct profiler *profiler, const struct gl_call *call)
{
    struct meter *meter = &profiler->meter;
    meter->batch->tallies[profiler->tally].flags |=
        (rasterises(call) ? PROFILE_CALL_RASTERISES : 0) |
        (call->kind == CALL_COMPUTE ? PROFILE_CALL_COMPUTES : 0);
    if (!profiler->compiling)
        meter_begin_work(meter,
                         times_each_call || frames_time_draws() ? profiler->tally : PROFILE_NONE);
    if (draws(call))
        count_draw(profiler, call);
    else
        meter_end_counting(meter);
    // Rasterizer discard or an empty scissor would let the driver skip more than the pixels.
    if (cuts_raster && rasterises(call) && !profiler->compiling) {
        meter->context->gl.Enable(GL_SCISSOR_TEST);
        profiler->scissor(0, 0, 1, 1);
    }
}

static bool flushes(const struct gl_call *call)
{
    return call->id == CALL_glFlush || call->id == CALL_glFinish;
}

static bool may_flush(const struct gl_call *call)
{
    return flushes(call) || call->id == CALL_glFenceSync;
}

// A GPU may do the copying of a buffer upload, and timestamps around the draws alone would miss it.
static bool is_timed_upload(const struct profiler *profiler, const struct gl_call *call)
{
    bool maps = call->result != NULL;
    return call->kind == CALL_BUFFER && !maps && profiler->meter.timer == PROFILE_TIMER_QUERY &&
           !profiler->compiling;
}

static uint32_t tally_of(struct profiler *profiler, const struct gl_call *call, bool is_stall)
{
    struct meter *meter = &profiler->meter;
    struct batch *batch = meter_batch(meter, meter->context->groups.depth);
    if (!draws(call) || !frames_time_draws() || profiler->compiling)
        return batch_tally(batch, call->id, is_stall ? call->caller : NULL);
    int64_t start = profile_now();
    char program[TARGET_LABEL_SIZE];
    targets_name_program(meter->context, program);
    frames_count_timed_draw();
    uint32_t tally = batch_tally_draw(batch, call, program);
    meter_add_own_time(meter, profile_now() - start);
    return tally;
}

static void before(struct hook_context *context, struct gl_call *call)
{
    struct profiler *profiler = context->extension_state;
    struct meter *meter = &profiler->meter;
    if (profiler->in_begin)
        return;
    profiler->tally = PROFILE_NONE;
    if (profiler->compiling && !profiler->executing && rasterises(call))
        return;
    if (call->kind == CALL_QUERY && !profiler->compiling)
        make_room_for_query(meter, call);
    // A timestamp goes out with the program's flush; a wait must not take the program's away.
    if (call->id == CALL_glNewList || (may_flush(call) && meter->timer != PROFILE_TIMER_FINISH))
        meter_end_stretch(meter);

    bool gives_work = activity_of(call) != ACTIVITY_NONE, is_stall = stalls(&context->gl, call);
    // A read waits for the drawing before it. That is the drawing's GPU time and the read's CPU
    // time.
    int64_t waited = gives_work && is_stall ? meter_wait_for_program(meter) : 0;
    if (gives_work && !profiler->compiling)
        inference_place(&profiler->inference, meter, call);
    profiler->tally = tally_of(profiler, call, is_stall);
    meter->batch->tallies[profiler->tally].cpu_ns += waited;
    if (gives_work)
        prepare_work(profiler, call);
    else if (is_timed_upload(profiler, call))
        meter_begin_work(meter, PROFILE_NONE);
    profiler->in_begin = call->id == CALL_glBegin;
    profiler->call_start = profile_now();
}

// Reading the flag clears it, so each of the two readers passes on what it saw.
static void share_disjoint_flag(struct meter *meter, const struct gl_call *call)
{
    bool owed = meter->queries.disjoint_owed, raised = false;
    void *answer = CALL_ARGUMENT(call, 1, void *);
#define SHARE(value) (raised = (value) != 0, (value) = raised || owed)
    if (call->id == CALL_glGetBooleanv)
        SHARE(*(GLboolean *)answer);
    else if (call->id == CALL_glGetIntegerv)
        SHARE(*(GLint *)answer);
    else if (call->id == CALL_glGetInteger64v)
        SHARE(*(GLint64 *)answer);
    else if (call->id == CALL_glGetFloatv)
        SHARE(*(GLfloat *)answer);
#undef SHARE
    meter->queries.disjoint_owed = false;
    if (raised) {
        meter_seal(meter);
        queries_disown(&meter->queries);
    }
}

static void follow_state(struct profiler *profiler, const struct gl_call *call)
{
    const struct gl_api *gl = &profiler->meter.context->gl;
    if (call->kind == CALL_LIST && gl->fixed_function) {
        profiler->compiling = gl_integer(gl, GL_LIST_INDEX) != 0;
        profiler->executing = gl_integer(gl, GL_LIST_MODE) == GL_COMPILE_AND_EXECUTE;
    } else if (call->id == CALL_glEnable) {
        GLenum name = CALL_ARGUMENT(call, 0, GLenum);
        profiler->restarts |=
            name == GL_PRIMITIVE_RESTART || name == GL_PRIMITIVE_RESTART_FIXED_INDEX;
    } else if (profiler->meter.queries.has_disjoint_flag && is_getter(call->id) &&
               CALL_ARGUMENT(call, 0, GLenum) == GL_GPU_DISJOINT_EXT) {
        share_disjoint_flag(&profiler->meter, call);
    }
}

// Drivers collect the vertices of immediate mode, and draw them when some state changes.
static enum work_state state_after(const struct gl_call *call, const struct profile_tally *tally)
{
    if (tally->flags & PROFILE_CALL_STALLS)
        return WORK_SUBMITTED;
    return call->id == CALL_glEnd || strncmp(call->name, "glRect", strlen("glRect")) == 0
               ? WORK_PUT_OFF
               : WORK_RECORDED;
}

static void after(struct hook_context *context, struct gl_call *call)
{
    struct profiler *profiler = context->extension_state;
    struct meter *meter = &profiler->meter;
    if (profiler->tally == PROFILE_NONE || (profiler->in_begin && call->id != CALL_glEnd))
        return;
    profiler->in_begin = false;
    struct profile_tally *tally = &meter->batch->tallies[profiler->tally];
    int64_t spent = profile_now() - profiler->call_start;
    tally->cpu_ns += spent;
    tally->count++;
    frames_count_call();
    profiler->tally = PROFILE_NONE;
    if (may_take_gpu_time(call))
        meter_add_call_time(meter, spent);
    if (flushes(call) && !profiler->presents)
        meter_deliver(meter, false);
    else if (may_flush(call))
        meter_end_stretch(meter);
    else if (activity_of(call) != ACTIVITY_NONE || is_timed_upload(profiler, call))
        meter_end_work(meter, state_after(call, tally));
    inference_follow(&profiler->inference, &context->gl, call);
    follow_state(profiler, call);
}

static void group_pushed(struct hook_context *context)
{
    struct profiler *profiler = context->extension_state;
    struct meter *meter = &profiler->meter;
    if (frames_only)
        return;
    inference_end_part(&profiler->inference, meter);
    const char *path = context->groups.path;
    batch_open_span(meter_batch(meter, context->groups.depth - 1), path, strlen(path), false,
                    profile_now());
}

static void group_popping(struct hook_context *context)
{
    struct profiler *profiler = context->extension_state;
    struct meter *meter = &profiler->meter;
    inference_end_part(&profiler->inference, meter);
    if (meter->batch)
        batch_close_span(meter->batch, profile_now());
}

static void context_enter(struct hook_context *context)
{
    if (context->extension_state)
        return;
    struct profiler *profiler = context->extension_state = profile_allocate(sizeof *profiler);
    meter_open(&profiler->meter, context);
    profiler->scissor = (__typeof__(profiler->scissor))context->gl.resolve("glScissor");
    profiler->tally = PROFILE_NONE;
}

static void context_leave(struct hook_context *context)
{
    struct profiler *profiler = context->extension_state;
    if (!profiler->in_begin)
        meter_deliver(&profiler->meter, frames_in_last());
}

static void context_free(struct hook_context *context)
{
    struct profiler *profiler = context->extension_state;
    if (profiler)
        meter_close(&profiler->meter);
    free(profiler);
}

static void frame_drawn(struct hook_context *context, const struct capture_ticket *ticket)
{
    (void)ticket;
    struct profiler *profiler = context->extension_state;
    profiler->presents = true;
    frames_given();
    meter_end_frame(&profiler->meter);
    frames_drawn();
}

// Only after the last frame is a result waited for.
static void frame_presented(struct hook_context *context, const struct capture_ticket *ticket)
{
    struct profiler *profiler = context->extension_state;
    bool last = frames_in_last();
    frames_presented(ticket);
    meter_deliver(&profiler->meter, last);
}

static const struct capture_extension profile_extension = {
    .name = PROFILE_EXTENSION,
    .watches = watches,
    .before = before,
    .after = after,
    .context_enter = context_enter,
    .context_leave = context_leave,
    .context_free = context_free,
    .group_pushed = group_pushed,
    .group_popping = group_popping,
    .frame_drawn = frame_drawn,
    .frame_presented = frame_presented,
};
CAPTURE_EXTENSION(profile_extension);
