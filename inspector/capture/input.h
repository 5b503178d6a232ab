// Private to this folder.
// Gives a program the input of its steps, on a private display and on no other.
//
// Call these while the program is held at a frame boundary, or is idle. When one returns, the
// events are in the program's socket.
#pragma once

#include "inspector/options/steps.h"
#include "inspector/process/display.h"

typedef struct input input;

typedef struct input_target {
    uint32_t window;        // its X id, or 0 if that is not known
    uint32_t width, height; // of the latest frame
} input_target;

// Call before the program starts. NULL on failure.
input *input_open(private_display *display, pxi_error *error);
bool input_finds_window(const input *self, input_target target);
// Finishes the previous step, and begins this one. A failure's message does not name the step.
bool input_deliver(input *self, const step *what, input_target target, pxi_error *error);
// Games look at the state of keys and buttons once a frame, so a stroke is spread over two frames,
// and a drag or a long text over more. Continue once at each later boundary until it is finished.
bool input_is_unfinished(const input *self);
bool input_continue(input *self, pxi_error *error);
// Accepts NULL.
void input_close(input *self);
