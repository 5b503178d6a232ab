// What each record means for the run.
#include "base/size.h"
#include "inspector/capture/run.h"
#include "inspector/support/clock.h"
#include "inspector/support/memory.h"

enum {
    MAX_SURFACES = 65536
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

bool capture_is_complete(const capture *run)
{
    for (uint32_t i = 0; i < run->surface_count; i++)
        if (run->surfaces[i].presented > capture_last_needed(run))
            return true;
    return false;
}

static void use_context(capture *run, json_t *context)
{
    json_incref(context);
    json_decref(run->context);
    run->context = context;
}

static void note_graphics(tested_program *from, const char *name)
{
    from->uses_graphics = true;
    snprintf(from->name, sizeof from->name, "%s", name);
}

static bool receive_context(capture *run, tested_program *from, const record *received)
{
    static const char *const keys[] = {"api", "window_system", "renderer", "version"};
    const struct capture_context_body *body = received->body;
    json_decref(from->context);
    from->context = json_object();
    for (size_t i = 0; i < PXI_COUNT(keys); i++)
        json_set_text(from->context, keys[i], received->strings[i]);
    note_graphics(from, received->strings[5]);
    if (!run->owner)
        use_context(run, from->context);
    run->checks |= body->checks;
    if (body->checks == CAPTURE_CHECK_GL_GET_ERROR &&
        capture_needs_debug_output(settings_text(run->options, OPTION_FAIL_ON)))
        return capture_break(run,
                             "--fail-on %s cannot be checked: a context has no debug output, and "
                             "tells only of errors",
                             settings_text(run->options, OPTION_FAIL_ON));
    if (body->checks || !(run->flags & CAPTURE_WANT_API_CHECKS))
        return true;
    return capture_break(run, CAPTURE_UNCHECKED_FORMAT, received->strings[4]);
}

// The first process to present owns the frame count.
static bool is_owner(capture *run, tested_program *from)
{
    if (!run->owner) {
        run->owner = from;
        use_context(run, from->context);
    }
    if (run->owner != from && !from->ignored) {
        capture_warn(run,
                     "%s drew frames too, which were not captured; --process picks one program",
                     from->name);
        from->ignored = true;
    }
    return run->owner == from;
}

static bool check_renderer(capture *run, const tested_program *from)
{
    const char *pattern = settings_text(run->options, OPTION_REQUIRE_RENDERER);
    const char *renderer = json_get_text(from->context, "renderer");
    if (!from->context)
        return capture_break(run, "the program sent a frame from no known context");
    return !pattern || capture_pattern_matches(pattern, renderer) ||
           capture_break(run, "the renderer is '%s', which does not match --require-renderer '%s'",
                         renderer, pattern);
}

static surface_progress *find_surface(capture *run, uint32_t number)
{
    if (number >= MAX_SURFACES) {
        (void)capture_break(run, "the program drew to more than %d surfaces", MAX_SURFACES);
        return NULL;
    }
    if (number >= run->surface_count) {
        run->surfaces = must_resize(run->surfaces, number + 1, sizeof *run->surfaces);
        while (run->surface_count <= number)
            run->surfaces[run->surface_count++] = (surface_progress){0};
    }
    return &run->surfaces[number];
}

static bool receive_presented(capture *run, const tested_program *from,
                              const struct capture_frame_body *body)
{
    surface_progress *surface = find_surface(run, body->surface);
    if (!surface || (body->index == 0 && !check_renderer(run, from)))
        return false;
    // A frame that was passed over would never be missed.
    if (body->index > surface->presented)
        return capture_break(run, "the program sent frame %u, which was not due", body->index);
    surface->presented = body->index + 1;
    run->only_counting = !run->request->extension &&
                         !capture_frames_contain(&run->wanted, body->index) &&
                         !capture_frames_contain(&run->wanted, body->index + 1);
    if (run->flags & CAPTURE_WANT_PIXELS && capture_frames_contain(&run->wanted, body->index))
        surface->owed++;
    run->last_progress = seconds_now();
    return true;
}

static bool receive_frame(capture *run, const tested_program *from, record *received)
{
    const struct capture_frame_body *body = received->body;
    bool marks_count = capture_boundary_parse(settings_text(run->options, OPTION_BOUNDARY)) ==
                       CAPTURE_BOUNDARY_MARK;
    bool counted = !*received->strings[0] || marks_count;
    bool colour = !capture_format_is_depth(received->image.format);
    surface_progress *surface = find_surface(run, body->surface);
    if (!surface || (json_array_size(run->frames) == 0 && !check_renderer(run, from)))
        return false;
    if (!(run->flags & CAPTURE_WANT_PIXELS) ||
        (counted && colour &&
         (body->index < surface->next_to_save ||
          !capture_frames_contain(&run->wanted, body->index))))
        return capture_break(run, "the program sent frame %u, which was not due", body->index);
    if (!capture_save_frame(run, received))
        return false;
    if (counted && colour) {
        surface->saved++;
        surface->next_to_save = body->index + 1;
    }
    run->named_count += !counted && colour;
    run->readbacks |= 1u << body->readback;
    run->last_progress = seconds_now();
    return true;
}

static bool receive_from(capture *run, tested_program *from, record *received)
{
    const capture_request *request = run->request;
    switch (received->type) {
    case CAPTURE_RECORD_GRAPHICS:
        note_graphics(from, received->strings[0]);
        return true;
    case CAPTURE_RECORD_CONTEXT:
        return receive_context(run, from, received);
    case CAPTURE_RECORD_FRAME:
        return !is_owner(run, from) || receive_frame(run, from, received);
    case CAPTURE_RECORD_PRESENTED:
        return !is_owner(run, from) || receive_presented(run, from, received->body);
    case CAPTURE_RECORD_MESSAGE:
    case CAPTURE_RECORD_REPEATS:
        return capture_add_message(run, from, received);
    case CAPTURE_RECORD_PROBLEM:
        return capture_break(run, "%s", received->strings[0]);
    case CAPTURE_RECORD_ENDING:
        from->ending = true;
        if (from == run->owner && received->string_count > 0)
            capture_warn(run, "%s", received->strings[0]);
        if (from == run->owner)
            programs_excuse_running(run, from);
        return true;
    default:
        if (!request->on_record)
            return capture_break(run, "the program sent a record that nothing asked for");
        // Slow work in an extension is not a hang.
        run->last_progress = seconds_now();
        return (run->owner && run->owner != from) ||
               request->on_record(request->context, received, run->symbols, run->error);
    }
}

bool capture_receive(capture *run, peer *from, record *received)
{
    run->only_counting = false;
    if (received->type == CAPTURE_RECORD_EXIT) {
        programs_receive_exit(run, from->pid, received->body);
        return true;
    }
    if (!from->program)
        from->program = programs_find_or_add(run, from);
    return receive_from(run, from->program, received);
}
