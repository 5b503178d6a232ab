// Private to this folder.
// The state of the player, which its files share.
#pragma once

#include "inspector/capture/awaited_lines.h"
#include "inspector/capture/changes.h"
#include "inspector/capture/input.h"
#include "inspector/capture/player.h"
#include "inspector/capture/save.h"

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
    // Why the arriving frame, or the latest, has no pixels. `latest` then has earlier ones, or
    // none.
    char *arriving_problem, *latest_problem;
    uint32_t unreadable_frames; // in a row

    input *input; // NULL if no step gives any
    picture_changes changes;
    awaited_lines lines;
    bool is_changing;       // when the run timed out
    pxi_rectangle changing; // and where
};

static inline bool is_open_ended(const step *wait)
{
    return wait->kind == STEP_WAIT_STABLE || wait->kind == STEP_WAIT_CHANGE ||
           wait->kind == STEP_WAIT_OUTPUT;
}

static inline const step *present_step(const player *self)
{
    return &self->steps->items[self->next];
}

static inline bool has_picture(const player *self)
{
    return self->latest.colour_memory != NULL;
}

static inline bool has_unfinished_input(const player *self)
{
    return self->input && input_is_unfinished(self->input);
}
