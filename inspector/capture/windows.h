// Private to this folder.
// Finds the X window that input is meant for, and does for it what a window manager would.
#pragma once

#include "inspector/capture/input.h"
#include "inspector/process/x_client.h"

typedef struct shown_window {
    xcb_window_t id;
    xcb_window_t top; // the top-level window that it is, or lies in
    uint32_t width, height;
    int32_t x, y; // of its corner, on the screen
} shown_window;

bool window_find(const x_client *server, input_target target, shown_window *found,
                 pxi_error *error);
// Raises the window and gives it the keyboard. `*focused` is the top-level window for which that
// was last done. While it stays the same, the program may pass the focus on, as to a dialog.
void window_focus(const x_client *server, const shown_window *window, xcb_window_t *focused);
