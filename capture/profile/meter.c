#include "capture/profile/meter.h"

#include "capture/preload/hook.h"
#include "capture/profile/frames.h"

#include <stdatomic.h>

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
    meter->timer = choose_timer(&meter->queries);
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
    meter_end_stretch(meter);
    while (batch->span != PROFILE_NONE)
        batch_close_span(batch, profile_now());
    queries_await(&meter->queries, batch);
    meter->batch = NULL;
}

static void add_own_time(struct meter *meter, int64_t nanoseconds)
{
    frames_add_own_time(nanoseconds);
    if (meter->batch)
        batch_add_own_time(meter->batch, nanoseconds);
}

void meter_deliver(struct meter *meter, bool wait)
{
    meter_seal(meter);
    int64_t start = profile_now();
    queries_collect(&meter->queries, wait);
    add_own_time(meter, profile_now() - start);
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
    add_own_time(meter, profile_now() - start);
    return query;
}

void meter_begin_stretch(struct meter *meter, uint32_t tally)
{
    struct batch *batch = meter->batch;
    if (meter->in_stretch || meter->timer == PROFILE_TIMER_OFF)
        return;
    if (batch->head.timer == PROFILE_TIMER_OFF) {
        batch->head.timer = meter->timer;
        batch->head.frame = frames_promise_work();
    }
    meter->in_stretch = true;
    meter->stretch = (struct measurement){.span = batch->span, .tally = tally};
    if (meter->timer == PROFILE_TIMER_FINISH)
        meter->stretch_start = profile_now();
    else
        meter->stretch.queries[0] = stamp(meter);
}

void meter_end_stretch(struct meter *meter)
{
    meter_end_counting(meter);
    if (!meter->in_stretch)
        return;
    meter->in_stretch = false;
    if (meter->timer != PROFILE_TIMER_FINISH) {
        meter->stretch.queries[1] = stamp(meter);
        batch_expect(meter->batch, meter->stretch);
        return;
    }
    int64_t issued = profile_now();
    meter->context->gl.Finish();
    int64_t finished = profile_now();
    add_own_time(meter, finished - issued);
    batch_add_time(meter->batch, &meter->stretch, meter->stretch_start, finished);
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
