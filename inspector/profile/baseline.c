#include "inspector/profile/baseline.h"

#include "inspector/profile/passes.h"

// Runs made one after another agree better than runs on different days do.
#define LEAST_NOISE_SHARE 0.03
#define LEAST_NOISE_MS 0.01

// Reads the median of each run. If there are none, or one is not a time, the list stays empty.
static bool read_medians(series *medians, const json_t *figures)
{
    size_t i;
    const json_t *value;
    json_array_foreach (json_object_get(figures, "run_medians_ms"), i, value) {
        if (!json_is_number(value) || json_number_value(value) < 0) {
            RELEASE_LIST(double, medians);
            break;
        }
        LIST_ADD(*medians, json_number_value(value));
    }
    return medians->count > 0;
}

static bool read_profile(baseline *old, const json_t *document)
{
    profile_result *profile = &old->profile;
    profile->run.context.renderer = must_copy(json_get_text(document, "renderer"));
    profile->group = must_copy(json_get_text(document, "group"));
    old->timer = must_copy(json_get_text(document, "timer"));
    old->is_single_run = json_get_number(document, "runs") < 2;
    read_medians(&profile->times[TIME_CPU].run_medians, json_object_get(document, "cpu_ms"));
    read_medians(&profile->times[TIME_GPU].run_medians, json_object_get(document, "gpu_ms"));
    size_t i;
    const json_t *stored, *passes = json_object_get(document, "passes");
    json_array_foreach (passes, i, stored) {
        pass_figures pass = {0};
        text_set(&pass.name, json_string_value(json_object_get(stored, "name")));
        text_set(&pass.path, json_string_value(json_object_get(stored, "path")));
        bool ok = pass.name && pass.path && read_medians(&pass.run_medians, stored);
        LIST_ADD(profile->passes, pass);
        if (!ok)
            return false;
    }
    return json_is_array(passes) && read_medians(&profile->times[TIME_FRAME].run_medians,
                                                 json_object_get(document, "frame_ms"));
}

bool baseline_load(baseline *old, const char *path, pxi_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return pxi_fail_errno(error, "%s", path);
    (void)!fscanf(file, "\xef\xbb\xbf"); // the byte order mark that some editors put first
    json_error_t problem;
    json_t *document = json_loadf(file, 0, &problem);
    fclose(file);
    if (!document)
        return pxi_fail(error, "%s:%d: not JSON in plain UTF-8: %s", path, problem.line,
                        problem.text);
    bool loaded =
        json_get_number(document, "schema") > 1
            ? pxi_fail(error, "%s was written by a newer pixinspect", path)
            : read_profile(old, document) ||
                  pxi_fail(error,
                           "%s holds no frame times; save what `pixinspect profile --json` prints",
                           path);
    json_decref(document);
    return loaded;
}

static double range_of(const series *medians)
{
    return series_percentile(medians, 100) - series_percentile(medians, 0);
}

// Takes the medians of each side's runs. One side may have none.
static time_change weigh_change(const series *then, const series *now)
{
    double before = series_median(then), after = series_median(now), change = after - before;
    time_change row = {.before = rounded(before),
                       .after = rounded(after),
                       .change = rounded(change),
                       .verdict = !then->count  ? CHANGE_NEW
                                  : !now->count ? CHANGE_GONE
                                                : CHANGE_NOISE_UNKNOWN,
                       .has_before = then->count,
                       .has_after = now->count,
                       .has_both = then->count && now->count};
    row.has_relative_change = row.has_both && before > 0;
    row.relative_change = row.has_relative_change ? rounded(change / before) : 0;
    if (!row.has_both || (then->count < 2 && now->count < 2))
        return row;
    // A side with one run is taken to vary as much as the other.
    double noise = (range_of(then) + range_of(now)) * (then->count < 2 || now->count < 2 ? 2 : 1);
    noise = fmax(noise, fmax(LEAST_NOISE_SHARE * before, LEAST_NOISE_MS));
    row.noise = rounded(noise);
    row.verdict = fabs(change) <= noise ? CHANGE_WITHIN_NOISE
                  : change > 0          ? CHANGE_SLOWER
                                        : CHANGE_FASTER;
    return row;
}

static void add_pass(profile_result *profile, const pass_figures *pass, const series *then,
                     const series *now)
{
    time_change row = weigh_change(then, now);
    row.name = must_copy(pass->name);
    row.path = must_copy(pass->path);
    LIST_ADD(profile->pass_changes, row);
}

static void compare_passes(profile_result *profile, const profile_result *old)
{
    static const series none = {0};
    string_map unmatched = {0};
    FOR_EACH (pass_figures, pass, old->passes)
        pass_entry(&unmatched, pass->path, pass->name)->pointer = &pass->run_medians;
    FOR_EACH (const pass_figures, pass, profile->passes) {
        map_entry *then = pass_entry(&unmatched, pass->path, pass->name);
        add_pass(profile, pass, then->pointer ? then->pointer : &none, &pass->run_medians);
        then->pointer = NULL;
    }
    FOR_EACH (const pass_figures, pass, old->passes)
        if (pass_entry(&unmatched, pass->path, pass->name)->pointer == &pass->run_medians)
            add_pass(profile, pass, &pass->run_medians, &none);
    string_map_release(&unmatched);
}

static void warn_if_changed(profile_result *profile, const char *what, const char *then,
                            const char *now)
{
    if (!text_equals(then, now))
        capture_warn(&profile->run, "the baseline's %s was '%s', and this run's is '%s'", what,
                     then, or_empty(now));
}

void baseline_compare(profile_result *profile, const baseline *old)
{
    schema_make_presentable(&profile_result_schema, profile); // as the stored names were
    profile->has_baseline = true;
    for (time_kind kind = 0; kind < TIME_COUNT; kind++)
        profile->time_changes[kind] =
            weigh_change(&old->profile.times[kind].run_medians, &profile->times[kind].run_medians);
    compare_passes(profile, &old->profile);
    warn_if_changed(profile, "renderer", old->profile.run.context.renderer,
                    profile->run.context.renderer);
    warn_if_changed(profile, "timer", old->timer, profile_timer_name(profile->timer));
    warn_if_changed(profile, "group", old->profile.group, profile->group);
    if (old->is_single_run)
        capture_warn(
            &profile->run,
            "the baseline is a single run, so its noise is unknown; save one with --runs 5");
}

void baseline_release(baseline *old)
{
    RELEASE(profile_result, &old->profile);
    free(old->timer);
}
