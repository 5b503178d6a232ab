#include "inspector/init/proposal.h"

#include "inspector/init/behaviour.h"

enum {
    FRAMES_INTO_AN_ANIMATION = 60,
    ROUND_FRAMES = 10,
    LONGEST_OUTPUT_LINE = 200
};

SCHEMA(proposal, {"boundary", VALUE(proposal, boundary), IF_SET},
       {"steps", LIST(proposal, steps, string)}, {"repeats", VALUE(proposal, repeats)},
       {"findings", LIST(proposal, findings, string)});

// What the runs of one program share.
typedef struct attempt {
    capture_options options;
    capture_request request;
    proposal *result;
} attempt;

#define FIND(self, ...) string_list_take(&(self)->result->findings, must_format(__VA_ARGS__))

static void use_boundary(attempt *self, const char *boundary)
{
    self->options.boundary_text = boundary;
    self->options.boundary = capture_boundary_parse(boundary);
}

// Gives the boundary to try in place of swaps that showed nothing, or NULL.
static char *better_boundary(const behaviour *seen)
{
    const program_activity *activity = &seen->outcome.activity;
    bool reads = activity->counts[CAPTURE_ACTIVITY_READ] || activity->counts[CAPTURE_ACTIVITY_COPY];
    bool may_be_elsewhere = seen->frames.count == 0 || reads || activity_drew_elsewhere(activity);
    return !seen->outcome.error && !behaviour_has_picture(seen) && may_be_elsewhere
               ? activity_fitting_boundary(activity, "swap")
               : NULL;
}

static behaviour find_boundary(attempt *self)
{
    behaviour at_swaps = behaviour_watch(self->request);
    char *boundary = better_boundary(&at_swaps);
    if (!boundary)
        return at_swaps;
    use_boundary(self, boundary);
    behaviour other = behaviour_watch(self->request);
    bool swaps_are_empty =
        at_swaps.frames.count == 0 || activity_drew_elsewhere(&at_swaps.outcome.activity);
    if (!behaviour_has_picture(&other) && !(other.frames.count > 0 && swaps_are_empty)) {
        use_boundary(self, "swap");
        free(boundary);
        behaviour_release(&other);
        return at_swaps;
    }
    char *done = activity_describe(&at_swaps.outcome.activity);
    FIND(self, "It shows no picture in a window. It made %s, so the boundary is '%s'.", done,
         boundary);
    free(done);
    self->result->boundary = boundary;
    behaviour_release(&at_swaps);
    return other;
}

static uint32_t round_up(uint32_t frames)
{
    return (frames + ROUND_FRAMES - 1) / ROUND_FRAMES * ROUND_FRAMES;
}

// The wait outlasts, twice over, any pause after which the picture changed again.
static void add_stable_wait(string_list *steps, uint32_t longest_pause)
{
    uint32_t frames = round_up(2 * longest_pause);
    string_list_take(steps, frames > STEP_STABLE_FRAMES ? must_format("wait stable %u", frames)
                                                        : must_copy("wait stable"));
}

// How many frames to let pass so that the last has a picture, if possible `wanted` or a few more.
static uint32_t frames_to_picture(const behaviour *seen, uint32_t wanted)
{
    uint32_t count = (uint32_t)seen->frames.count;
    uint32_t frames = behaviour_first_picture(seen, wanted - 1) + 1;
    if (!behaviour_has_picture(seen))
        return PXI_MIN(wanted, count);
    for (frames = PXI_MIN(frames, count); seen->frames.items[frames - 1].is_plain;)
        frames--;
    return frames;
}

static void plan_for_exit(attempt *self, const behaviour *seen)
{
    uint32_t count = (uint32_t)seen->frames.count, frames = frames_to_picture(seen, count);
    FIND(self, "It exits after %u frame%s%s.", count, plural(count),
         frames < count ? ", and ends on a blank one" : "");
    self->result->takes_all_marks = self->options.boundary == CAPTURE_BOUNDARY_MARK;
    if (!self->result->takes_all_marks)
        string_list_take(&self->result->steps,
                         frames < count ? must_format("wait %u", frames) : must_copy("wait exit"));
}

static void plan(attempt *self, const behaviour *seen)
{
    string_list *steps = &self->result->steps;
    uint32_t count = (uint32_t)seen->frames.count;
    uint32_t blank = behaviour_has_picture(seen) ? behaviour_first_picture(seen, 0) : 0;
    if (seen->woke) {
        FIND(self, "It waits with a blank picture before it draws.");
        add_stable_wait(steps, seen->pause_before_waking);
        string_list_add(steps, "wait change");
    } else if (blank > 0) {
        FIND(self, "Its picture is blank before frame %u.", blank);
    }
    if (seen->kind == BEHAVIOUR_EXITS) {
        plan_for_exit(self, seen);
    } else if (seen->kind == BEHAVIOUR_ANIMATES) {
        FIND(self, "It had neither settled nor gone idle after %u frame%s.", count, plural(count));
        uint32_t frames = frames_to_picture(seen, round_up(blank + FRAMES_INTO_AN_ANIMATION));
        string_list_take(steps, must_format("wait %u", frames));
    } else {
        if (seen->kind == BEHAVIOUR_GOES_IDLE)
            FIND(self, "It goes idle after %u frame%s.", count, plural(count));
        else
            FIND(self, "Its picture stands still from frame %u on.",
                 count - 1 - behaviour_last_pause(seen));
        add_stable_wait(steps, behaviour_longest_pause(seen));
    }
    if (!self->result->takes_all_marks)
        string_list_add(steps, seen->kind == BEHAVIOUR_EXITS ? "shot end" : "shot start");
}

// Why a run failed, with the last line that the program printed. The caller frees it.
static char *describe_failure(const capture_result *outcome)
{
    char *text = must_copy(outcome->error           ? outcome->error
                           : outcome->reasons.count ? outcome->reasons.items[0]
                                                    : "no frame came");
    int length;
    const char *line = text_last_line(or_empty(outcome->program.output), &length);
    if (length > 0 && !outcome->messages.count)
        text_append(&text, "; its last output was: %.*s", PXI_MIN(length, LONGEST_OUTPUT_LINE),
                    line);
    return text;
}

static bool have_same_frames(const capture_result *first, const capture_result *second)
{
    bool same = first->frames.count == second->frames.count;
    FOR_EACH (const captured_frame, frame, first->frames)
        same &= text_equals(named_texts_find(&first->owned_files, frame->file),
                            named_texts_find(&second->owned_files, frame->file));
    return same;
}

// Runs the test twice, as a suite would.
static void check_repeats(attempt *self)
{
    proposal *result = self->result;
    capture_result runs[2] = {{0}};
    self->options.steps = steps_from_lines(result->steps.items);
    self->options.frames = result->takes_all_marks ? "all" : NULL;
    const capture_result *failed = NULL;
    for (size_t i = 0; i < PXI_COUNT(runs) && !(failed && !failed->frames.count); i++)
        if (capture_run(&self->request, &runs[i], &(pxi_error){""}) != EXIT_PASSED)
            failed = &runs[i];
    bool same = runs[0].frames.count > 0 && have_same_frames(&runs[0], &runs[1]);
    result->repeats = same && !failed;
    if (same) {
        const captured_frame *last = &runs[0].frames.items[runs[0].frames.count - 1];
        FIND(self, "Two runs gave the same %ux%u picture.", last->width, last->height);
        if (last->is_plain)
            FIND(self, "It is all %s. If that is right, approve it with --allow-blank.",
                 last->is_black ? "black" : "one colour");
    } else if (runs[0].frames.count > 0 && runs[1].frames.count > 0) {
        char *cause = variation_explain(runs[0].variation | runs[1].variation);
        FIND(self, "Two runs gave different pictures: %s.", cause);
        free(cause);
    }
    if (failed) {
        char *cause = describe_failure(failed);
        FIND(self, "The test fails for now: %s", cause);
        free(cause);
    }
    steps_release(&self->options.steps);
    for (size_t i = 0; i < PXI_COUNT(runs); i++)
        RELEASE(capture_result, &runs[i]);
}

static bool may_use_display(const graphics_context *context, const program_activity *activity)
{
    return text_equals(context->window_system, "glx") ||
           activity->counts[CAPTURE_ACTIVITY_SWAP] > 0;
}

static void try_program(attempt *self)
{
    behaviour seen = find_boundary(self);
    proposal *result = self->result;
    result->has_frames = seen.kind != BEHAVIOUR_NO_FRAMES && !seen.outcome.error;
    if (result->has_frames) {
        result->needs_display = self->options.xvfb == XVFB_ALWAYS &&
                                may_use_display(&seen.outcome.context, &seen.outcome.activity);
        plan(self, &seen);
        check_repeats(self);
    } else {
        char *cause = describe_failure(&seen.outcome);
        FIND(self, "%s, so the test only asks for frame 0: %s",
             seen.outcome.was_started ? "It gave no picture" : "It could not be tried", cause);
        free(cause);
    }
    behaviour_release(&seen);
}

proposal proposal_make(const capture_options *options, char *const *program, const char *directory)
{
    proposal result = {0};
    const char *temporary = or_empty(getenv("TMPDIR"));
    char *folder = must_format("%s/pixinspect-XXXXXX", *temporary ? temporary : "/tmp");
    attempt self = {*options, .result = &result};
    // The program never gets the user's desktop. Without Xvfb it is tried with no display at all.
    char *xvfb = process_find("Xvfb", getenv("PATH"), NULL, NULL);
    self.options.xvfb = xvfb ? XVFB_ALWAYS : XVFB_AUTO;
    self.request = (capture_request){
        &self.options,
        program,
        .folder = folder,
        .directory = directory,
        .environment = xvfb ? NULL : (char *[]){"DISPLAY", "WAYLAND_DISPLAY", NULL},
        .output = OUTPUT_TO_LOG};
    if (mkdtemp(folder)) {
        try_program(&self);
        remove_tree(folder, NULL);
    } else {
        FIND(&self, "It could not be tried, so the test only asks for frame 0: %s: %s", folder,
             strerror(errno));
    }
    free(xvfb);
    free(folder);
    return result;
}
