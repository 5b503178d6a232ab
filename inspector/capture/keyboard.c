#include "inspector/capture/keyboard.h"

#include <X11/keysym.h>

// Toolkits take a press for autorepeat if it comes within 20 ms of the same key's release.
#define SECONDS_BETWEEN_STROKES 0.025
#define FIRST_VENDOR_KEYSYM 0x10000000u

// The lowest keycode wins, because the map has rare keys for some signs that Shift gives too.
static struct key *find_key(keyboard *self, uint32_t keysym)
{
    for (struct key *key = self->keys; key < self->keys + KEYCODE_COUNT; key++)
        if (key->keysyms[0] == keysym || key->keysyms[1] == keysym)
            return key;
    return NULL;
}

// Takes a key with no keysym, else a media key, else the spare key that was used longest ago. A
// program reads the map only when it gets to an event, so a key must keep its keysym until then.
static struct key *assign_spare_key(keyboard *self, uint32_t keysym)
{
    struct key *best = NULL;
    for (struct key *key = self->keys; key < self->keys + KEYCODE_COUNT; key++)
        if (key->is_spare && !key->is_down &&
            (!best || key->released_at < best->released_at ||
             (best->keysyms[0] && !key->keysyms[0])))
            best = key;
    if (best) {
        best->keysyms[0] = best->keysyms[1] = keysym;
        xcb.xcb_change_keyboard_mapping(self->server->connection, 1,
                                        (xcb_keycode_t)(best - self->keys), 2, best->keysyms);
    }
    return best;
}

static bool move_key(keyboard *self, struct key *key, bool down, pxi_error *error)
{
    if (key->is_down == down)
        return true;
    if (down)
        sleep_until(key->released_at + SECONDS_BETWEEN_STROKES);
    key->is_down = down;
    x_fake(self->server, down ? XCB_KEY_PRESS : XCB_KEY_RELEASE, (uint8_t)(key - self->keys), 0, 0);
    bool sent = x_sync(self->server, error);
    if (!down)
        key->released_at = seconds_now();
    return sent;
}

static bool tap(keyboard *self, uint32_t keysym, pxi_error *error)
{
    return keyboard_press(self, keysym, error) && keyboard_release(self, keysym, error);
}

static uint16_t active_modifiers(const keyboard *self)
{
    xcb_query_pointer_reply_t *state = X_ASK(self->server, xcb_query_pointer, self->server->root);
    uint16_t mask = state ? state->mask : 0;
    free(state);
    return mask;
}

bool keyboard_press(keyboard *self, uint32_t keysym, pxi_error *error)
{
    struct key *key = find_key(self, keysym);
    if (!key && !(key = assign_spare_key(self, keysym)))
        return pxi_fail(error, "too many keys are down at once");
    // Each time, because some programs switch it on again.
    xcb.xcb_change_keyboard_control(self->server->connection, XCB_KB_AUTO_REPEAT_MODE,
                                    &(uint32_t){XCB_AUTO_REPEAT_MODE_OFF});
    if (key->is_down || key->keysyms[0] == keysym)
        return move_key(self, key, true, error);
    bool on_keypad = keysym >= XK_KP_Separator && keysym <= XK_KP_9;
    if (active_modifiers(self) & (on_keypad ? XCB_MOD_MASK_2 : XCB_MOD_MASK_SHIFT))
        return move_key(self, key, true, error);
    if (on_keypad)
        return tap(self, XK_Num_Lock, error) && move_key(self, key, true, error) &&
               tap(self, XK_Num_Lock, error);
    key->holds_shift = true;
    return keyboard_press(self, XK_Shift_L, error) && move_key(self, key, true, error);
}

bool keyboard_release(keyboard *self, uint32_t keysym, pxi_error *error)
{
    struct key *key = find_key(self, keysym);
    if (!key)
        return true;
    bool held_shift = key->holds_shift;
    key->holds_shift = false;
    return move_key(self, key, false, error) &&
           (!held_shift || keyboard_release(self, XK_Shift_L, error));
}

bool keyboard_open(keyboard *self, const x_client *server, pxi_error *error)
{
    *self = (keyboard){.server = server};
    const xcb_setup_t *setup = xcb.xcb_get_setup(server->connection);
    uint8_t count = (uint8_t)(setup->max_keycode - setup->min_keycode + 1);
    xcb_get_keyboard_mapping_reply_t *map =
        X_ASK(server, xcb_get_keyboard_mapping, setup->min_keycode, count);
    if (!map)
        return pxi_fail(error, "the private X server has no keyboard");
    // The first keycode is left out, because toolkits subtract it and take 0 for no key.
    for (size_t i = 1; i < count; i++) {
        const xcb_keysym_t *row =
            xcb.xcb_get_keyboard_mapping_keysyms(map) + i * map->keysyms_per_keycode;
        uint32_t second = map->keysyms_per_keycode > 1 ? row[1] : 0;
        self->keys[setup->min_keycode + i] = (struct key){
            {row[0], second}, .is_spare = (!row[0] && !second) || row[0] >= FIRST_VENDOR_KEYSYM};
    }
    free(map);
    // The server announces a new keyboard at its first stroke. No program is there yet to hear it.
    return tap(self, XK_Shift_L, error);
}
