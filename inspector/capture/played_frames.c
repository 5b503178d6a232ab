#include "inspector/capture/played_frames.h"

#include "inspector/capture/player_state.h"

enum {
    MOST_UNREADABLE_FRAMES = 60
};

static void release_frame(kept_frame *frame)
{
    free(frame->colour_memory);
    free(frame->depth_memory);
    *frame = (kept_frame){0};
}

played_frame played_frames_latest(const player *self)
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

void played_frames_look_ahead(capture *run)
{
    const player *self = run->player;
    const frame_place *sought = run->request->sought;
    if (sought && player_is_playing(run) && !run->shared.memory->sought_turn &&
        self->reached.waits == sought->waits &&
        (sought->ends_stillness ? is_nearly_stable(self)
                                : self->reached.count + 1 == sought->count))
        run->shared.memory->sought_turn = self->turn + 1;
}

void played_frames_take_shot(capture *run, const char *name)
{
    kept_frame shot = run->player->latest;
    shot.colour.name = shot.depth.name = name;
    if (!(run->flags & CAPTURE_WANT_PIXELS))
        return;
    if (run->player->latest_problem) {
        (void)run_give_up(run, "shot %s: %s", name, run->player->latest_problem);
        return;
    }
    if (run->flags & CAPTURE_WANT_DEPTH && !shot.depth_memory) {
        (void)run_give_up(run, "shot %s: depth was asked for, but the frame has none", name);
        return;
    }
    run->broken |= !capture_save_frame(run, &shot.colour, NULL) ||
                   (shot.depth_memory && !capture_save_frame(run, &shot.depth, NULL));
    if (!run->broken)
        run->result->frames.items[run->result->frames.count - 1].played =
            played_frames_latest(run->player);
}

void played_frames_receive(capture *run, const frame_picture *picture, void *memory)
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

void played_frames_receive_problem(capture *run, const char *problem)
{
    text_set(&run->player->arriving_problem, problem);
}

static void show_picture(capture *run, kept_frame *frame)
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

// A window is often hidden, or being resized, for a frame or two.
static bool pass_over(capture *run, uint32_t index)
{
    player *self = run->player;
    self->latest.colour.index = index;
    self->progress.frames++;
    self->progress.still_frames = 0;
    self->reached.count++;
    return ++self->unreadable_frames < MOST_UNREADABLE_FRAMES ||
           run_give_up(run, "%s", self->latest_problem);
}

bool played_frames_show(capture *run, const struct capture_frame_body *frame)
{
    player *self = run->player;
    text_set(&self->latest_problem, self->arriving_problem);
    text_set(&self->arriving_problem, NULL);
    if (self->latest_problem)
        return pass_over(run, frame->index);
    kept_frame *shown =
        frame->surface < self->arriving.count ? &self->arriving.items[frame->surface] : NULL;
    if (!shown || !shown->colour_memory || shown->colour.index != frame->index)
        return run_give_up(run, "the program showed frame %u, but did not send it", frame->index);
    self->unreadable_frames = 0;
    show_picture(run, shown);
    return true;
}

void played_frames_release(player *self)
{
    free(self->arriving_problem);
    free(self->latest_problem);
    release_frame(&self->latest);
    FOR_EACH (kept_frame, frame, self->arriving)
        release_frame(frame);
    free(self->arriving.items);
}
