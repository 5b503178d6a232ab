#include "inspector/capture/player.h"

#include "inspector/capture/awaited_lines.h"
#include "inspector/capture/changes.h"
#include "inspector/capture/input.h"
#include "inspector/capture/receive.h"

// A program is idle once it has been at rest this long by its own clock, and has shown no frame.
#define IDLE_SPAN CLOCK_SECOND
// How soon an idle program gets the rest of a keystroke, or has its output looked at.
#define SHORT_IDLE_SPAN (CLOCK_SECOND / 10)
#define SLOWEST_PACE (CLOCK_SECOND / 60)
enum {
    FRAMES_OF_RECENT_CHANGE = 10,
    FRAMES_TO_SHOW_WINDOW = 60,
};

// A frame with its depth. Either `memory` is NULL until those pixels have come.
typedef struct kept_frame {
    frame_picture colour, depth;
    void *colour_memory, *depth_memory;
} kept_frame;

// What is known of the step that is being played.
typedef struct step_progress {
    bool has_begun;
    bool picture_changed, went_idle, gave_input;
    uint32_t frames, still_frames;
    int64_t began_at; // on the program's clock
    double began_really;
} step_progress;

struct player {
    const step_list *steps;
    size_t next;
    step_progress progress;
    bool is_settling;       // the clock has jumped, and the program's timers are yet to catch up
    bool has_just_released; // a key or a button, which a frame must see up before it goes down
    bool has_exited;

    bool holds_turn;
    uint32_t turn;
    uint32_t window;
    kept_frame latest;
    frame_place latest_place, reached; // `reached` counts on as the waits end
    LIST_OF(kept_frame) arriving;      // by surface, until the frame has been presented

    input *input; // NULL if no step gives any
    picture_changes changes;
    awaited_lines lines;
    bool is_changing;       // when the run timed out
    pxi_rectangle changing; // and where
};

static bool is_open_ended(const step *wait)
{
    return wait->kind == STEP_WAIT_STABLE || wait->kind == STEP_WAIT_CHANGE ||
           wait->kind == STEP_WAIT_OUTPUT;
}

bool player_is_playing(const capture *run)
{
    return run->player && run->player->next < run->player->steps->count;
}

static const step *present_step(const player *self)
{
    return &self->steps->items[self->next];
}

static bool has_picture(const player *self)
{
    return self->latest.colour_memory != NULL;
}

static bool has_unfinished_input(const player *self)
{
    return self->input && input_is_unfinished(self->input);
}

static void release_frame(kept_frame *frame)
{
    free(frame->colour_memory);
    free(frame->depth_memory);
    *frame = (kept_frame){0};
}

static void fail_step(capture *run, size_t index, const pxi_error *cause)
{
    (void)run_give_up(run, "step %zu (%s): %s", index + 1, run->player->steps->items[index].line,
                      cause->message);
}

static played_frame describe_latest(const player *self)
{
    const frame_picture *latest = &self->latest.colour;
    return (played_frame){self->latest_place, latest->surface, latest->index,
                          changes_checksum(&self->changes, &latest->pixels)};
}

// Whether the present `wait stable` is over if the next frame is the same. A wait for one frame
// does not count, because an idle program can begin that frame before the wait does.
static bool is_nearly_stable(const player *self)
{
    const step *now = present_step(self);
    return self->progress.has_begun && now->kind == STEP_WAIT_STABLE && now->frames > 1 &&
           self->progress.still_frames + 1 == now->frames;
}

// Tells the hook if the next frame is the one that the request seeks.
static void look_ahead(capture *run)
{
    const player *self = run->player;
    const frame_place *sought = run->request->sought;
    if (sought && player_is_playing(run) && !run->shared.memory->sought_turn &&
        self->reached.waits == sought->waits &&
        (sought->ends_stillness ? is_nearly_stable(self)
                                : self->reached.count + 1 == sought->count))
        run->shared.memory->sought_turn = self->turn + 1;
}

static void take_shot(capture *run, const char *name)
{
    kept_frame shot = run->player->latest;
    shot.colour.name = shot.depth.name = name;
    if (!(run->flags & CAPTURE_WANT_PIXELS))
        return;
    run->broken |= !capture_save_frame(run, &shot.colour) ||
                   (shot.depth_memory && !capture_save_frame(run, &shot.depth));
    if (!run->broken)
        run->result->frames.items[run->result->frames.count - 1].played =
            describe_latest(run->player);
}

// A key or a click ends its step as it goes down, and comes up on the next frame. After the last
// step there would be no turn for that.
static bool give_input(capture *run, const step *what)
{
    player *self = run->player;
    step_progress *progress = &self->progress;
    if (!progress->gave_input) {
        const pxi_pixels *shown = &self->latest.colour.pixels;
        const input_target target = {self->window, shown->width, shown->height};
        // Toolkits such as GLFW show a frame before they show the window.
        if (progress->frames < FRAMES_TO_SHOW_WINDOW && !progress->went_idle &&
            !input_finds_window(self->input, target))
            return false;
        progress->gave_input = true;
        pxi_error cause;
        if (!input_deliver(self->input, what, target, &cause))
            fail_step(run, self->next, &cause);
    }
    bool is_stroke = what->kind == STEP_KEY || what->kind == STEP_CLICK;
    return (is_stroke && self->next + 1 < self->steps->count) || !has_unfinished_input(self);
}

static bool can_begin(const player *self, const step *next)
{
    if (step_is_input(next))
        return has_picture(self) && !has_unfinished_input(self) && !self->is_settling &&
               !self->has_just_released && !self->has_exited;
    return next->kind != STEP_SHOT || has_picture(self);
}

// Returns whether the step is over.
static bool play_step(capture *run, const step *now)
{
    player *self = run->player;
    const step_progress *progress = &self->progress;
    switch (now->kind) {
    case STEP_WAIT_FRAMES:
        return progress->frames >= now->frames;
    case STEP_WAIT_STABLE:
        return progress->still_frames >= now->frames || progress->went_idle;
    case STEP_WAIT_CHANGE:
        return progress->picture_changed;
    case STEP_WAIT_OUTPUT:
        return self->lines.satisfied > self->next;
    case STEP_WAIT_EXIT:
        return self->has_exited;
    case STEP_SHOT:
        take_shot(run, now->text);
        return true;
    default:
        return give_input(run, now);
    }
}

// An open-ended wait takes a whole number of rounds on the program's clock, so that how long it
// really took does not show afterwards.
static void round_wait(capture *run)
{
    struct capture_shared *shared = run->shared.memory;
    int64_t round = llround(run->options->wait_round * 1e9);
    if (round == 0 || !shared->keeps_time)
        return;
    int64_t began_at = run->player->progress.began_at;
    int64_t taken = PXI_MAX(shared->now, began_at + 1) - began_at;
    capture_move_clock(&shared->now, began_at + ((taken - 1) / round + 1) * round);
    capture_move_clock(&shared->frame_time, shared->now);
    run->player->is_settling = true;
}

static void play_on(capture *run)
{
    player *self = run->player;
    while (player_is_playing(run) && !run->broken) {
        const step *now = present_step(self);
        if (!self->progress.has_begun && !can_begin(self, now))
            return;
        if (!self->progress.has_begun)
            self->progress =
                (step_progress){.began_at = run->shared.memory->now, .began_really = seconds_now()};
        bool is_over = play_step(run, now);
        self->progress.has_begun = !is_over;
        if (!is_over || run->broken)
            return;
        if (is_open_ended(now))
            round_wait(run);
        played_step *played = &run->result->steps.items[self->next++];
        played->state = STEP_DONE;
        played->frame = self->latest.colour.index;
        if (now->kind != STEP_SHOT && !step_is_input(now))
            self->reached = (frame_place){.waits = self->reached.waits + 1};
        look_ahead(run); // before any input wakes an idle program
        if (!player_is_playing(run) && has_picture(self))
            run->result->last_played = describe_latest(self);
        run->last_progress = seconds_now();
    }
}

// Frames that outran real time would take a wait for something outside the program past its round.
static void keep_pace(const capture *run)
{
    const step_progress *progress = &run->player->progress;
    double ahead = (double)(run->shared.memory->now - progress->began_at) / 1e9 -
                   (seconds_now() - progress->began_really);
    struct timespec pause = capture_timespec((int64_t)fmin(ahead * 1e9, SLOWEST_PACE));
    if (ahead > 0 && run->options->wait_round > 0)
        nanosleep(&pause, NULL);
}

static void end_turn(capture *run)
{
    if (!run->player->holds_turn)
        return;
    run->player->holds_turn = false;
    run->shared.memory->turns_ended = run->player->turn;
    capture_announce_change(&run->shared.memory->turns_ended);
}

// The hook ends the program, unless that is to run on or still owes frames.
static void end_play(capture *run)
{
    struct capture_shared *shared = run->shared.memory;
    const capture_request *request = run->request;
    bool owes_frames = request->frames != NULL;
    if (owes_frames && has_picture(run->player)) {
        shared->played_count = run->played_count = run->player->latest.colour.index + 1;
        run->wanted.ranges[0].first += run->played_count;
        run->wanted.last = run->wanted.ranges[0].last += run->played_count;
    }
    if (request->on_steps_done)
        request->on_steps_done(request->context, run->played_count);
    shared->awaits_work = false;
    shared->play =
        run->options->until_exit || owes_frames ? CAPTURE_PLAY_NONE : CAPTURE_PLAY_ENDING;
    capture_announce_change(&shared->play);
    timekeeper_end_watch(run->timekeeper);
    end_turn(run);
}

// Plays what can be played now, and lets the program go on to the next thing that is waited for.
static void act(capture *run)
{
    player *self = run->player;
    play_on(run);
    if (run->broken)
        return;
    if (!player_is_playing(run)) {
        end_play(run);
        return;
    }
    look_ahead(run);
    const step *now = present_step(self);
    if (self->is_settling && step_is_input(now)) {
        timekeeper_watch_for_idleness(run->timekeeper, 0, self->holds_turn);
        return;
    }
    self->is_settling = false;
    run->shared.memory->awaits_work = is_open_ended(now);
    if (is_open_ended(now) && self->holds_turn)
        keep_pace(run);
    if (has_unfinished_input(self) || now->kind == STEP_WAIT_OUTPUT ||
        (step_is_input(now) && has_picture(self)))
        timekeeper_watch_for_idleness(run->timekeeper, SHORT_IDLE_SPAN, false);
    else if (now->kind == STEP_WAIT_STABLE && has_picture(self))
        timekeeper_watch_for_idleness(run->timekeeper, IDLE_SPAN, false);
    else
        timekeeper_end_watch(run->timekeeper);
    end_turn(run);
}

// Returns whether there was input to go on with.
static bool continue_input(capture *run)
{
    player *self = run->player;
    self->has_just_released = has_unfinished_input(self);
    if (!self->has_just_released)
        return false;
    pxi_error cause;
    if (!input_continue(self->input, &cause))
        fail_step(run, self->next, &cause);
    return true;
}

void player_find_idle(capture *run)
{
    if (!player_is_playing(run))
        return;
    player *self = run->player;
    if (!self->is_settling)
        self->progress.went_idle = !continue_input(run);
    self->is_settling = false;
    act(run);
}

void player_take_picture(capture *run, const frame_picture *picture, void *memory)
{
    player *self = run->player;
    while (self->arriving.count <= picture->surface)
        LIST_ADD(self->arriving, (kept_frame){0});
    kept_frame *frame = &self->arriving.items[picture->surface];
    if (picture->is_depth) {
        free(frame->depth_memory);
        frame->depth = *picture;
        frame->depth_memory = memory;
    } else {
        release_frame(frame);
        *frame = (kept_frame){*picture, .colour_memory = memory};
    }
}

static void note_frame(capture *run, kept_frame *frame)
{
    player *self = run->player;
    bool changed = true;
    step_progress *progress = &self->progress;
    step_kind kind = present_step(self)->kind;
    bool was_nearly_stable = is_nearly_stable(self);
    progress->frames++;
    if (has_picture(self) && (is_open_ended(present_step(self)) || kind == STEP_WAIT_EXIT)) {
        changed =
            changes_compare(&self->changes, &self->latest.colour.pixels, &frame->colour.pixels);
        progress->picture_changed |= changed;
        progress->still_frames =
            changed || has_unfinished_input(self) ? 0 : progress->still_frames + 1;
    }
    self->reached.count++;
    self->latest_place = self->reached;
    self->latest_place.ends_stillness = was_nearly_stable && progress->still_frames > 0;
    if (run->request->on_played_frame)
        run->request->on_played_frame(run->request->context, &frame->colour.pixels, changed);
    release_frame(&self->latest);
    self->latest = *frame;
    *frame = (kept_frame){0};
}

void player_take_turn(capture *run, const struct capture_frame_body *frame)
{
    player *self = run->player;
    self->turn = frame->turn;
    self->holds_turn = true;
    if (!player_is_playing(run)) {
        end_turn(run);
        return;
    }
    kept_frame *shown =
        frame->surface < self->arriving.count ? &self->arriving.items[frame->surface] : NULL;
    if (!shown || !shown->colour_memory || shown->colour.index != frame->index) {
        (void)run_give_up(run, "the program showed frame %u, but did not send it", frame->index);
        return;
    }
    self->window = frame->window;
    note_frame(run, shown);
    if (self->turn == run->shared.memory->sought_turn)
        run->result->sought = describe_latest(self);
    continue_input(run);
    act(run);
}

void player_read_output(void *run, const char *bytes, size_t size)
{
    awaited_lines_add(&((capture *)run)->player->lines, bytes, size);
}

bool player_needs_output(const capture *run)
{
    FOR_EACH (const step, each, run->options->steps)
        if (each->kind == STEP_WAIT_OUTPUT)
            return true;
    return false;
}

static bool open_input(capture *run)
{
    const step *first = steps_first_input(run->player->steps);
    if (!first)
        return true;
    if (!run->display)
        return pxi_fail(
            run->error, "the step '%s' gives input, which goes only to a private display, but %s",
            first->line,
            run->options->xvfb == XVFB_NEVER ? "--xvfb is never" : run->display_error.message);
    return (run->player->input = input_open(run->display, run->error)) != NULL;
}

bool player_open(capture *run)
{
    const step_list *steps = &run->options->steps;
    if (!(run->flags & CAPTURE_PLAYING))
        return true;
    run->player = DUPLICATE(&(player){steps, .lines.steps = steps});
    FOR_EACH (const step, each, *steps)
        LIST_ADD(run->result->steps,
                 (played_step){must_copy(each->line),
                               .shot = each->kind == STEP_SHOT ? must_copy(each->text) : NULL});
    if (!changes_open(&run->player->changes, run->options, run->error) || !open_input(run))
        return false;
    run->shared.memory->has_company = true;
    run->shared.memory->play = CAPTURE_PLAY_RUNNING;
    act(run);
    return true;
}

static void keep_last_pictures(capture *run)
{
    player *self = run->player;
    const frame_picture *last = &self->latest.colour;
    uint32_t recent = PXI_MIN(self->progress.frames,
                              PXI_MAX(present_step(self)->frames, FRAMES_OF_RECENT_CHANGE));
    pxi_pixels marked;
    self->is_changing =
        present_step(self)->kind != STEP_WAIT_FRAMES && self->progress.has_begun &&
        changes_mark(&self->changes, &last->pixels, recent, &marked, &self->changing);
    if (run->request->folder)
        run->result->last_picture = capture_save_aside(run, &last->pixels, last->index, "last");
    if (run->result->last_picture && self->is_changing)
        run->result->still_changing = capture_save_aside(run, &marked, last->index, "changing");
    if (self->is_changing)
        free(marked.data);
}

void player_finish(capture *run)
{
    if (!player_is_playing(run))
        return;
    player *self = run->player;
    self->has_exited = !run->timed_out && !run->broken;
    if (self->has_exited) {
        awaited_lines_add(&self->lines, "\n", 1);
        play_on(run);
    }
    if (!player_is_playing(run))
        return;
    played_step *stopped = &run->result->steps.items[self->next];
    stopped->state = STEP_FAILED;
    stopped->frame = self->latest.colour.index;
    if (run->timed_out && has_picture(self))
        keep_last_pictures(run);
}

void player_free(player *self)
{
    if (!self)
        return;
    input_close(self->input);
    changes_close(&self->changes);
    release_frame(&self->latest);
    FOR_EACH (kept_frame, frame, self->arriving)
        release_frame(frame);
    free(self->arriving.items);
    free(self);
}

double player_waiting_since(const capture *run)
{
    if (!player_is_playing(run) || !run->player->progress.has_begun)
        return 0;
    const step *now = present_step(run->player);
    return is_open_ended(now) || now->kind == STEP_WAIT_EXIT ? run->player->progress.began_really
                                                             : 0;
}

char *player_describe_progress(const capture *run)
{
    const player *self = run->player;
    const step *now = present_step(self);
    char *text = must_format("in step %zu (%s)", self->next + 1, now->line);
    if (!has_picture(self))
        return text;
    uint32_t frames = self->progress.has_begun ? self->progress.frames : 0;
    const pxi_rectangle *box = &self->changing;
    if (now->kind == STEP_WAIT_FRAMES)
        text_append(&text, ", after %u of those frames%s", frames,
                    run->timed_out ? " (for a program that goes idle, use 'wait stable')" : "");
    else
        text_append(&text, ", after %u frame%s of it", frames, plural(frames));
    if (self->is_changing)
        text_append(&text, "; the picture was still changing in %u,%u,%u,%u%s", box->x, box->y,
                    box->width, box->height,
                    now->kind == STEP_WAIT_STABLE ? " (ignore that part, or use 'wait N')" : "");
    return text;
}
