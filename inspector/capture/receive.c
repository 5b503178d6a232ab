#include "inspector/capture/receive.h"

#include "capture/profile/records.h"
#include "inspector/capture/apitrace.h"
#include "inspector/capture/fast_forward.h"
#include "inspector/capture/frame_pixels.h"
#include "inspector/capture/isolation.h"
#include "inspector/capture/messages.h"
#include "inspector/capture/played_frames.h"
#include "inspector/capture/player.h"
#include "inspector/capture/programs.h"
#include "inspector/capture/save.h"

enum {
    MAX_SURFACES = 65536,
    MOST_READS_OF_OUTPUT = 256
};

uint32_t capture_last_needed(const capture *run)
{
    uint32_t last = 0;
    for (uint32_t i = 0; i < run->wanted.count; i++) {
        const struct capture_range *range = &run->wanted.ranges[i];
        last = PXI_MAX(last, range->last == CAPTURE_OPEN_END ? range->first : range->last);
    }
    return last;
}

uint32_t capture_most_presented(const capture *run)
{
    uint32_t most = 0;
    FOR_EACH (const surface_progress, surface, run->surfaces)
        most = PXI_MAX(most, surface->presented);
    return most;
}

bool capture_reached_last_frame(const capture *run)
{
    return capture_most_presented(run) > capture_last_needed(run);
}

static void use_context(capture *run, const tested_program *from)
{
    RELEASE(graphics_context, &run->result->context);
    COPY(graphics_context, &run->result->context, &from->context);
}

static void note_graphics(tested_program *from, const char *name)
{
    from->uses_graphics = true;
    snprintf(from->name, sizeof from->name, "%s", name);
}

static bool receive_context(capture *run, tested_program *from, const record *received)
{
    const struct capture_context_body *body = received->body;
    const char *const *texts = received->strings;
    RELEASE(graphics_context, &from->context);
    from->context =
        (graphics_context){text_as_utf8(texts[0]), text_as_utf8(texts[1]), text_as_utf8(texts[2]),
                           text_as_utf8(texts[3]), .is_vulkan = strcmp(texts[0], "vulkan") == 0};
    note_graphics(from, texts[5]);
    if (!profile_is_software(texts[2]))
        timekeeper_expect_outside_waits(run->timekeeper);
    if (!run->presenter)
        use_context(run, from);
    uint32_t checks = body->checks & ~(uint32_t)CAPTURE_CHECKS_STOP_THREAD;
    run->result->checks |= checks;
    run->result->checks_stopped_thread |= checks != body->checks;
    if (checks == CAPTURE_CHECK_GL_GET_ERROR && run->options->needs_debug_output)
        return run_give_up(run,
                           "--fail-on %s cannot be checked: a context has no debug output, and "
                           "tells only of errors",
                           run->options->fail_on_text);
    if (checks || !(run->flags & CAPTURE_WANT_API_CHECKS))
        return true;
    return run_give_up(run, CAPTURE_UNCHECKED_FORMAT, texts[4]);
}

// The first process to present a frame becomes the presenter.
static bool is_presenter(capture *run, tested_program *from)
{
    if (!run->presenter || from->replaced) {
        run->presenter = from;
        use_context(run, from);
    }
    if (run->presenter != from && !from->ignored) {
        run_warn(run, "%s drew frames too, which were not captured; --process picks one program",
                 from->name);
        from->ignored = true;
    }
    return run->presenter == from;
}

static bool check_renderer(capture *run, const tested_program *from)
{
    const char *pattern = run->options->require_renderer;
    const char *renderer = from->context.renderer;
    if (!renderer)
        return run_give_up(run, "the program sent a frame from no known context");
    if (!apitrace_check_tracer(run))
        return false;
    return !pattern || capture_pattern_matches(pattern, renderer) ||
           run_give_up(run, "the renderer is '%s', which does not match --require-renderer '%s'",
                       renderer, pattern);
}

static surface_progress *find_surface(capture *run, uint32_t number)
{
    if (number >= MAX_SURFACES) {
        (void)run_give_up(run, "the program drew to more than %d surfaces", MAX_SURFACES);
        return NULL;
    }
    while (run->surfaces.count <= number)
        LIST_ADD(run->surfaces, (surface_progress){0});
    return &run->surfaces.items[number];
}

static bool receive_presented(capture *run, tested_program *from,
                              const struct capture_frame_body *body)
{
    surface_progress *surface = find_surface(run, body->surface);
    if (!surface || ((body->index == 0 || from->replaced) && !check_renderer(run, from)))
        return false;
    if (from->replaced && body->index < surface->presented)
        return run_give_up(run,
                           "%s called exec where the hook could not pass on the count of frames, "
                           "as by a direct system call",
                           from->name);
    from->replaced = false;
    // If a number could be skipped, a wanted frame could be lost without notice.
    if (body->index > surface->presented)
        return run_give_up(run, "the program sent frame %u, which was not due", body->index);
    surface->presented = body->index + 1;
    if (run->flags & CAPTURE_RECORDING)
        LIST_ADD(run->presenting_order, body->surface);
    run->only_counting = !run->request->extension && !run->player &&
                         !capture_frames_contain(&run->wanted, body->index) &&
                         !capture_frames_contain(&run->wanted, body->index + 1);
    if (run->flags & CAPTURE_WANT_PIXELS && capture_frames_contain(&run->wanted, body->index))
        surface->wanted++;
    run->last_progress = seconds_now();
    return true;
}

static bool save_frame(capture *run, surface_progress *surface, const frame_picture *frame,
                       bool counted, record *holder)
{
    bool colour = !frame->is_depth;
    if (!(run->flags & CAPTURE_WANT_PIXELS) ||
        (counted && colour &&
         (frame->index < surface->next_to_save ||
          !capture_frames_contain(&run->wanted, frame->index))))
        return run_give_up(run, "the program sent frame %u, which was not due", frame->index);
    if (!capture_save_frame(run, frame, holder))
        return false;
    if (counted && colour) {
        surface->saved++;
        surface->next_to_save = frame->index + 1;
    }
    run->named_count += !counted && colour;
    return true;
}

static bool receive_frame(capture *run, const tested_program *from, record *received)
{
    const struct capture_frame_body *body = received->body;
    bool counted = !*received->strings[0] || run->options->boundary == CAPTURE_BOUNDARY_MARK;
    surface_progress *surface = find_surface(run, body->surface);
    if (!surface || (!run->result->readbacks && !check_renderer(run, from)))
        return false;
    bool is_played = run->player && counted;
    if (is_played)
        record_own_pixels(received);
    frame_picture frame = {frame_pixels(received), received->strings[0], body->surface, body->index,
                           capture_format_is_depth(received->image.format)};
    bool is_wanted =
        run->flags & CAPTURE_WANT_PIXELS && capture_frames_contain(&run->wanted, body->index);
    if ((!is_played || is_wanted) &&
        !save_frame(run, surface, &frame, counted, is_played ? NULL : received))
        return false;
    if (is_played) {
        played_frames_receive(run, &frame, received->pixels);
        received->pixels = NULL;
    }
    run->result->readbacks |= 1u << body->readback;
    run->last_progress = seconds_now();
    return true;
}

// What the program printed before this frame counts for the steps.
static bool take_turn(capture *run, const struct capture_frame_body *body)
{
    if (!body->turn || !run->player)
        return true;
    capture_read_waiting_output(run);
    player_take_turn(run, body);
    return !run->broken;
}

// This has a limit, because a process may never stop printing.
void capture_read_waiting_output(capture *run)
{
    for (int reads = 0; reads < MOST_READS_OF_OUTPUT && process_read_output(run->running); reads++)
        continue;
}

static bool receive_from(capture *run, tested_program *from, record *received)
{
    const capture_request *request = run->request;
    switch (received->type) {
    case CAPTURE_RECORD_GRAPHICS:
        from->replaced = from == run->presenter;
        note_graphics(from, received->strings[0]);
        return true;
    case CAPTURE_RECORD_NAMESPACE:
        text_set(&run->unhooked_library, received->strings[0]);
        return true;
    case CAPTURE_RECORD_SAMPLES:
        return apitrace_check_samples(run, from, received->body);
    case CAPTURE_RECORD_CONTEXT:
        return receive_context(run, from, received);
    case CAPTURE_RECORD_FRAME:
        return !is_presenter(run, from) || receive_frame(run, from, received);
    case CAPTURE_RECORD_PRESENTED:
        return !is_presenter(run, from) ||
               (receive_presented(run, from, received->body) && take_turn(run, received->body));
    case CAPTURE_RECORD_MESSAGE:
    case CAPTURE_RECORD_REPEATS:
        return messages_receive(run, from, received);
    case CAPTURE_RECORD_ACTIVITY:
        activity_add(&run->result->activity,
                     ((const struct capture_activity_body *)received->body)->kind,
                     received->strings[0]);
        return true;
    case CAPTURE_RECORD_UNREADABLE:
        if (run->player && is_presenter(run, from))
            played_frames_receive_problem(run, received->strings[0]);
        return true;
    case CAPTURE_RECORD_PROBLEM:
        return run_give_up(run, "%s", received->strings[0]);
    case CAPTURE_RECORD_ENDING:
        from->ended_by_hook = true;
        if (from == run->presenter && received->string_count > 0)
            run_warn(run, "%s", received->strings[0]);
        if (from == run->presenter)
            programs_mark_survivors(run, from);
        return true;
    default:
        if (run->forward->is_on)
            return fast_forward_receive(run, from, received);
        if (!request->on_record)
            return run_give_up(run, "the program sent a record that nothing asked for");
        run->has_fed_extension = true;
        // Slow work in an extension is not a hang.
        run->last_progress = seconds_now();
        return (run->presenter && run->presenter != from) ||
               request->on_record(request->context, received, run->symbols, run->error);
    }
}

bool capture_receive(capture *run, peer *from, record *received)
{
    run->only_counting = false;
    run->hook_was_heard = true;
    if (received->type == CAPTURE_RECORD_EXIT) {
        programs_receive_exit(run, from->pid, received->body);
        return true;
    }
    if (received->type == CAPTURE_RECORD_JOIN) {
        if (!run->timekeeper)
            return run_give_up(run, "the program asked for a clock that this run does not have");
        shared_memory_send(run->shared.file, from->file);
        return true;
    }
    if (received->type == CAPTURE_RECORD_SLOTS) {
        const struct capture_slots_body *body = received->body;
        frame_slots_send(&run->slots, body->frame_size, from->file);
        return true;
    }
    if (received->slot_number && !frame_slots_lend(&run->slots, received))
        return run_give_up(run, "the program sent a frame in memory that it does not share");
    if (received->type == CAPTURE_RECORD_VARIATION) {
        const struct capture_variation_body *body = received->body;
        if (!run->request->trace)
            run->result->variation |= VARIATION_BIT(body->source) & ~isolation_covers(run->options);
        return true;
    }
    if (!from->program)
        from->program = programs_find_or_add(run, from);
    return receive_from(run, from->program, received);
}
