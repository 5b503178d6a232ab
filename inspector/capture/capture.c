#include "inspector/capture/capture.h"

#include "inspector/capture/apitrace.h"
#include "inspector/capture/command.h"
#include "inspector/capture/fast_forward.h"
#include "inspector/capture/frame_files.h"
#include "inspector/capture/listen.h"
#include "inspector/capture/messages.h"
#include "inspector/capture/player.h"
#include "inspector/capture/programs.h"
#include "inspector/capture/verdict.h"

static void free_run(capture *run)
{
    string_list_release(&run->words);
    string_list_release(&run->environment);
    process_result_release(&run->child_result);
    programs_release(run);
    player_free(run->player);
    timekeeper_free(run->timekeeper);
    shared_block_release(&run->shared);
    frame_slots_release(&run->slots);
    display_give_back(run->display);
    apitrace_release(run);
    output_folder_release(&run->folder);
    private_folder_release(&run->private_folder);
    free(run->unhooked_library);
    free(run->surfaces.items);
    string_map_release(&run->named_files);
    symbolizer_free(run->symbols);
    free(run);
}

static void choose_frames(capture *run)
{
    const struct capture_range *range = run->request->frames;
    struct capture_range usual = {
        0, run->options->boundary == CAPTURE_BOUNDARY_MARK ? CAPTURE_OPEN_END : 0};
    // Steps take their own shots, so they want a numbered frame that no run reaches.
    if (run->options->steps.count > 0)
        usual = (struct capture_range){CAPTURE_MAX_FRAME, CAPTURE_MAX_FRAME};
    if (!range && run->options->frames && run->options->steps.count == 0) {
        capture_frames_parse(run->options->frames, &run->wanted);
    } else {
        range = range ? range : &usual;
        run->wanted = (struct capture_frames){1, range->last, {*range}};
    }
}

// A recording is replayed without a display first. Not every driver and every build of apitrace can
// do that, so a replay that made no context is tried again on a display.
static bool execute(capture *run)
{
    const char *platform = getenv("WAFFLE_PLATFORM");
    bool on_display =
        (platform && strcmp(platform, "surfaceless_egl") != 0) || run->options->xvfb == XVFB_ALWAYS;
    if (!capture_prepare_command(run, on_display) || !capture_listen(run))
        return false;
    if (!run->request->trace || run_has_context(run) || run->presenter || run->timed_out ||
        on_display || platform)
        return true;
    programs_release(run);
    return capture_prepare_command(run, true) && capture_listen(run);
}

static void save_listing(capture *run)
{
    capture_result *result = run->result;
    json_t *listing =
        json_pack("{s:i, s:b}", "schema", 1, "passed", capture_status(result) == EXIT_PASSED);
    schema_write_fields(&capture_result_schema, result, listing);
    if (!output_folder_save_listing(&run->folder, listing, result->error ? NULL : run->error))
        text_set(&result->error, run->error->message);
    json_decref(listing);
    COPY_LIST(named_text, &result->owned_files, &run->folder.owned);
    result->has_folder = true;
}

// Returns what the run has found out about apitrace's choices.
static apitrace_choices try_once(const capture_request *request, apitrace_choices choices,
                                 fast_forward *forward, capture_result *result, pxi_error *error)
{
    static const listing_format listing = {"capture.json", "frames", "readback"};
    *result = (capture_result){0};
    capture *run = must_allocate(1, sizeof *run);
    *run = (capture){request, request->options, result, error, .symbols = symbolizer_create()};
    run->choices = (apitrace_choices){choices.tracer, .samples = choices.samples};
    run->is_second_try = choices.were_wrong || choices.samples;
    run->forward = forward;
    choose_frames(run);
    if ((request->folder && !output_folder_claim(&run->folder, request->folder, &listing, error)) ||
        !execute(run))
        run->broken = true;
    frame_files_finish(run);
    messages_finish(run);
    capture_conclude(run);
    fast_forward_conclude(run);
    if (run->trace_folder && !result->error && !apitrace_keep_recording(run))
        result->error = must_copy(error->message);
    if (run->folder.path)
        save_listing(run);
    choices = run->choices;
    free_run(run);
    return choices;
}

exit_status capture_run(const capture_request *request, capture_result *result, pxi_error *error)
{
    fast_forward forward = {0};
    apitrace_choices choices = try_once(request, (apitrace_choices){0}, &forward, result, error);
    while (fast_forward_starts_again(&forward) || choices.were_wrong) {
        RELEASE(capture_result, result);
        *error = (pxi_error){""};
        choices = try_once(request, choices, &forward, result, error);
    }
    return capture_status(result);
}
