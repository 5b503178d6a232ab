#include "inspector/profile/compare.h"

#include "base/size.h"
#include "inspector/profile/series.h"
#include "inspector/profile/summary.h"
#include "inspector/support/memory.h"

#include <math.h>

// What is left of a pass's time without rasterisation. Cutting it off also drops some of the
// triangle set-up, so even a pass that draws no pixel keeps less than all.
#define VERTEX_BOUND_FROM 0.6
#define FRAGMENT_BOUND_UP_TO 0.3

// Runs made one after another agree better than runs on different days do.
#define LEAST_NOISE_SHARE 0.03
#define LEAST_NOISE_MS 0.01

// A name may hold a slash, but then it differs from the name at the end of the same path.
static char *key_of(const json_t *pass)
{
    return must_format("%s\n%s", json_get_text(pass, "path"), json_get_text(pass, "name"));
}

static json_t *index_passes(const json_t *document)
{
    size_t i;
    json_t *pass, *index = json_object();
    json_array_foreach (json_object_get(document, "passes"), i, pass) {
        char *key = key_of(pass);
        json_object_set(index, key, pass);
        free(key);
    }
    return index;
}

// A new reference, or NULL.
static json_t *take_counterpart(json_t *index, const json_t *pass)
{
    char *key = key_of(pass);
    json_t *found = json_incref(json_object_get(index, key));
    json_object_del(index, key);
    free(key);
    return found;
}

// NULL where the experiment says nothing. `full` and `cut` hold the counts of calls.
static const char *bound_of(const json_t *full, const json_t *cut, double full_ms, double cut_ms)
{
    if (!json_get_number(full, "raster_calls") || !json_get_number(cut, "raster_calls") ||
        full_ms <= 0)
        return NULL;
    if (cut_ms <= FRAGMENT_BOUND_UP_TO * full_ms)
        return "fragment";
    // What is left may be compute work, which the experiment does not touch.
    bool only_vertices = json_get_number(full, "draws") && !json_get_number(full, "dispatches");
    return only_vertices && cut_ms >= VERTEX_BOUND_FROM * full_ms ? "vertex" : "mixed";
}

static void set_bound(json_t *to, const char *bound, double cut_ms)
{
    if (!bound)
        return;
    json_set_text(to, "bound", bound);
    json_set_number(to, "without_raster_ms", cut_ms);
}

static double draws_in_a_frame(const json_t *document)
{
    return json_get_number(document, "draws") / json_get_number(document, "frames");
}

void bottleneck_judge(json_t *document, const json_t *without_raster)
{
    size_t i;
    json_t *pass, *index = index_passes(without_raster);
    json_array_foreach (json_object_get(document, "passes"), i, pass) {
        json_t *cut = take_counterpart(index, pass);
        double cut_ms = json_get_number(cut, "median_ms");
        set_bound(pass, bound_of(pass, cut, json_get_number(pass, "median_ms"), cut_ms), cut_ms);
        json_decref(cut);
    }
    json_decref(index);

    double full_ms = json_get_number(json_object_get(document, "gpu_ms"), "median");
    double cut_ms = json_get_number(json_object_get(without_raster, "gpu_ms"), "median");
    json_t *whole = json_entry(document, "bottleneck");
    json_set_number(whole, "median_ms", full_ms);
    if (json_object_get(without_raster, "gpu_ms"))
        set_bound(whole, bound_of(document, without_raster, full_ms, cut_ms), cut_ms);
    double draws = draws_in_a_frame(document), cut_draws = draws_in_a_frame(without_raster);
    if (fabs(draws - cut_draws) > 0.01 * draws)
        profile_warn(document,
                     "without rasterisation the program made %g draws a frame, not %g; if it culls "
                     "by occlusion queries or pixels it reads, the verdicts are unreliable",
                     cut_draws, draws);
}

static bool has_medians(const json_t *figures)
{
    size_t i;
    const json_t *value, *medians = json_object_get(figures, "run_medians_ms");
    json_array_foreach (medians, i, value)
        if (!json_is_number(value) || json_number_value(value) < 0)
            return false;
    return json_array_size(medians) > 0;
}

static bool is_profile(const json_t *old)
{
    size_t i;
    const json_t *pass, *passes = json_object_get(old, "passes");
    json_array_foreach (passes, i, pass)
        if (!has_medians(pass) || !json_is_string(json_object_get(pass, "path")) ||
            !json_is_string(json_object_get(pass, "name")))
            return false;
    return json_is_array(passes) && has_medians(json_object_get(old, "frame_ms"));
}

json_t *baseline_load(const char *path, pxi_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        pxi_error_set_errno(error, "%s", path);
        return NULL;
    }
    (void)!fscanf(file, "\xef\xbb\xbf"); // the mark that some editors put first
    json_error_t problem;
    json_t *old = json_loadf(file, 0, &problem);
    fclose(file);
    if (!old)
        pxi_error_set(error, "%s:%d: not JSON in plain UTF-8: %s", path, problem.line,
                      problem.text);
    else if (json_get_number(old, "schema") > 1)
        pxi_error_set(error, "%s was written by a newer pixinspect", path);
    else if (!is_profile(old))
        pxi_error_set(
            error, "%s holds no frame times; save what `pixinspect profile --json` prints", path);
    else
        return old;
    json_decref(old);
    return NULL;
}

typedef struct run_spread {
    size_t runs;
    double median, range;
} run_spread;

static run_spread spread_of(const json_t *figures)
{
    size_t i;
    const json_t *value;
    series medians = {0};
    json_array_foreach (json_object_get(figures, "run_medians_ms"), i, value)
        series_add(&medians, json_number_value(value));
    run_spread spread = {medians.count, series_median(&medians),
                         series_percentile(&medians, 100) - series_percentile(&medians, 0)};
    series_release(&medians);
    return spread;
}

// A side with one run is taken to vary as much as the other.
static const char *weigh_change(json_t *row, run_spread before, run_spread after)
{
    double change = after.median - before.median;
    json_set_rounded(row, "change_ms", change);
    if (before.median > 0)
        json_set_rounded(row, "change", change / before.median);
    if (before.runs < 2 && after.runs < 2)
        return "noise-unknown";
    double noise = (before.range + after.range) * (before.runs < 2 || after.runs < 2 ? 2 : 1);
    noise = fmax(noise, fmax(LEAST_NOISE_SHARE * before.median, LEAST_NOISE_MS));
    json_set_rounded(row, "noise_ms", noise);
    return fabs(change) <= noise ? "within-noise" : change > 0 ? "slower" : "faster";
}

// Either may be NULL.
static json_t *compare_figures(const json_t *old, const json_t *now)
{
    json_t *row = json_object();
    const json_t *either = now ? now : old;
    if (json_object_get(either, "path")) {
        json_set_text(row, "name", json_get_text(either, "name"));
        json_set_text(row, "path", json_get_text(either, "path"));
    }
    run_spread before = spread_of(old), after = spread_of(now);
    if (old)
        json_set_rounded(row, "before_ms", before.median);
    if (now)
        json_set_rounded(row, "after_ms", after.median);
    json_set_text(row, "verdict", !old ? "new" : !now ? "gone" : weigh_change(row, before, after));
    return row;
}

static void warn_of_differences(json_t *document, const json_t *old)
{
    static const char *const conditions[] = {"renderer", "timer", "group"};
    for (size_t i = 0; i < PXI_COUNT(conditions); i++) {
        const char *then = json_get_text(old, conditions[i]);
        const char *now = json_get_text(document, conditions[i]);
        if (strcmp(then, now) != 0)
            profile_warn(document, "the baseline's %s was '%s', and this run's is '%s'",
                         conditions[i], then, now);
    }
    if (json_get_number(old, "runs") < 2)
        profile_warn(document, "the baseline is a single run, so its noise is unknown; save one "
                               "with --runs 5");
}

void baseline_compare(json_t *document, const json_t *old)
{
    static const char *const clocks[] = {"frame_ms", "cpu_ms", "gpu_ms"};
    json_t *comparison = json_entry(document, "baseline"), *rows = json_array();
    for (size_t i = 0; i < PXI_COUNT(clocks); i++) {
        const json_t *then = json_object_get(old, clocks[i]);
        const json_t *now = json_object_get(document, clocks[i]);
        if (has_medians(then) && now)
            json_object_set_new(comparison, clocks[i], compare_figures(then, now));
    }
    size_t i;
    const char *key;
    json_t *pass, *index = index_passes(old);
    json_array_foreach (json_object_get(document, "passes"), i, pass) {
        json_t *then = take_counterpart(index, pass);
        json_array_append_new(rows, compare_figures(then, pass));
        json_decref(then);
    }
    json_object_foreach (index, key, pass)
        json_array_append_new(rows, compare_figures(pass, NULL));
    json_decref(index);
    json_object_set_new(comparison, "passes", rows);
    warn_of_differences(document, old);
}
