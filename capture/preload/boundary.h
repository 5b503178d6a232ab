// What happens where a GL frame ends.
#pragma once

#include "capture/host.h"
#include "capture/preload/context.h"

struct swap {
    struct hook_context *context; // NULL when this swap ends no frame
    struct capture_ticket ticket;
    struct binding restore; // what the program had current, if the hook had to change that
    bool rebound;
    bool checked; // its failure is the program's error
};

// Around the real swap.
struct swap boundary_before_swap(const struct window_system *system, void *display,
                                 uintptr_t surface);
void boundary_after_swap(const struct swap *swap, bool succeeded);

// Ends a frame at a call that is not a swap, reading the framebuffer bound for drawing.
void boundary_here(struct hook_context *context);
void boundary_finish(struct hook_context *context);
bool boundary_mark(const char *name);
// Gives up the run because a frame cannot be read, unless `problem` is NULL.
void boundary_report(const char *problem);

void boundary_prepare(struct hook_context *context);
// Sends any pending frame and gives the pixel buffers' names back.
void boundary_release(struct hook_context *context);
