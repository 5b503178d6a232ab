#include "inspector/capture/player.h"

#include "inspector/capture/played_frames.h"
#include "inspector/capture/player_state.h"
#include "inspector/capture/stopped_step.h"

// A program is idle once it has been at rest this long by its own clock, and has shown no frame.
#define IDLE_SPAN CLOCK_SECOND
// How soon an idle program gets the rest of a keystroke, or has its output looked at.
#define SHORT_IDLE_SPAN (CLOCK_SECOND / 10)
#define SLOWEST_PACE (CLOCK_SECOND / 60)
enum {
    FRAMES_TO_SHOW_WINDOW = 60,
};

bool player_is_playing(const capture *run)
{
    return run->player && run->player->next < run->player->steps->count;
}

static void fail_step(capture *run, size_t index, const pxi_error *cause)
{
    (void)run_give_up(run, "step %zu (%s): %s", index + 1, run->player->steps->items[index].line,
                      cause->message);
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
    return next->kind != STEP_SHOT || has_picture(self) || self->latest_problem;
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
        played_frames_take_shot(run, now->text);
        return true;
    default:
        return give_input(run, now);
    }
}

// An open-ended wait ends on a round time of the program's clock, so that how long it took does not
// show afterwards. One that begins shortly before such a time ends on the next.
static void round_wait(capture *run)
{
    struct capture_shared *shared = run->shared.memory;
    int64_t round = llround(run->options->wait_round * 1e9);
    if (round == 0 || !shared->keeps_time)
        return;
    int64_t earliest = PXI_MAX(shared->now, run->player->progress.began_at + round / 2 + 1);
    capture_move_clock(&shared->now, (earliest + round - 1) / round * round);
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
        played_frames_look_ahead(run); // before any input wakes an idle program
        if (!player_is_playing(run) && has_picture(self))
            run->result->last_played = played_frames_latest(self);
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
    played_frames_look_ahead(run);
    const step *now = present_step(self);
    if (self->is_settling && step_is_input(now)) {
        timekeeper_watch_for_idleness(run->timekeeper,
                                      self->holds_turn ? WATCH_WHILE_HELD : WATCH_FOR_A_PAUSE, 0);
        return;
    }
    self->is_settling = false;
    run->shared.memory->awaits_work = is_open_ended(now);
    if (is_open_ended(now) && self->holds_turn)
        keep_pace(run);
    if (has_unfinished_input(self) || now->kind == STEP_WAIT_OUTPUT ||
        (step_is_input(now) && has_picture(self)))
        timekeeper_watch_for_idleness(run->timekeeper, WATCH_FOR_A_PAUSE, SHORT_IDLE_SPAN);
    else if (now->kind == STEP_WAIT_STABLE && has_picture(self))
        timekeeper_watch_for_idleness(run->timekeeper, WATCH_FOR_REST, IDLE_SPAN);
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

void player_take_turn(capture *run, const struct capture_frame_body *frame)
{
    player *self = run->player;
    self->turn = frame->turn;
    self->holds_turn = true;
    if (!player_is_playing(run)) {
        end_turn(run);
        return;
    }
    if (!played_frames_show(run, frame))
        return;
    self->window = frame->window;
    if (self->turn == run->shared.memory->sought_turn)
        run->result->sought = played_frames_latest(self);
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
        stopped_step_keep_pictures(run);
}

void player_free(player *self)
{
    if (!self)
        return;
    input_close(self->input);
    changes_close(&self->changes);
    played_frames_release(self);
    free(self);
}
