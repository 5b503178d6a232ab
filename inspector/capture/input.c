#include "inspector/capture/input.h"

#include "base/optional.h"

#if PXI_HAVE_CAPTURE
#include "inspector/capture/keyboard.h"
#include "inspector/capture/windows.h"

// The server stamps events with the real time, and toolkits take two clicks within up to 500 ms for
// a double one. Some do so however far apart the two are.
#define SECONDS_BETWEEN_CLICKS 0.55
enum {
    DRAG_MOVES = 4,
    // A socket holds about 270 events, and one stroke can cause ten. The server would send the rest
    // only once the program had begun to read, and so on no certain frame.
    STROKES_PER_FRAME = 16,
    BUTTON_WHEEL_UP = 4,
    BUTTON_WHEEL_DOWN = 5,
};

typedef enum action_kind {
    ACTION_NEXT_FRAME,
    ACTION_KEY_DOWN,
    ACTION_KEY_UP,
    ACTION_BUTTON_DOWN,
    ACTION_BUTTON_UP,
    ACTION_MOVE,
} action_kind;

typedef struct action {
    action_kind kind;
    uint32_t code; // a keysym or a button
    int16_t x, y;  // on the screen
} action;

struct input {
    x_client server;
    keyboard keys;
    LIST_OF(action) actions; // of the latest step
    size_t actions_done;
    xcb_window_t focused;
    double last_button_at; // 0 if no button has been used
};

static void add(input *self, action_kind kind, uint32_t code)
{
    LIST_ADD(self->actions, (action){kind, .code = code});
}

static bool check_point(const input *self, const shown_window *window, step_point point,
                        pxi_error *error)
{
    if (point.x >= window->width || point.y >= window->height)
        return pxi_fail(error, "%u,%u is outside the window, which is %ux%u", point.x, point.y,
                        window->width, window->height);
    int32_t x = window->x + (int32_t)point.x, y = window->y + (int32_t)point.y;
    return (x >= 0 && y >= 0 && x < self->server.width && y < self->server.height) ||
           pxi_fail(error,
                    "%u,%u of the window is at %d,%d, which is off the screen of %ux%u; give a "
                    "larger --screen",
                    point.x, point.y, x, y, self->server.width, self->server.height);
}

static bool add_move(input *self, const shown_window *window, step_point point, pxi_error *error)
{
    LIST_ADD(self->actions, (action){ACTION_MOVE, .x = (int16_t)(window->x + (int32_t)point.x),
                                     .y = (int16_t)(window->y + (int32_t)point.y)});
    return check_point(self, window, point, error);
}

static void add_chord(input *self, const step *what)
{
    for (size_t i = 0; what->kind != STEP_KEY_UP && i < what->keysyms.count; i++)
        add(self, ACTION_KEY_DOWN, what->keysyms.items[i]);
    if (what->kind == STEP_KEY)
        add(self, ACTION_NEXT_FRAME, 0);
    for (size_t i = what->keysyms.count; what->kind != STEP_KEY_DOWN && i-- > 0;)
        add(self, ACTION_KEY_UP, what->keysyms.items[i]);
}

// Types a text, or turns the wheel.
static void add_strokes(input *self, const step *what)
{
    bool typing = what->kind == STEP_TYPE;
    uint32_t wheel = what->notches < 0 ? BUTTON_WHEEL_UP : BUTTON_WHEEL_DOWN;
    for (size_t i = 0; i < (typing ? what->keysyms.count : (size_t)abs(what->notches)); i++) {
        if (i > 0 && i % STROKES_PER_FRAME == 0)
            add(self, ACTION_NEXT_FRAME, 0);
        add(self, typing ? ACTION_KEY_DOWN : ACTION_BUTTON_DOWN,
            typing ? what->keysyms.items[i] : wheel);
        add(self, typing ? ACTION_KEY_UP : ACTION_BUTTON_UP,
            typing ? what->keysyms.items[i] : wheel);
    }
}

// A click, or a drag.
static bool add_press(input *self, const step *what, const shown_window *window, pxi_error *error)
{
    // The end is checked first, so that a message names it and not a point on the way.
    bool inside = (what->kind != STEP_DRAG || check_point(self, window, what->to, error)) &&
                  add_move(self, window, what->at, error);
    add(self, ACTION_BUTTON_DOWN, what->button);
    // Within one frame, because the time that a frame takes could part the two clicks.
    if (what->is_double) {
        add(self, ACTION_BUTTON_UP, what->button);
        add(self, ACTION_BUTTON_DOWN, what->button);
    }
    for (uint32_t i = 1; inside && what->kind == STEP_DRAG && i <= DRAG_MOVES; i++) {
        step_point between = {(what->at.x * (DRAG_MOVES - i) + what->to.x * i) / DRAG_MOVES,
                              (what->at.y * (DRAG_MOVES - i) + what->to.y * i) / DRAG_MOVES};
        add(self, ACTION_NEXT_FRAME, 0);
        inside = add_move(self, window, between, error);
    }
    add(self, ACTION_NEXT_FRAME, 0);
    add(self, ACTION_BUTTON_UP, what->button);
    return inside;
}

static bool is_under_pointer(const input *self, const shown_window *window)
{
    xcb_query_pointer_reply_t *pointer = X_ASK(&self->server, xcb_query_pointer, window->id);
    bool inside = pointer && (uint32_t)pointer->win_x < window->width &&
                  (uint32_t)pointer->win_y < window->height;
    free(pointer);
    return inside;
}

static bool plan(input *self, const step *what, const shown_window *window, pxi_error *error)
{
    step_point middle = {window->width / 2, window->height / 2};
    switch (what->kind) {
    case STEP_MOVE:
        return add_move(self, window, what->at, error);
    case STEP_CLICK:
    case STEP_DRAG:
        return add_press(self, what, window, error);
    case STEP_SCROLL:
        if (!is_under_pointer(self, window) && !add_move(self, window, middle, error))
            return false;
        add_strokes(self, what);
        return true;
    case STEP_TYPE:
        add_strokes(self, what);
        return true;
    case STEP_RESIZE:
        xcb.xcb_configure_window(self->server.connection, window->top,
                                 XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT,
                                 (uint32_t[]){what->width, what->height});
        return true;
    default:
        add_chord(self, what);
        return true;
    }
}

static bool perform(input *self, const action *what, pxi_error *error)
{
    if (what->kind == ACTION_KEY_DOWN)
        return keyboard_press(&self->keys, what->code, error);
    if (what->kind == ACTION_KEY_UP)
        return keyboard_release(&self->keys, what->code, error);
    uint8_t type = what->kind == ACTION_MOVE          ? XCB_MOTION_NOTIFY
                   : what->kind == ACTION_BUTTON_DOWN ? XCB_BUTTON_PRESS
                                                      : XCB_BUTTON_RELEASE;
    x_fake(&self->server, type, (uint8_t)what->code, what->x, what->y);
    bool sent = x_sync(&self->server, error);
    if (what->kind != ACTION_MOVE)
        self->last_button_at = seconds_now();
    return sent;
}

bool input_continue(input *self, pxi_error *error)
{
    while (input_is_unfinished(self)) {
        const action *next = &self->actions.items[self->actions_done++];
        if (next->kind == ACTION_NEXT_FRAME)
            break;
        if (!perform(self, next, error))
            return false;
    }
    return x_sync(&self->server, error);
}

input *input_open(private_display *display, pxi_error *error)
{
    input *self = must_allocate(1, sizeof *self);
    x_client *server = &self->server;
    display_forbid_reuse(display);
    if (x_connect(server, display_name(display), display_cookie(display), error) &&
        x_enable_faking(server, error) && keyboard_open(&self->keys, server, error)) {
        // As with the keyboard, the server announces a new pointer when that first moves.
        x_fake(server, XCB_MOTION_NOTIFY, 0, 0, 0);
        if (x_reset(server, error))
            return self;
    }
    input_close(self);
    return NULL;
}

bool input_finds_window(const input *self, input_target target)
{
    return window_find(&self->server, target, &(shown_window){0}, &(pxi_error){0});
}

bool input_deliver(input *self, const step *what, input_target target, pxi_error *error)
{
    shown_window window;
    while (input_is_unfinished(self))
        if (!input_continue(self, error))
            return false;
    if (!window_find(&self->server, target, &window, error))
        return false;
    window_focus(&self->server, &window, &self->focused);
    if (what->button && self->last_button_at > 0)
        sleep_until(self->last_button_at + SECONDS_BETWEEN_CLICKS);
    self->actions.count = self->actions_done = 0;
    if (plan(self, what, &window, error))
        return input_continue(self, error);
    self->actions.count = 0;
    return false;
}

bool input_is_unfinished(const input *self)
{
    return self->actions_done < self->actions.count;
}

void input_close(input *self)
{
    if (!self)
        return;
    x_disconnect(&self->server);
    free(self->actions.items);
    free(self);
}

#else // Nothing can be opened, so the other functions are never reached.

input *input_open(private_display *display, pxi_error *error)
{
    (void)display;
    pxi_error_set(error, "%s", PXI_WITHOUT_CAPTURE);
    return NULL;
}

bool input_finds_window(const input *self, input_target target)
{
    (void)target;
    return self != NULL;
}

bool input_deliver(input *self, const step *what, input_target target, pxi_error *error)
{
    (void)what, (void)target;
    return input_continue(self, error);
}

bool input_is_unfinished(const input *self)
{
    return self != NULL;
}

bool input_continue(input *self, pxi_error *error)
{
    (void)self;
    return pxi_fail(error, "%s", PXI_WITHOUT_CAPTURE);
}

void input_close(input *self)
{
    (void)self;
}
#endif
