#include "inspector/capture/stopped_step.h"

#include "inspector/capture/player_state.h"

enum {
    FRAMES_OF_RECENT_CHANGE = 10
};

void stopped_step_keep_pictures(capture *run)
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

double stopped_step_waiting_since(const capture *run)
{
    if (!player_is_playing(run) || !run->player->progress.has_begun)
        return 0;
    const step *now = present_step(run->player);
    return is_open_ended(now) || now->kind == STEP_WAIT_EXIT ? run->player->progress.began_really
                                                             : 0;
}

char *stopped_step_describe(const capture *run)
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
