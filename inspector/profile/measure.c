#include "inspector/profile/measure.h"

#include "inspector/process/helpers.h"
#include "inspector/profile/lengths.h"
#include "inspector/profile/numbering.h"
#include "inspector/profile/recorded_stalls.h"
#include "inspector/profile/summary.h"

enum {
    DEFAULT_COUNT = 100
};

static string_list environment_changes(const measurement *taken, run_variation variation,
                                       uint32_t warm_up)
{
    // Waiting for the display would hide what a frame costs, and Mesa remarks on the change unless
    // it is silenced. The user's own settings stay.
    static const char *const no_vsync[][2] = {{"vblank_mode", "vblank_mode=0"},
                                              {"MESA_DEBUG", "MESA_DEBUG=silent"},
                                              {"__GL_SYNC_TO_VBLANK", "__GL_SYNC_TO_VBLANK=0"}};
    string_list changes = {0};
    for (size_t i = 0; i < PXI_COUNT(no_vsync); i++)
        if (!getenv(no_vsync[i][0]))
            string_list_add(&changes, no_vsync[i][1]);
    string_list_add_all(&changes, taken->request->environment);
    const char *timer =
        variation.without_timer ? profile_timer_name(PROFILE_TIMER_OFF) : taken->options->timer;
    string_list_take(&changes, must_format(PROFILE_ENV_TIMER "=%s", timer));
    string_list_add(&changes, taken->options->time_calls ? PROFILE_ENV_EACH_CALL "=1"
                                                         : PROFILE_ENV_EACH_CALL);
    string_list_add(&changes,
                    variation.without_raster ? PROFILE_ENV_NO_RASTER "=1" : PROFILE_ENV_NO_RASTER);
    string_list_add(&changes, variation.times_draws ? PROFILE_ENV_DRAWS "=1" : PROFILE_ENV_DRAWS);
    string_list_add(&changes, variation.times_frames_only ? PROFILE_ENV_FRAMES_ONLY "=1"
                                                          : PROFILE_ENV_FRAMES_ONLY);
    string_list_take(&changes, must_format(PROFILE_ENV_WARM_UP "=%u", warm_up));
    string_list_add(&changes, variation.follows_objects ? LEDGER_ENV_GPU "=1" : LEDGER_ENV_GPU);
    return changes;
}

static bool ended_too_soon(const capture_result *outcome)
{
    return capture_status(outcome) == EXIT_FAILED && outcome->failures.items[0] == STATUS_MISSING;
}

static void drop_first_failure(capture_result *outcome)
{
    free(outcome->reasons.items[0]);
    memmove(outcome->reasons.items, outcome->reasons.items + 1,
            outcome->reasons.count-- * sizeof(char *));
    memmove(outcome->failures.items, outcome->failures.items + 1,
            --outcome->failures.count * sizeof(result_status));
}

static exit_status run_once(const measurement *taken, run_variation variation, timings *run,
                            capture_result *outcome, pxi_error *error)
{
    bool has_steps = taken->request->options->steps.count > 0;
    // The time of the first frame after the steps includes the last hold.
    uint32_t warm_up = PXI_MAX(taken->warm_up, has_steps);
    *run =
        (timings){has_steps ? UINT32_MAX : warm_up, taken->count, .warm_up_after_steps = warm_up};
    uint32_t last = taken->count ? warm_up + taken->count - 1 : CAPTURE_OPEN_END;
    string_list changes = environment_changes(taken, variation, warm_up);
    capture_request request = *taken->request;
    capture_options options = *request.options;
    if (variation.wrapper.count)
        options.wrapper = variation.wrapper;
    options.no_api_checks |= variation.tallies || taken->was_checked_apart;
    request.options = &options;
    request.unattended |= variation.wrapper.count > 0;
    // The user has not asked for these runs, and has seen what the program prints.
    if (variation.times_draws || variation.times_frames_only)
        request.output = OUTPUT_TO_LOG;
    request.folder = NULL;
    request.free_running = true;
    request.frames = &(struct capture_range){0, last};
    request.warm_up = warm_up;
    request.environment = changes.items;
    request.extension = variation.tallies ? variation.tallies : PROFILE_EXTENSION;
    request.helper = variation.tallies ? HELPER_HEAP : NULL;
    request.on_record = timings_receive;
    request.on_steps_done = timings_end_steps;
    request.context = run;
    capture_run(&request, outcome, error);
    string_list_release(&changes);
    timings_finish(run);
    numbering_settle(run, run == taken->runs ? NULL : taken->runs);
    if (request.trace)
        string_map_release(&run->callers_by_address); // the callers are the replayer's

    // Unless a number of frames was asked for, a program may end when it likes.
    if (ended_too_soon(outcome) && !taken->options->count &&
        (has_steps ? run->frames.count : run->presented) > 0)
        drop_first_failure(outcome);
    if (capture_status(outcome) == EXIT_PASSED &&
        (run->frames.count == 0 || run->frames.count < taken->options->count))
        capture_fail(outcome, STATUS_MISSING,
                     must_format("only %u frame%s came, and the warm-up takes %u", run->presented,
                                 plural(run->presented), taken->warm_up));
    return capture_status(outcome);
}

// If the whole program fits in the default warm-up, it is run again with a shorter one.
static exit_status run_first(measurement *taken, pxi_error *error)
{
    timings *run = &taken->runs[taken->run_count++];
    capture_result *outcome = &taken->profile.run;
    run_variation first = {.follows_objects = true};
    exit_status status = run_once(taken, first, run, outcome, error);
    uint32_t presented = run->presented;
    bool all_was_warm_up = ended_too_soon(outcome) && presented > 0 && run->frames.count == 0;
    if (!all_was_warm_up || taken->options->has_warm_up || taken->options->count ||
        taken->request->options->steps.count > 0)
        return status;
    taken->warm_up = presented / 2;
    timings_release(run);
    RELEASE(capture_result, outcome);
    status = run_once(taken, first, run, outcome, error);
    capture_warn(outcome, "there %s only %u frame%s, so the warm-up was cut to %u",
                 presented == 1 ? "is" : "are", presented, plural(presented), taken->warm_up);
    return status;
}

// A later run's verdict takes the first one's place only if it is worse.
static exit_status run_next(measurement *taken, pxi_error *error)
{
    capture_result outcome;
    exit_status status =
        run_once(taken, (run_variation){0}, &taken->runs[taken->run_count++], &outcome, error);
    RELEASE(capture_result, status == EXIT_PASSED ? &outcome : &taken->profile.run);
    if (status != EXIT_PASSED)
        taken->profile.run = outcome;
    return status;
}

bool measure_again(const measurement *taken, run_variation variation, const char *purpose,
                   timings *run, pxi_error *error)
{
    capture_result outcome;
    exit_status status = run_once(taken, variation, run, &outcome, error);
    if (status == EXIT_FAILED)
        pxi_error_set(error, "the run %s failed: %s", purpose, outcome.reasons.items[0]);
    RELEASE(capture_result, &outcome);
    return status == EXIT_PASSED;
}

static bool add_figures(measurement *taken, pxi_error *error)
{
    profile_result *profile = &taken->profile;
    profile->warm_up = taken->warm_up;
    text_set(&profile->group, taken->options->group);
    if (!summary_add(profile, taken->runs, taken->run_count, error))
        return false;
    if (profile_timer_fault(profile))
        capture_warn(&profile->run, "%s", profile_timer_fault(profile));
    FOR_EACH (const api_message, message, profile->run.messages) {
        uint64_t count = message->has_steady_count ? message->steady_count : message->count;
        if (count > 0 && message->type == CAPTURE_MESSAGE_PERFORMANCE && !message->allowed &&
            profile_covers(profile, message->group))
            LIST_ADD(profile->performance_warnings,
                     (occurrence){must_copy(message->group), .text = must_copy(message->text),
                                  .count = (double)count});
    }
    return !taken->request->trace || recorded_stalls_add(taken, error);
}

// By over a hundredth, as in a program that makes many objects in each frame.
static bool was_slowed_by_ledger(const timings *run)
{
    double total_ns = 0;
    FOR_EACH (const timed_frame, frame, run->frames)
        total_ns += (double)(frame->times.end_ns - frame->times.start_ns);
    return run->ledger.cost_ns > total_ns / 100;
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
                            const profile_options *options, size_t run_count, pxi_error *error)
{
    *taken = (measurement){request, options, options->warm_up, options->count,
                           .runs = must_allocate(run_count, sizeof *taken->runs)};
    FOR_EACH (const step, each, request->options->steps)
        if (each->kind == STEP_WAIT_EXIT)
            return cannot_check(error, "frames are measured after the steps, and none follows "
                                       "'wait exit'");
    if (!taken->count && !request->trace)
        taken->count = default_count(request->options, taken->warm_up);
    exit_status status = run_first(taken, error);
    if (status != EXIT_ERROR && taken->runs[0].frames.count > 0)
        taken->profile.memory =
            memory_summarise(&taken->runs[0].ledger, taken->runs[0].frames.count, !request->trace);
    taken->was_checked_apart = status == EXIT_PASSED && taken->profile.run.checks_stopped_thread;
    if (taken->was_checked_apart || (status == EXIT_PASSED && was_slowed_by_ledger(taken->runs)))
        timings_release(&taken->runs[--taken->run_count]);
    while (status == EXIT_PASSED && taken->run_count < run_count)
        status = run_next(taken, error);
    if (status == EXIT_PASSED && options->shows_frame_times)
        lengths_correct(taken);
    if (status != EXIT_ERROR && taken->runs[0].frames.count > 0 && !add_figures(taken, error) &&
        status == EXIT_PASSED)
        status = EXIT_ERROR;
    return status;
}

void measurement_release(measurement *taken)
{
    for (size_t i = 0; i < taken->run_count; i++)
        timings_release(&taken->runs[i]);
    free(taken->runs);
    RELEASE(profile_result, &taken->profile);
}
