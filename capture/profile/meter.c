#include "capture/profile/meter.h"

#include "capture/preload/hook.h"
#include "capture/profile/frames.h"

#include <stdatomic.h>

enum {
    CALLS_BETWEEN_STAMPS = 32,
    LONGEST_PLAIN_GAP_NS = 3000,   // time for a few cheap calls
    DRAWS_HURRIED = 16,            // after a longer gap
    SHORTEST_PAUSE_NS = 1000000,   // stopping the timer for less would cost too much
    LONGEST_QUIET_RUN_NS = 100000, // of other threads in a pause; about what stopping it costs
    // After so long inside calls, a driver may have filled its buffer and set to work unasked.
    LONGEST_HELD_BACK_NS = 8000000
};

static enum profile_timer choose_timer(const struct queries *queries)
{
    const char *asked = getenv(PROFILE_ENV_TIMER);
    const char *renderer = (const char *)queries->gl->GetString(GL_RENDERER);
    enum profile_timer timer = PROFILE_TIMER_OFF;
    while (timer < PROFILE_TIMER_COUNT && (!asked || strcmp(asked, profile_timer_name(timer)) != 0))
        timer++;
    if (timer == PROFILE_TIMER_COUNT)
        return queries->timestamp_bits && !profile_is_software(renderer) ? PROFILE_TIMER_QUERY
                                                                         : PROFILE_TIMER_FINISH;
    if (queries->timestamp_bits || timer == PROFILE_TIMER_OFF || timer == PROFILE_TIMER_FINISH)
        return timer;
    hook_problem("the program's context has no timestamp queries; use --timer finish");
    return PROFILE_TIMER_OFF;
}

void meter_open(struct meter *meter, struct hook_context *context)
{
    static _Atomic uint32_t tracks;
    *meter = (struct meter){.context = context, .track = tracks++};
    checks_set_aside(context);
    queries_load(&meter->queries, &context->gl);
    checks_discard_own(context);
    meter->is_list = (__typeof__(meter->is_list))context->gl.resolve("glIsList");
    meter->timer = choose_timer(&meter->queries);
    if (getenv(PROFILE_ENV_FRAMES_ONLY)) {
        meter->finishes_frames = meter->timer == PROFILE_TIMER_FINISH;
        meter->timer = PROFILE_TIMER_OFF;
    }
    meter->works_on_threads = meter->pauses_are_quiet =
        meter->timer == PROFILE_TIMER_FINISH &&
        threads_rasterise((const char *)context->gl.GetString(GL_RENDERER));
    meter->queries.has_disjoint_flag &= meter->timer != PROFILE_TIMER_FINISH;
    meter->queries.counts_primitives &= meter->timer != PROFILE_TIMER_OFF;
    frames_start();
}

void meter_close(struct meter *meter)
{
    if (meter->batch)
        batch_free(meter->batch);
    queries_abandon(&meter->queries);
}

struct batch *meter_batch(struct meter *meter, int depth)
{
    struct batch *batch = meter->batch;
    if (batch && batch->head.frame == frames_current() && !batch_is_full(batch))
        return batch;
    if (batch)
        meter_deliver(meter, false);
    batch = meter->batch = batch_create(frames_current(), meter->track);
    const struct group_stack *groups = &meter->context->groups;
    for (int level = 1; level <= depth; level++)
        batch_open_span(batch, groups->path,
                        level < groups->depth ? groups->parent_length[level] : strlen(groups->path),
                        true, profile_now());
    return batch;
}

void meter_seal(struct meter *meter)
{
    struct batch *batch = meter->batch;
    if (!batch)
        return;
    meter_end_part(meter);
    meter->pauses.latest_end = 0; // a pause after the swap is not the frame's
    while (batch->span != PROFILE_NONE)
        batch_close_span(batch, profile_now());
    queries_await(&meter->queries, batch);
    meter->batch = NULL;
}

// Swapping a pbuffer does not make a software renderer do the frame's work.
void meter_end_frame(struct meter *meter)
{
    meter_seal(meter);
    if (meter->finishes_frames)
        meter->context->gl.Finish();
}

void meter_add_own_time(struct meter *meter, int64_t nanoseconds)
{
    meter->occupied_ns += nanoseconds;
    frames_add_own_time(nanoseconds);
    if (meter->batch)
        batch_add_own_time(meter->batch, nanoseconds);
}

void meter_deliver(struct meter *meter, bool wait)
{
    meter_seal(meter);
    int64_t start = profile_now();
    queries_collect(&meter->queries, wait);
    meter_add_own_time(meter, profile_now() - start);
}

static GLuint stamp(struct meter *meter)
{
    int64_t start = profile_now();
    bool flushes = meter->timer == PROFILE_TIMER_FLUSH;
    if (flushes)
        meter->context->gl.Flush();
    GLuint query = queries_stamp(&meter->queries);
    if (flushes)
        meter->context->gl.Flush();
    meter_add_own_time(meter, profile_now() - start);
    return query;
}

// Ending a stretch costs a round trip to the renderer's threads, which would add up over many
// pauses. Returns whether the stretch can go on instead.
static bool watch_pause(struct meter *meter)
{
    if (!meter->pauses_are_quiet || meter->may_draw_in_gap)
        return false;
    int64_t start = profile_now();
    meter->watches_pause = threads_update();
    meter->others_before_pause_ns = threads_times().others_ns;
    meter_add_own_time(meter, profile_now() - start);
    return meter->watches_pause;
}

// What other threads did may have been the stretch's work, so it counts. It may also have been the
// program's, so later stretches end before their pauses.
static void end_watch(struct meter *meter, int64_t gap)
{
    int64_t start = profile_now();
    int64_t others =
        threads_update() ? threads_times().others_ns - meter->others_before_pause_ns : gap;
    if (others > 0)
        meter->stretch_busy_ns += others < gap ? others : gap;
    meter->pauses_are_quiet = others <= LONGEST_QUIET_RUN_NS;
    meter->watches_pause = false;
    meter_add_own_time(meter, profile_now() - start);
}

// Looks at the time that has passed outside the driver since the last call that gave work.
static void end_gap(struct meter *meter)
{
    int64_t gap = pauses_gap(&meter->pauses, profile_now() - meter->occupied_ns);
    if (meter->watches_pause)
        end_watch(meter, gap);
    if (gap > LONGEST_PLAIN_GAP_NS)
        meter->draws_to_hurry = DRAWS_HURRIED;
    if (gap >= SHORTEST_PAUSE_NS) {
        pauses_note(&meter->pauses);
        meter->stretch.idle_ns += meter->in_stretch ? gap : 0;
    } else if (meter->in_stretch && meter->may_draw_in_gap) {
        meter_add_call_time(meter, gap);
    }
}

// Mesa draws the vertices of immediate mode in some later call, which the hook may not see. Making
// it draw them at once costs a little, so that is done only where the gaps are too long to count.
static void hurry_vertices(struct meter *meter)
{
    meter->may_draw_in_gap = meter->draws_to_hurry == 0;
    if (meter->may_draw_in_gap)
        return;
    meter->draws_to_hurry--;
    int64_t start = profile_now();
    meter->is_list(0); // it answers only after drawing them
    meter_add_call_time(meter, profile_now() - start);
}

void meter_begin_work(struct meter *meter, uint32_t tally)
{
    struct batch *batch = meter->batch;
    if (meter->timer == PROFILE_TIMER_OFF)
        return;
    end_gap(meter);
    if (tally != PROFILE_NONE)
        meter_end_stretch(meter);
    if (meter->in_stretch)
        return;
    if (batch->head.timer == PROFILE_TIMER_OFF) {
        batch->head.timer = meter->timer;
        batch->head.frame = frames_promise_work();
    }
    meter->in_stretch = true;
    meter->stretch = (struct measurement){.span = batch->span, .tally = tally};
    if (meter->timer != PROFILE_TIMER_FINISH)
        meter->stretch.queries[0] = stamp(meter);
    meter->stretch_start = profile_now();
    meter->stretch_busy_ns = 0;
}

void meter_add_call_time(struct meter *meter, int64_t nanoseconds)
{
    meter->occupied_ns += nanoseconds;
    meter->stretch_busy_ns += nanoseconds;
}

// Timestamps are cheap, but not so cheap that thousands of draws can have two each.
static bool can_afford_stamps(const struct meter *meter)
{
    uint32_t calls = meter->pauses.calls;
    return meter->timer == PROFILE_TIMER_QUERY &&
           (calls <= CALLS_BETWEEN_STAMPS || calls % CALLS_BETWEEN_STAMPS == 0);
}

void meter_end_work(struct meter *meter, enum work_state state)
{
    if (!meter->in_stretch)
        return;
    meter->may_draw_in_gap = false;
    if (state == WORK_PUT_OFF && meter->timer != PROFILE_TIMER_QUERY)
        hurry_vertices(meter);
    bool will_pause =
        pauses_expect(&meter->pauses, meter->batch->head.frame, profile_now() - meter->occupied_ns);
    bool may_have_begun = state == WORK_SUBMITTED || meter->stretch_busy_ns > LONGEST_HELD_BACK_NS;
    if (may_have_begun || meter->stretch.tally != PROFILE_NONE || can_afford_stamps(meter) ||
        (will_pause && !watch_pause(meter)))
        meter_end_stretch(meter);
    // A timestamp that stayed behind the work before it would be taken after the pause.
    if (meter->timer == PROFILE_TIMER_QUERY && (will_pause || may_have_begun)) {
        int64_t start = profile_now();
        meter->context->gl.Flush();
        meter_add_own_time(meter, profile_now() - start);
    }
}

static void end_with_stamp(struct meter *meter)
{
    struct measurement *stretch = &meter->stretch;
    int64_t now = profile_now();
    // The first timestamp has been flushed ahead of the work, so even short gaps come after it.
    if (meter->timer == PROFILE_TIMER_FLUSH)
        stretch->idle_ns = now - meter->stretch_start - meter->stretch_busy_ns;
    if (stretch->idle_ns) {
        stretch->ended_at = queries_clock(&meter->queries);
        meter_add_own_time(meter, profile_now() - now);
    }
    stretch->queries[1] = stamp(meter);
    batch_expect(meter->batch, *stretch);
}

// Waits for the stretch's work and adds that to its time. Returns how long the thread was held up.
static int64_t finish(struct meter *meter)
{
    int64_t start = profile_now();
    struct thread_times before =
        meter->works_on_threads ? threads_times() : (struct thread_times){0};
    meter->context->gl.Finish();
    int64_t waited = profile_now() - start;
    meter->stretch_busy_ns +=
        meter->works_on_threads ? threads_running_part(before, waited) : waited;
    return profile_now() - start;
}

static void end_with_finish(struct meter *meter)
{
    int64_t waited = finish(meter), finished = profile_now();
    meter_add_own_time(meter, waited);
    frames_note_wait(waited);
    batch_add_time(meter->batch, &meter->stretch, finished - meter->stretch_busy_ns, finished);
}

void meter_end_stretch(struct meter *meter)
{
    meter_end_counting(meter);
    if (!meter->in_stretch)
        return;
    end_gap(meter);
    meter->in_stretch = false;
    if (meter->timer == PROFILE_TIMER_FINISH)
        end_with_finish(meter);
    else
        end_with_stamp(meter);
}

int64_t meter_wait_for_program(struct meter *meter)
{
    if (meter->timer != PROFILE_TIMER_FINISH || !meter->in_stretch)
        return 0;
    if (meter->watches_pause)
        end_gap(meter);
    int64_t waited = finish(meter);
    meter->occupied_ns += waited;
    return waited;
}

void meter_end_part(struct meter *meter)
{
    end_gap(meter);
    meter_end_stretch(meter);
    meter->pauses.part_has_ended = true;
    meter->draws_to_hurry = DRAWS_HURRIED;
}

bool meter_begin_counting(struct meter *meter, uint32_t tally)
{
    GLuint query = meter->counting ? 0 : queries_begin_counting(&meter->queries);
    if (query) {
        batch_expect(meter->batch,
                     (struct measurement){{query}, .tally = tally, .counts_primitives = true});
        meter->counting = true;
    }
    return meter->counting;
}

void meter_end_counting(struct meter *meter)
{
    if (meter->counting)
        queries_end_counting(&meter->queries);
    meter->counting = false;
}

// Outside core profiles a program may use a name that it never generated.
void meter_give_way(struct meter *meter, const GLuint *names, GLsizei count)
{
    for (GLsizei i = 0; names && i < count; i++)
        if ((names[i] && meter->in_stretch && names[i] == meter->stretch.queries[0]) ||
            queries_hold(meter->batch, names[i]) || queries_hold(meter->queries.oldest, names[i]))
            meter_deliver(meter, true);
}
