#include "inspector/profile/measure.h"

#include "inspector/profile/recorded_stalls.h"
#include "inspector/profile/summary.h"
#include "inspector/support/memory.h"
#include "inspector/support/string_list.h"

enum {
    DEFAULT_COUNT = 100
};

bool profile_is_vulkan(const json_t *document)
{
    return strcmp(json_get_text(document, "api"), "vulkan") == 0;
}

const char *profile_timer_fault(const json_t *document)
{
    bool queried =
        strcmp(json_get_text(document, "timer"), profile_timer_name(PROFILE_TIMER_QUERY)) == 0;
    return queried && !profile_is_vulkan(document) &&
                   profile_is_software(json_get_text(document, "renderer"))
               ? "--timer query misses most of a software renderer's work"
               : NULL;
}

static string_list environment_changes(const measurement *taken, run_variation variation)
{
    // Waiting for the display would hide what a frame costs, and Mesa remarks on the change unless
    // it is silenced. The user's own settings stay.
    static const char *const no_vsync[][2] = {{"vblank_mode", "vblank_mode=0"},
                                              {"MESA_DEBUG", "MESA_DEBUG=silent"},
                                              {"__GL_SYNC_TO_VBLANK", "__GL_SYNC_TO_VBLANK=0"}};
    string_list changes = {0};
    for (size_t i = 0; i < sizeof no_vsync / sizeof *no_vsync; i++)
        if (!getenv(no_vsync[i][0]))
            string_list_add(&changes, no_vsync[i][1]);
    string_list_add_all(&changes, taken->request.environment);
    char *timer = must_format(PROFILE_ENV_TIMER "=%s", variation.without_timer
                                                           ? profile_timer_name(PROFILE_TIMER_OFF)
                                                           : taken->options->timer);
    string_list_add(&changes, timer);
    free(timer);
    string_list_add(&changes, taken->options->time_calls ? PROFILE_ENV_EACH_CALL "=1"
                                                         : PROFILE_ENV_EACH_CALL);
    string_list_add(&changes,
                    variation.without_raster ? PROFILE_ENV_NO_RASTER "=1" : PROFILE_ENV_NO_RASTER);
    return changes;
}

// Unless a number of frames was asked for, a program may end when it likes.
static exit_status forgive_early_end(json_t *outcome)
{
    json_t *failures = json_object_get(outcome, "failures");
    if (strcmp(json_get_text(outcome, "status"), "missing") != 0)
        return EXIT_FAILED;
    json_array_remove(failures, 0);
    json_array_remove(json_object_get(outcome, "reasons"), 0);
    if (json_array_size(failures) == 0)
        return EXIT_PASSED;
    json_object_set(outcome, "status", json_array_get(failures, 0));
    return EXIT_FAILED;
}

static exit_status run_once(const measurement *taken, run_variation variation, timings *run,
                            json_t *outcome, pxi_error *error)
{
    *run = (timings){.warm_up = taken->warm_up, .wanted = taken->count};
    struct capture_range frames = {0, taken->count ? taken->warm_up + taken->count - 1
                                                   : CAPTURE_OPEN_END};
    string_list changes = environment_changes(taken, variation);
    capture_options options = *taken->request.options;
    if (variation.wrapper)
        options.wrapper.items = (char **)variation.wrapper;
    capture_request request = taken->request;
    request.folder = NULL;
    request.frames = &frames;
    request.options = &options;
    request.warm_up = taken->warm_up;
    request.environment = changes.items;
    request.unattended = variation.wrapper != NULL;
    request.extension = PROFILE_EXTENSION;
    request.on_record = timings_receive;
    request.context = run;
    capture_result result;
    exit_status status = capture_run(&request, &result, error);
    json_object_update_new(outcome, schema_write(&capture_result_schema, &result));
    json_set_number(outcome, "schema", 1);
    RELEASE(capture_result, &result);
    string_list_release(&changes);
    timings_finish(run);
    if (request.trace)
        json_object_clear(run->places); // the callers are the replayer's

    bool count_asked = taken->options->count > 0;
    if (status == EXIT_FAILED && !count_asked && run->presented > 0)
        status = forgive_early_end(outcome);
    if (status == EXIT_PASSED &&
        (run->frame_count == 0 || (count_asked && run->frame_count < taken->count))) {
        profile_fail(outcome, "missing",
                     must_format("only %u frame%s came, and the warm-up takes %u", run->presented,
                                 run->presented == 1 ? "" : "s", taken->warm_up));
        status = EXIT_FAILED;
    }
    return status;
}

static exit_status run_first(measurement *taken, json_t *document, pxi_error *error)
{
    timings *run = &taken->runs[taken->run_count++];
    exit_status status = run_once(taken, (run_variation){0}, run, document, error);
    bool all_was_warm_up = status == EXIT_FAILED && run->presented > 0 && run->frame_count == 0 &&
                           strcmp(json_get_text(document, "status"), "missing") == 0;
    if (!all_was_warm_up || taken->options->has_warm_up || taken->options->count)
        return status;
    uint32_t presented = run->presented;
    taken->warm_up = presented / 2;
    timings_release(run);
    status = run_once(taken, (run_variation){0}, run, document, error);
    profile_warn(document, "there %s only %u frame%s, so the warm-up was cut to %u",
                 presented == 1 ? "is" : "are", presented, presented == 1 ? "" : "s",
                 taken->warm_up);
    return status;
}

// A later run's verdict takes the first one's place only if it is worse.
static exit_status run_next(measurement *taken, json_t *document, pxi_error *error)
{
    json_t *outcome = json_object();
    exit_status status =
        run_once(taken, (run_variation){0}, &taken->runs[taken->run_count++], outcome, error);
    if (status != EXIT_PASSED)
        json_object_update(document, outcome);
    json_decref(outcome);
    return status;
}

bool measure_again(const measurement *taken, run_variation variation, const char *purpose,
                   timings *run, pxi_error *error)
{
    json_t *outcome = json_object();
    exit_status status = run_once(taken, variation, run, outcome, error);
    if (status == EXIT_FAILED)
        pxi_error_set(error, "the run %s failed: %s", purpose,
                      json_string_value(json_array_get(json_object_get(outcome, "reasons"), 0)));
    json_decref(outcome);
    return status == EXIT_PASSED;
}

static json_t *performance_warnings(const json_t *messages, const char *group)
{
    size_t i;
    const json_t *message;
    json_t *list = json_array();
    json_array_foreach (messages, i, message) {
        const json_t *steady = json_object_get(message, "steady_count");
        json_int_t count = json_integer_value(steady ? steady : json_object_get(message, "count"));
        if (count > 0 && strcmp(json_get_text(message, "kind"), "performance") == 0 &&
            !json_get_flag(message, "allowed") &&
            group_relate(json_get_text(message, "group"), group) != GROUP_OUTSIDE)
            json_array_append_new(
                list, json_pack("{s:O, s:O, s:I}", "text", json_object_get(message, "text"),
                                "group", json_object_get(message, "group"), "count", count));
    }
    return list;
}

static bool add_figures(const measurement *taken, json_t *document, pxi_error *error)
{
    json_set_number(document, "warmup", taken->warm_up);
    if (!summary_add(document, taken->runs, taken->run_count, taken->group, error))
        return false;
    if (profile_timer_fault(document))
        profile_warn(document, "%s", profile_timer_fault(document));
    json_object_set_new(document, "performance_warnings",
                        performance_warnings(json_object_get(document, "messages"), taken->group));
    return !taken->request.trace || recorded_stalls_add(taken, document, error);
}

// A test's budget must cover the frames that the test is about.
static uint32_t default_count(const capture_options *options, uint32_t warm_up)
{
    struct capture_frames named;
    bool reaches_further = options->frames && capture_frames_parse(options->frames, &named) &&
                           named.last != CAPTURE_OPEN_END && named.last >= warm_up + DEFAULT_COUNT;
    return reaches_further ? named.last + 1 - warm_up : DEFAULT_COUNT;
}

exit_status measure_profile(measurement *taken, const capture_request *request,
                            const profile_options *options, size_t run_count, json_t *document,
                            pxi_error *error)
{
    *taken = (measurement){
        .request = *request,
        .options = options,
        .group = options->group,
        .warm_up = options->warm_up,
        .count = options->count,
        .runs = must_allocate(run_count, sizeof *taken->runs),
    };
    if (!taken->count && !request->trace)
        taken->count = default_count(request->options, taken->warm_up);
    exit_status status = run_first(taken, document, error);
    while (status == EXIT_PASSED && taken->run_count < run_count)
        status = run_next(taken, document, error);

    json_object_del(document, "readback");
    json_set_number(document, "frames", 0);
    if (status != EXIT_ERROR && taken->runs[0].frame_count > 0 &&
        !add_figures(taken, document, error) && status == EXIT_PASSED)
        status = EXIT_ERROR;
    if (status == EXIT_PASSED)
        json_set_text(document, "status", "profiled");
    json_object_set_new(document, "passed", json_boolean(status == EXIT_PASSED));
    return status;
}

void measurement_release(measurement *taken)
{
    for (size_t i = 0; i < taken->run_count; i++)
        timings_release(&taken->runs[i]);
    free(taken->runs);
}
