#include "inspector/capture/replay_check.h"

#include <pixinspect/pixinspect.h>

// A replay has a marked frame by its name, and any other by its number.
static bool is_marked(const capture *run, const captured_frame *frame)
{
    return frame->name && !steps_find_shot(&run->options->steps, frame->name);
}

// A replay counts the frames of all surfaces as one sequence.
static uint32_t number_in_replay(const capture *run, const captured_frame *frame)
{
    if (run->surfaces.count <= 1)
        return frame->index;
    uint32_t number = 0;
    for (uint32_t seen = 0; number < run->presenting_order.count; number++)
        if (run->presenting_order.items[number] == frame->surface && seen++ == frame->index)
            break;
    return number;
}

// Gives a value for --frames, or NULL if only marks are wanted and they do not count as frames.
static char *list_frames(const capture *run)
{
    char *list = NULL;
    uint32_t least = UINT32_MAX, most = 0, count = 0;
    FOR_EACH (const captured_frame, frame, run->result->frames) {
        if (is_marked(run, frame) && run->options->boundary != CAPTURE_BOUNDARY_MARK)
            continue;
        uint32_t number = number_in_replay(run, frame);
        if (count++ < CAPTURE_MAX_RANGES)
            text_append(&list, "%s%u", list ? "," : "", number);
        least = PXI_MIN(least, number);
        most = PXI_MAX(most, number);
    }
    if (count <= CAPTURE_MAX_RANGES)
        return list;
    free(list);
    return must_format("%u-%u", least, most);
}

static const captured_frame *find_replayed(const capture *run, const captured_frame *live,
                                           const capture_result *replay)
{
    bool marked = is_marked(run, live);
    uint32_t number = marked ? 0 : number_in_replay(run, live);
    FOR_EACH (const captured_frame, frame, replay->frames)
        if (marked ? text_equals(frame->name, live->name) : !frame->name && frame->index == number)
            return frame;
    return NULL;
}

static bool compare_files(const char *live_folder, const char *live_file, const char *scratch,
                          const char *replayed_file, pxi_error *error)
{
    char *live_path = path_join(live_folder, live_file);
    char *replayed_path = path_join(scratch, replayed_file);
    pxi_image *live = pxi_image_open(live_path, error);
    pxi_image *replayed = live ? pxi_image_open(replayed_path, error) : NULL;
    const pxi_options exact = PXI_OPTIONS(.no_causes = true, .trust_identical_files = true);
    pxi_result *result = replayed ? pxi_compare(replayed, live, &exact, error) : NULL;
    bool same = result && result->passed;
    if (result && result->status == PXI_STATUS_SIZE_MISMATCH)
        pxi_error_set(error, "%s comes out at %ux%u, not %ux%u", live_file,
                      pxi_image_width(replayed), pxi_image_height(replayed), pxi_image_width(live),
                      pxi_image_height(live));
    else if (result && !same)
        pxi_error_set(error, "%s differs in %" PRIu64 " of %" PRIu64 " pixels, by up to %.3g",
                      live_file, result->differing_pixels, result->compared_pixels,
                      result->max_delta);
    pxi_result_free(result);
    pxi_image_close(replayed);
    pxi_image_close(live);
    free(replayed_path);
    free(live_path);
    return same;
}

static bool check_frame(const capture *run, const captured_frame *live,
                        const capture_result *replay, const char *scratch, pxi_error *error)
{
    const captured_frame *replayed = find_replayed(run, live, replay);
    if (!replayed || (live->depth_file && !replayed->depth_file))
        return pxi_fail(error, "%s does not come: %s", live->file,
                        replay->error           ? replay->error
                        : replay->reasons.count ? replay->reasons.items[0]
                                                : "the replay has no such frame");
    const char *folder = run->folder.path;
    if (compare_files(folder, live->file, scratch, replayed->file, error) &&
        (!live->depth_file ||
         compare_files(folder, live->depth_file, scratch, replayed->depth_file, error)))
        return true;
    pxi_error cause = *error;
    if (!text_equals(replay->context.renderer, run->result->context.renderer))
        pxi_error_set(error, "%s, on %s", cause.message, replay->context.renderer);
    return false;
}

// The replay is the one that `capture FILE` makes, and only its pictures are judged.
bool replay_check(const capture *run, const char *trace, const char *scratch, pxi_error *error)
{
    const capture_options *live = run->options;
    char *frames = list_frames(run);
    capture_options options = {.frames = frames,
                               .boundary_text = live->boundary_text,
                               .boundary = live->boundary,
                               .screen = live->screen,
                               .xvfb = live->xvfb == XVFB_NEVER ? XVFB_NEVER : XVFB_AUTO,
                               .fps = live->fps,
                               .timeout = live->timeout,
                               .has_timeout = live->has_timeout,
                               .alpha = live->alpha,
                               .depth = live->depth,
                               .no_api_checks = true};
    FOR_EACH (const captured_frame, frame, run->result->frames)
        options.until_exit |= is_marked(run, frame);
    capture_request request = {&options, .trace = trace, .folder = scratch,
                               .environment = run->request->environment, .output = OUTPUT_TO_LOG};
    capture_result replay;
    capture_run(&request, &replay, &(pxi_error){""});
    bool same = true;
    FOR_EACH (const captured_frame, frame, run->result->frames)
        same = same && check_frame(run, frame, &replay, scratch, error);
    RELEASE(capture_result, &replay);
    free(frames);
    return same;
}
