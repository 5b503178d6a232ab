// The steps that play a program: waits, input and shots. docs/steps.md describes their lines.
#pragma once

#include "inspector/options/settings.h"

#define STEP_STABLE_FRAMES 10 // what a plain `wait stable` waits for

typedef enum step_kind {
    STEP_WAIT_FRAMES,
    STEP_WAIT_STABLE,
    STEP_WAIT_CHANGE,
    STEP_WAIT_OUTPUT,
    STEP_WAIT_EXIT,
    STEP_SHOT,
    STEP_KEY,
    STEP_KEY_DOWN,
    STEP_KEY_UP,
    STEP_TYPE,
    STEP_MOVE,
    STEP_CLICK,
    STEP_DRAG,
    STEP_SCROLL,
    STEP_RESIZE,
} step_kind;

typedef struct step_point {
    uint32_t x, y;
} step_point;

typedef struct step {
    step_kind kind;
    char *line;                // as written
    char *text;                // the pattern, the shot's name or the text to type; else NULL
    uint32_t frames;           // of `wait N` and `wait stable [N]`
    LIST_OF(uint32_t) keysyms; // the keys of a chord, or one for each character to type
    step_point at, to;         // `to` is where a drag ends
    uint32_t button;           // as X numbers them: 1 is the left one
    bool is_double;            // the click
    int32_t notches;           // of the wheel; positive is down
    uint32_t width, height;
} step;

typedef LIST_OF(step) step_list;

bool step_is_input(const step *self);
// The first step that gives input, or NULL.
const step *steps_first_input(const step_list *steps);
// The shot of that name, or with NULL the last shot. NULL if there is none.
const step *steps_find_shot(const step_list *steps, const char *name);

// The values of --step, each of which the option table has checked.
step_list steps_resolve(const settings *given);
// The same for valid lines that end with NULL. `lines` may be NULL itself.
step_list steps_from_lines(char *const *lines);
void steps_release(step_list *steps);
// Checks what no single line shows. `culprit` gets the index of the faulty step, if one is.
bool steps_check(const step_list *steps, bool needs_shot, size_t *culprit, pxi_error *error);

// For the option table. The message starts with the line.
option_check step_check_line;
