#include "inspector/profile/bottleneck.h"

#include "inspector/profile/passes.h"
#include "inspector/profile/summary.h"

// The share of a pass's time that is left without rasterisation. Cutting that off also drops some
// of the triangle set-up, so even a pass that draws no pixel keeps less than all.
#define VERTEX_BOUND_FROM 0.6
#define FRAGMENT_BOUND_UP_TO 0.3

// Decides what limits a pass, from its time with rasterisation cut off. A pass that rasterises
// nothing gets no answer.
static void set_bound(bottleneck *time, const workload *full, const workload *cut, double cut_ms)
{
    time->has_bound = full->raster_calls && cut->raster_calls && time->median > 0;
    time->without_raster = cut_ms;
    // What is left may be compute work, which the experiment does not touch.
    bool only_vertices = full->draws && !full->dispatches;
    time->bound = cut_ms <= FRAGMENT_BOUND_UP_TO * time->median                 ? BOUND_FRAGMENT
                  : only_vertices && cut_ms >= VERTEX_BOUND_FROM * time->median ? BOUND_VERTEX
                                                                                : BOUND_MIXED;
}

void bottleneck_judge(profile_result *profile, const profile_result *without_raster)
{
    string_map cut_passes = {0};
    FOR_EACH (pass_figures, cut, without_raster->passes)
        pass_entry(&cut_passes, cut->path, cut->name)->pointer = cut;
    FOR_EACH (pass_figures, pass, profile->passes) {
        const pass_figures *cut = pass_entry(&cut_passes, pass->path, pass->name)->pointer;
        if (cut)
            set_bound(&pass->time, &pass->load, &cut->load, cut->time.median);
    }
    string_map_release(&cut_passes);

    profile->bottleneck = must_allocate(1, sizeof(bottleneck));
    profile->bottleneck->median = profile->times[TIME_GPU].median;
    if (without_raster->times[TIME_GPU].is_known)
        set_bound(profile->bottleneck, &profile->load, &without_raster->load,
                  without_raster->times[TIME_GPU].median);
    double draws = profile->load.draws / profile->frames;
    double cut_draws = without_raster->load.draws / without_raster->frames;
    if (fabs(draws - cut_draws) > 0.01 * draws)
        capture_warn(&profile->run,
                     "without rasterisation the program made %g draws a frame, not %g; if it culls "
                     "by occlusion queries or pixels it reads, the verdicts are unreliable",
                     cut_draws, draws);
}

bool bottleneck_find(measurement *taken, pxi_error *error)
{
    timings run;
    profile_result without_raster = {0};
    text_set(&without_raster.group, taken->options->group);
    bool measured = measure_again(taken, (run_variation){.without_raster = true},
                                  "without rasterisation", &run, error) &&
                    summary_add(&without_raster, &run, 1, error);
    if (measured)
        bottleneck_judge(&taken->profile, &without_raster);
    RELEASE(profile_result, &without_raster);
    timings_release(&run);
    return measured;
}
