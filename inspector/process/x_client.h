// The tool's own connection to a private X server. Built only with the feature CAPTURE.
#pragma once

#include "image/library.h"
#include "inspector/support/support.h"

#include <xcb/xcb.h>
#include <xcb/xcbext.h>

// Loaded by the first x_connect(): linking libxcb would slow every start of the tool.
#define XCB_FUNCTIONS(EACH)                     \
    EACH(xcb_change_keyboard_control)           \
    EACH(xcb_change_keyboard_mapping)           \
    EACH(xcb_configure_window)                  \
    EACH(xcb_connect_to_display_with_auth_info) \
    EACH(xcb_connection_has_error)              \
    EACH(xcb_disconnect)                        \
    EACH(xcb_get_extension_data)                \
    EACH(xcb_get_geometry)                      \
    EACH(xcb_get_geometry_reply)                \
    EACH(xcb_get_input_focus)                   \
    EACH(xcb_get_input_focus_reply)             \
    EACH(xcb_get_keyboard_mapping)              \
    EACH(xcb_get_keyboard_mapping_keysyms)      \
    EACH(xcb_get_keyboard_mapping_reply)        \
    EACH(xcb_get_setup)                         \
    EACH(xcb_get_window_attributes)             \
    EACH(xcb_get_window_attributes_reply)       \
    EACH(xcb_poll_for_event)                    \
    EACH(xcb_query_pointer)                     \
    EACH(xcb_query_pointer_reply)               \
    EACH(xcb_query_tree)                        \
    EACH(xcb_query_tree_children)               \
    EACH(xcb_query_tree_reply)                  \
    EACH(xcb_send_request)                      \
    EACH(xcb_set_input_focus)                   \
    EACH(xcb_setup_roots_iterator)              \
    EACH(xcb_translate_coordinates)             \
    EACH(xcb_translate_coordinates_reply)       \
    EACH(xcb_warp_pointer)
extern struct xcb_functions {
    XCB_FUNCTIONS(PXI_POINTER_TO)
} xcb;

typedef struct x_client {
    xcb_connection_t *connection;
    xcb_window_t root;
    uint16_t width, height; // of the screen
} x_client;

// Sends a request and gives its reply, which the caller frees, or NULL if the server refused it.
#define X_ASK(client, request, ...) \
    xcb.request##_reply((client)->connection, xcb.request((client)->connection, __VA_ARGS__), NULL)

// `name` is such as ":3". Only a local socket is tried. Disconnect whatever this returns.
bool x_connect(x_client *self, const char *name, const uint8_t *cookie, pxi_error *error);
void x_disconnect(x_client *self);

// Waits until the server has carried out every request. It writes each event to its client at once,
// so those that the requests caused are then in their sockets, unless a socket was full.
bool x_sync(const x_client *self, pxi_error *error);
// A window, XCB_NONE or XCB_INPUT_FOCUS_POINTER_ROOT.
xcb_window_t x_focus(const x_client *self);
// Puts the pointer and the focus where a new server has them.
bool x_reset(const x_client *self, pxi_error *error);

// Gets ready for x_fake(), and to be served even while another client has grabbed the server.
bool x_enable_faking(const x_client *self, pxi_error *error);
// Sends an event as if from a device. `detail` is a keycode or a button, and a motion takes a point
// of the screen.
void x_fake(const x_client *self, uint8_t type, uint8_t detail, int16_t x, int16_t y);
