#include "inspector/profile/summary.h"

#include "inspector/profile/calls.h"
#include "inspector/profile/passes.h"

typedef struct summary {
    profile_result *profile;
    series known[TIME_COUNT]; // the profile's samples, without the NaNs
    double whole_frames_ms;
    pass_table passes;
} summary;

static void measure_whole(const timed_frame *frame, double nanoseconds[TIME_COUNT])
{
    const struct profile_frame *times = &frame->times;
    nanoseconds[TIME_FRAME] = (double)frame->length_ns;
    nanoseconds[TIME_CPU] = (double)PXI_MAX(times->drawn_ns - times->start_ns - times->own_ns, 0);
    nanoseconds[TIME_PRESENT] = (double)(times->end_ns - times->drawn_ns);
    FOR_EACH (const work, from, frame->works)
        nanoseconds[TIME_GPU] += (double)from->head->gpu_ns;
}

// Returns whether the group ran. Its frame time is that of the slower of the two processors.
static bool measure_group(const timed_frame *frame, const char *group,
                          double nanoseconds[TIME_COUNT])
{
    bool ran = false;
    FOR_EACH (const work, from, frame->works) {
        FOR_EACH (const struct profile_span, span, from->spans) {
            if (group_relate(span_path(from, span), group) != GROUP_ITSELF)
                continue;
            ran = true;
            nanoseconds[TIME_FRAME] += (double)(span->cpu_end_ns - span->cpu_start_ns);
            nanoseconds[TIME_CPU] += (double)span_cpu_ns(span);
            nanoseconds[TIME_GPU] += (double)span->gpu_ns;
        }
    }
    nanoseconds[TIME_FRAME] = PXI_MAX(nanoseconds[TIME_FRAME], nanoseconds[TIME_GPU]);
    return ran;
}

double summary_gpu_ms(const timed_frame *frame, const char *group)
{
    double nanoseconds[TIME_COUNT] = {0};
    if (group)
        measure_group(frame, group, nanoseconds);
    else
        measure_whole(frame, nanoseconds);
    return nanoseconds[TIME_GPU] / NANOSECONDS_IN_A_MS;
}

static void add_time(summary *all, time_kind kind, double milliseconds, uint32_t frame)
{
    time_figures *figures = &all->profile->times[kind];
    LIST_ADD(all->profile->samples[kind], milliseconds);
    if (isnan(milliseconds))
        return;
    if (!figures->is_known || milliseconds > figures->max) {
        figures->max = milliseconds;
        figures->worst_frame = frame;
    }
    figures->is_known = true;
    LIST_ADD(all->known[kind], milliseconds);
}

static void add_frame(summary *all, const timings *run, const timed_frame *frame)
{
    profile_result *profile = all->profile;
    double nanoseconds[TIME_COUNT] = {0};
    if (!profile->group)
        measure_whole(frame, nanoseconds);
    else if (!measure_group(frame, profile->group, nanoseconds))
        return;
    if (frame->has_gpu_time)
        passes_add_frame(&all->passes, frame);
    else
        nanoseconds[TIME_GPU] = NAN;
    all->whole_frames_ms += (double)frame->length_ns / NANOSECONDS_IN_A_MS;
    LIST_ADD(profile->run_numbers, profile->runs);
    LIST_ADD(profile->frame_numbers, frame->times.index);
    for (time_kind kind = 0; kind < (profile->group ? TIME_PRESENT : TIME_COUNT); kind++)
        add_time(all, kind, nanoseconds[kind] / NANOSECONDS_IN_A_MS, frame->times.index);
    FOR_EACH (const work, from, frame->works)
        profile->timer = PXI_MAX(profile->timer, from->head->timer);
    calls_add_frame(profile, run, frame);
}

static void add_run(summary *all, const timings *run)
{
    all->profile->runs++;
    size_t starts[TIME_COUNT];
    for (time_kind kind = 0; kind < TIME_COUNT; kind++)
        starts[kind] = all->known[kind].count;
    FOR_EACH (const timed_frame, frame, run->frames)
        add_frame(all, run, frame);
    passes_end_run(&all->passes);
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        size_t added = all->known[kind].count - starts[kind];
        if (added)
            LIST_ADD(
                all->profile->times[kind].run_medians,
                rounded(series_median(&(series){all->known[kind].items + starts[kind], added})));
    }
}

static void finish_figures(time_figures *figures, const series *frames)
{
    figures->total = rounded(series_sum(frames));
    figures->mean = rounded(series_sum(frames) / (double)frames->count);
    figures->median = rounded(series_median(frames));
    figures->p95 = rounded(series_percentile(frames, 95));
    figures->p99 = rounded(series_percentile(frames, 99));
    figures->max = rounded(figures->max);
}

static bool explain_absent_group(const timings *run, const char *group, pxi_error *error)
{
    suggestion search = {.typed = group};
    FOR_EACH (const work, from, run->works) {
        FOR_EACH (const struct profile_span, span, from->spans) {
            suggestion_offer(&search, span_path(from, span));
            suggestion_offer(&search, basename(span_path(from, span)));
        }
    }
    if (search.best)
        return pxi_fail(error, "no measured frame has a group '%s'; did you mean '%s'?", group,
                        search.best);
    return pxi_fail(
        error, "no measured frame has a group '%s'; a profile without --group lists them", group);
}

bool summary_add(profile_result *profile, const timings *runs, size_t run_count, pxi_error *error)
{
    summary all = {profile, .passes.group = profile->group};
    for (size_t i = 0; i < run_count; i++)
        add_run(&all, &runs[i]);
    profile->frames = (uint32_t)all.known[TIME_FRAME].count;
    profile->timed_frames = (uint32_t)all.known[TIME_GPU].count;
    profile->fps = rounded(1000.0 * profile->frames / all.whole_frames_ms);
    profile->has_timings = true;
    profile->has_figures = profile->frames > 0;
    passes_finish(&all.passes, series_sum(&all.known[TIME_GPU]), profile);
    calls_finish(profile);
    for (time_kind kind = 0; kind < TIME_COUNT; kind++) {
        if (profile->times[kind].is_known)
            finish_figures(&profile->times[kind], &all.known[kind]);
        free(all.known[kind].items);
    }
    if (profile->timed_frames < profile->frames)
        capture_warn(&profile->run,
                     "%u of %u frames have no GPU time, because their timestamps never came or "
                     "the driver disowned them; they are left out of the GPU and pass figures",
                     profile->frames - profile->timed_frames, profile->frames);
    return profile->has_figures ||
           (profile->group ? explain_absent_group(runs, profile->group, error)
                           : pxi_fail(error, "no frame was measured"));
}
