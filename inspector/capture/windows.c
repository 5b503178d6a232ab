#include "inspector/capture/windows.h"

static bool is_shown(const x_client *server, xcb_window_t id)
{
    xcb_get_window_attributes_reply_t *state = X_ASK(server, xcb_get_window_attributes, id);
    bool shown = state && state->map_state == XCB_MAP_STATE_VIEWABLE &&
                 state->_class == XCB_WINDOW_CLASS_INPUT_OUTPUT;
    free(state);
    return shown;
}

static bool has_size_of(const x_client *server, xcb_window_t id, const input_target *frame)
{
    xcb_get_geometry_reply_t *shape = X_ASK(server, xcb_get_geometry, id);
    bool same = shape && shape->width == frame->width && shape->height == frame->height;
    free(shape);
    return same;
}

// The topmost window inside `parent` that has the frame's size, or with NULL its topmost child.
static xcb_window_t find_topmost(const x_client *server, xcb_window_t parent,
                                 const input_target *frame)
{
    xcb_query_tree_reply_t *tree = X_ASK(server, xcb_query_tree, parent);
    xcb_window_t found = XCB_NONE;
    for (size_t i = tree ? tree->children_len : 0; !found && i-- > 0;) {
        xcb_window_t child = xcb.xcb_query_tree_children(tree)[i];
        if (is_shown(server, child))
            found = !frame || has_size_of(server, child, frame)
                        ? child
                        : find_topmost(server, child, frame);
    }
    free(tree);
    return found;
}

// XCB_NONE for the root, and for what is no window.
static xcb_window_t top_level_of(const x_client *server, xcb_window_t id)
{
    xcb_query_tree_reply_t *tree = X_ASK(server, xcb_query_tree, id);
    xcb_window_t parent = tree ? tree->parent : XCB_NONE;
    free(tree);
    return parent == server->root ? id : parent ? top_level_of(server, parent) : XCB_NONE;
}

bool window_find(const x_client *server, input_target target, shown_window *found, pxi_error *error)
{
    // A surface may also be a pixel buffer, or a window that the program never shows.
    xcb_window_t id = is_shown(server, target.window) ? target.window : XCB_NONE;
    id = id ? id : find_topmost(server, server->root, &target);
    id = id ? id : find_topmost(server, server->root, NULL);
    xcb_get_geometry_reply_t *shape = X_ASK(server, xcb_get_geometry, id);
    xcb_translate_coordinates_reply_t *corner =
        X_ASK(server, xcb_translate_coordinates, id, server->root, 0, 0);
    bool exists = shape && corner;
    if (exists)
        *found = (shown_window){id,
                                id == server->root ? id : top_level_of(server, id),
                                shape->width,
                                shape->height,
                                corner->dst_x,
                                corner->dst_y};
    free(corner);
    free(shape);
    return exists ||
           (x_sync(server, error) && pxi_fail(error, "the program shows no window to take input"));
}

// Such a window takes its keys through a grab, and may close if the focus leaves its owner.
static bool is_popup(const x_client *server, xcb_window_t id)
{
    xcb_get_window_attributes_reply_t *state = X_ASK(server, xcb_get_window_attributes, id);
    bool popup = state && state->override_redirect;
    free(state);
    return popup;
}

void window_focus(const x_client *server, const shown_window *window, xcb_window_t *focused)
{
    xcb_window_t holder = top_level_of(server, x_focus(server));
    if (holder && (*focused == window->top || is_popup(server, window->top)))
        return;
    *focused = window->top;
    xcb.xcb_configure_window(server->connection, window->top, XCB_CONFIG_WINDOW_STACK_MODE,
                             &(uint32_t){XCB_STACK_MODE_ABOVE});
    if (holder != window->top)
        xcb.xcb_set_input_focus(server->connection, XCB_INPUT_FOCUS_POINTER_ROOT, window->top,
                                XCB_CURRENT_TIME);
}
