// Private to this folder.
// Presses the keys of a private display by their keysyms, with whatever modifier each one needs.
#pragma once

#include "inspector/process/x_client.h"

enum {
    KEYCODE_COUNT = 256
};

typedef struct keyboard {
    const x_client *server;
    struct key {
        uint32_t keysyms[2]; // alone, and with Shift or Num Lock
        bool is_down;
        bool holds_shift;   // Shift was pressed for its sake, and is released with it
        bool is_spare;      // it may be given a keysym that the map lacks
        double released_at; // 0 if it never was
    } keys[KEYCODE_COUNT];
} keyboard;

bool keyboard_open(keyboard *self, const x_client *server, pxi_error *error);
bool keyboard_press(keyboard *self, uint32_t keysym, pxi_error *error);
// Does nothing if the key is not down.
bool keyboard_release(keyboard *self, uint32_t keysym, pxi_error *error);
