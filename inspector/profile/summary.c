#include "inspector/profile/summary.h"

#include "base/size.h"
#include "inspector/profile/calls.h"
#include "inspector/profile/passes.h"
#include "inspector/profile/series.h"
#include "inspector/support/memory.h"
#include "inspector/support/words.h"

#include <stdarg.h>

enum {
    WALL,
    CPU,
    GPU,
    PRESENT,
    CLOCK_COUNT
};
static const char *const clock_keys[CLOCK_COUNT] = {"frame_ms", "cpu_ms", "gpu_ms", "present_ms"};

typedef struct clock_times {
    series frames, run_medians;
    size_t run_start; // in `frames`
    double worst;
    uint32_t worst_frame;
} clock_times;

typedef struct summary {
    const char *group;
    clock_times clocks[CLOCK_COUNT];
    double whole_frames_ms;
    uint32_t timer;
    json_t *samples;
    pass_table *passes;
    call_table calls;
} summary;

static json_t *list_in(json_t *document, const char *key)
{
    if (!json_object_get(document, key))
        json_object_set_new(document, key, json_array());
    return json_object_get(document, key);
}

void profile_warn(json_t *document, const char *format, ...)
{
    char text[sizeof(pxi_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_array_append_new(list_in(document, "warnings"), json_text(text));
}

void profile_fail(json_t *document, const char *failure, char *reason)
{
    json_t *failures = list_in(document, "failures");
    json_array_append_new(failures, json_string(failure));
    json_array_append_new(list_in(document, "reasons"), json_text(reason));
    json_object_set(document, "status", json_array_get(failures, 0));
    json_object_set_new(document, "passed", json_false());
    free(reason);
}

static void measure_whole(const timed_frame *frame, double nanoseconds[CLOCK_COUNT])
{
    const struct profile_frame *times = &frame->times;
    nanoseconds[WALL] = (double)(times->end_ns - times->start_ns);
    nanoseconds[CPU] = (double)PXI_MAX(times->drawn_ns - times->start_ns - times->own_ns, 0);
    nanoseconds[PRESENT] = (double)(times->end_ns - times->drawn_ns);
    for (size_t w = 0; w < frame->work_count; w++)
        nanoseconds[GPU] += (double)frame->works[w].head->gpu_ns;
}

// Whether the group ran. It takes as long as the slower of the two processors needs for it.
static bool measure_group(const timed_frame *frame, const char *group,
                          double nanoseconds[CLOCK_COUNT])
{
    bool ran = false;
    for (size_t w = 0; w < frame->work_count; w++) {
        const work *from = &frame->works[w];
        for (uint32_t i = 0; i < from->head->span_count; i++) {
            const struct profile_span *span = &from->spans[i];
            if (group_relate(work_path(from, i), group) != GROUP_ITSELF)
                continue;
            ran = true;
            nanoseconds[WALL] += (double)(span->cpu_end_ns - span->cpu_start_ns);
            nanoseconds[CPU] += (double)span_cpu_ns(span);
            nanoseconds[GPU] += (double)span->gpu_ns;
        }
    }
    nanoseconds[WALL] = PXI_MAX(nanoseconds[WALL], nanoseconds[GPU]);
    return ran;
}

static void add_time(clock_times *clock, double milliseconds, uint32_t frame)
{
    if (clock->frames.count == 0 || milliseconds > clock->worst) {
        clock->worst = milliseconds;
        clock->worst_frame = frame;
    }
    series_add(&clock->frames, milliseconds);
}

static void add_frame(summary *all, const timings *run, const timed_frame *frame)
{
    double nanoseconds[CLOCK_COUNT] = {0};
    if (!all->group)
        measure_whole(frame, nanoseconds);
    else if (!measure_group(frame, all->group, nanoseconds))
        return;
    all->whole_frames_ms +=
        (double)(frame->times.end_ns - frame->times.start_ns) / NANOSECONDS_IN_A_MS;
    json_array_append_new(list_in(all->samples, "frame"), json_integer(frame->times.index));
    for (int clock = 0; clock < (all->group ? PRESENT : CLOCK_COUNT); clock++) {
        double milliseconds = nanoseconds[clock] / NANOSECONDS_IN_A_MS;
        bool known = clock != GPU || frame->has_gpu_time;
        if (known)
            add_time(&all->clocks[clock], milliseconds, frame->times.index);
        json_array_append_new(list_in(all->samples, clock_keys[clock]),
                              known ? json_rounded(milliseconds) : json_null());
    }
    for (size_t w = 0; w < frame->work_count; w++)
        all->timer = PXI_MAX(all->timer, frame->works[w].head->timer);
    calls_add_frame(&all->calls, frame, run->places);
    if (frame->has_gpu_time)
        passes_add_frame(all->passes, frame);
}

static void add_run(summary *all, const timings *run)
{
    for (size_t i = 0; i < run->frame_count; i++)
        add_frame(all, run, &run->frames[i]);
    passes_end_run(all->passes);
    for (clock_times *clock = all->clocks; clock < all->clocks + CLOCK_COUNT; clock++) {
        size_t added = clock->frames.count - clock->run_start;
        if (added)
            series_add(&clock->run_medians,
                       series_median(&(series){clock->frames.values + clock->run_start, added}));
        clock->run_start = clock->frames.count;
    }
}

static json_t *describe_clock(const clock_times *clock)
{
    const series *frames = &clock->frames;
    json_t *figures = json_object();
    json_set_rounded(figures, "mean", series_sum(frames) / (double)frames->count);
    json_set_rounded(figures, "median", series_median(frames));
    json_set_rounded(figures, "p95", series_percentile(frames, 95));
    json_set_rounded(figures, "p99", series_percentile(frames, 99));
    json_set_rounded(figures, "max", clock->worst);
    json_set_number(figures, "worst_frame", clock->worst_frame);
    json_set_rounded(figures, "total", series_sum(frames));
    json_object_set_new(figures, "run_medians_ms", series_to_json(&clock->run_medians));
    return figures;
}

static void describe(summary *all, size_t run_count, json_t *document)
{
    size_t frames = all->clocks[WALL].frames.count, timed = all->clocks[GPU].frames.count;
    if (all->group)
        json_set_text(document, "group", all->group);
    json_set_text(document, "timer", profile_timer_name(all->timer));
    json_set_number(document, "runs", (double)run_count);
    json_set_number(document, "frames", (double)frames);
    json_set_number(document, "timed_frames", (double)timed);
    json_set_rounded(document, "fps", 1000 * (double)frames / all->whole_frames_ms);
    for (int clock = 0; clock < CLOCK_COUNT; clock++)
        if (all->clocks[clock].frames.count)
            json_object_set_new(document, clock_keys[clock], describe_clock(&all->clocks[clock]));
    json_object_set_new(document, "passes",
                        passes_describe(all->passes, timed, series_sum(&all->clocks[GPU].frames)));
    if (timed < frames)
        profile_warn(document,
                     "%zu of %zu frames have no GPU time, because their timestamps never came or "
                     "the driver disowned them; they are left out of the GPU and pass figures",
                     frames - timed, frames);
}

static bool explain_absent_group(const timings *run, const char *group, pxi_error *error)
{
    suggestion search = {.typed = group};
    const char *any = NULL;
    for (size_t w = 0; w < run->work_count; w++) {
        for (uint32_t i = 0; i < run->works[w].head->span_count; i++) {
            any = work_path(&run->works[w], i);
            suggestion_offer(&search, any);
            suggestion_offer(&search, basename(any));
        }
    }
    if (search.best)
        return pxi_fail(error, "no measured frame has a group '%s'; did you mean '%s'?", group,
                        search.best);
    return pxi_fail(error, "no measured frame has a group '%s'; %s", group,
                    any ? "a profile without --group lists them" : "the program names none");
}

bool summary_add(json_t *document, const timings *runs, size_t run_count, const char *group,
                 pxi_error *error)
{
    summary all = {group, .samples = json_object(), .passes = passes_create(group),
                   .calls = calls_create(group)};
    for (size_t i = 0; i < run_count; i++)
        add_run(&all, &runs[i]);
    size_t frames = all.clocks[WALL].frames.count;
    if (frames)
        describe(&all, run_count, document);
    calls_finish(&all.calls, frames, document);
    json_object_set_new(document, "samples", all.samples);
    passes_free(all.passes);
    for (int clock = 0; clock < CLOCK_COUNT; clock++) {
        series_release(&all.clocks[clock].frames);
        series_release(&all.clocks[clock].run_medians);
    }
    return frames || (group ? explain_absent_group(runs, group, error)
                            : pxi_fail(error, "no frame was measured"));
}
