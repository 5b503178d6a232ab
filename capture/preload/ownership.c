#include "capture/preload/ownership.h"

#include "capture/preload/drawing.h"
#include "capture/preload/extension.h"
#include "capture/preload/lookup.h"
#include "capture/preload/turns.h"
#include "capture/preload/x_servers.h"

#include <X11/Xlib.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>
#include <xcb/xcb.h>

// A window manager takes a moment to show a window, and many programs do not wait for it. These
// waits are for the whole process, because some windows are never shown.
enum {
    SHOW_WAITS = 100,
    SHOW_WAIT_US = 10000
};
// X gives its clients numbers in this range, and a 64-bit program's heap lies above it.
#define LEAST_WINDOW_ID 0x10000u
#define MOST_WINDOW_ID 0x1fffffffu

#define XCB_FUNCTIONS(X)               \
    X(xcb_connect)                     \
    X(xcb_connection_has_error)        \
    X(xcb_get_file_descriptor)         \
    X(xcb_disconnect)                  \
    X(xcb_generate_id)                 \
    X(xcb_poll_for_event)              \
    X(xcb_get_geometry)                \
    X(xcb_get_geometry_reply)          \
    X(xcb_get_window_attributes)       \
    X(xcb_get_window_attributes_reply) \
    X(xcb_change_window_attributes)    \
    X(xcb_translate_coordinates)       \
    X(xcb_translate_coordinates_reply) \
    X(xcb_intern_atom)                 \
    X(xcb_intern_atom_reply)           \
    X(xcb_get_selection_owner)         \
    X(xcb_get_selection_owner_reply)   \
    X(xcb_create_pixmap)               \
    X(xcb_create_gc)                   \
    X(xcb_copy_area)
#define AS_POINTER(name) __typeof__(name) *(name);

// A connection of the hook's own, so that the program sees none of its events or errors. It lasts
// for one question, because a program may fork or close descriptors at any time.
struct x_window {
    XCB_FUNCTIONS(AS_POINTER)
    xcb_connection_t *connection;
    int screen;
    xcb_window_t id;
    // A GLX drawable may be a pbuffer, and an EGL window may belong to another window system.
    bool server_must_exist, window_must_exist;
    bool is_on_other_server;
};

// Sends a request and gives its reply, which the caller frees, or NULL.
#define ASK(window, request, ...)                   \
    (window)->request##_reply((window)->connection, \
                              (window)->request((window)->connection, __VA_ARGS__), NULL)

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct known_surface {
    uintptr_t surface, window;
    struct known_surface *next;
} * known_surfaces;

void ownership_note_surface(uintptr_t surface, uintptr_t window)
{
    if (!surface || window < LEAST_WINDOW_ID || window > MOST_WINDOW_ID || !hook_active())
        return;
    struct known_surface *added = malloc(sizeof *added);
    if (!added) {
        hook_problem("the program ran out of memory");
        return;
    }
    pthread_mutex_lock(&lock);
    *added = (struct known_surface){surface, window, known_surfaces};
    known_surfaces = added;
    pthread_mutex_unlock(&lock);
}

// Call with the lock held.
static struct known_surface **link_to(uintptr_t surface)
{
    struct known_surface **link = &known_surfaces;
    while (*link && (*link)->surface != surface)
        link = &(*link)->next;
    return link;
}

void ownership_forget_surface(uintptr_t surface)
{
    pthread_mutex_lock(&lock);
    struct known_surface **link = link_to(surface), *found = *link;
    if (found)
        *link = found->next;
    pthread_mutex_unlock(&lock);
    free(found);
}

uint32_t ownership_window_of(uintptr_t surface)
{
    pthread_mutex_lock(&lock);
    const struct known_surface *known = *link_to(surface);
    uint32_t window = known ? (uint32_t)known->window : 0;
    pthread_mutex_unlock(&lock);
    return window;
}

#define UNANSWERED "the X server cannot be asked whether the window shows"

// False if the context has no window at risk. Otherwise the caller disconnects, unless the
// connection is NULL because there is no libxcb.
static bool connect_to_window(const struct hook_context *context, struct x_window *window)
{
    const struct binding *binding = &context->binding;
    *window = (struct x_window){.id = context->gl.mesa ? 0 : ownership_window_of(binding->draw)};
    if (!window->id)
        return false;
    struct x_server server = {0};
    bool glx = strcmp(context->system->name, "glx") == 0;
    bool is_x = glx || x_servers_find(binding->display, &server);
    void *xcb = is_x ? dlopen("libxcb.so.1", RTLD_LAZY | RTLD_NODELETE)
                     : lookup_library("libxcb.so.1", RTLD_NODELETE);
    if (!xcb)
        return is_x;
#define LOAD(name) window->name = (__typeof__(&(name)))lookup_real_dlsym()(xcb, #name);
    XCB_FUNCTIONS(LOAD)
#undef LOAD
    window->server_must_exist = is_x || getenv("DISPLAY");
    window->window_must_exist = glx ? window->id != binding->draw : is_x;
    // An empty name stands for DISPLAY.
    window->connection =
        window->xcb_connect(glx ? DisplayString(binding->display) : server.name, &window->screen);
    window->is_on_other_server =
        !x_server_is_behind(&server, window->xcb_get_file_descriptor(window->connection));
    return true;
}

enum showing {
    NOT_A_WINDOW,
    HIDDEN,
    SHOWN
};

static enum showing find_showing(const struct x_window *window)
{
    xcb_get_window_attributes_reply_t *reply = ASK(window, xcb_get_window_attributes, window->id);
    enum showing showing = !reply                                       ? NOT_A_WINDOW
                           : reply->map_state == XCB_MAP_STATE_VIEWABLE ? SHOWN
                                                                        : HIDDEN;
    free(reply);
    return showing;
}

// A compositing manager has each window drawn into a buffer of its own.
static bool is_composited(const struct x_window *window)
{
    char name[32];
    int length = snprintf(name, sizeof name, "_NET_WM_CM_S%d", window->screen);
    xcb_intern_atom_reply_t *atom = ASK(window, xcb_intern_atom, true, (uint16_t)length, name);
    xcb_get_selection_owner_reply_t *selection =
        atom && atom->atom ? ASK(window, xcb_get_selection_owner, atom->atom) : NULL;
    bool composited = selection && selection->owner;
    free(selection);
    free(atom);
    return composited;
}

static bool is_on_screen(const struct x_window *window, const xcb_get_geometry_reply_t *shape)
{
    xcb_get_geometry_reply_t *screen = ASK(window, xcb_get_geometry, shape->root);
    xcb_translate_coordinates_reply_t *corner =
        ASK(window, xcb_translate_coordinates, window->id, shape->root, 0, 0);
    bool inside = screen && corner && corner->dst_x >= 0 && corner->dst_y >= 0 &&
                  corner->dst_x + shape->width <= screen->width &&
                  corner->dst_y + shape->height <= screen->height;
    free(corner);
    free(screen);
    return inside;
}

// X answers a copy from a window with the parts that it has no pixels for, or with "none".
static bool server_has_all_pixels(const struct x_window *window,
                                  const xcb_get_geometry_reply_t *shape)
{
    xcb_connection_t *connection = window->connection;
    xcb_pixmap_t copy = window->xcb_generate_id(connection);
    xcb_gcontext_t style = window->xcb_generate_id(connection);
    window->xcb_create_pixmap(connection, shape->depth, copy, window->id, shape->width,
                              shape->height);
    window->xcb_create_gc(connection, style, copy, XCB_GC_FUNCTION, &(uint32_t){XCB_GX_NOOP});
    window->xcb_copy_area(connection, window->id, copy, style, 0, 0, 0, 0, shape->width,
                          shape->height);
    find_showing(window); // the answer comes before the next reply does
    bool whole = false;
    for (xcb_generic_event_t *event; (event = window->xcb_poll_for_event(connection)); free(event))
        whole |= event->response_type == XCB_NO_EXPOSURE;
    return whole;
}

// With a backing store the server draws the window into a buffer of its own, as under a compositing
// manager. So neither a test that runs beside this one nor the user can cover it.
void ownership_protect(const struct hook_context *context)
{
    static atomic_int waits;
    struct x_window window;
    if (!connect_to_window(context, &window) || !window.connection)
        return;
    if (!window.is_on_other_server && !is_composited(&window))
        window.xcb_change_window_attributes(window.connection, window.id, XCB_CW_BACKING_STORE,
                                            &(uint32_t){XCB_BACKING_STORE_WHEN_MAPPED});
    bool reads_first_frame =
        hook_config.flags & CAPTURE_WANT_PIXELS && capture_frames_contain(&hook_config.frames, 0);
    while (find_showing(&window) == HIDDEN && reads_first_frame && waits++ < SHOW_WAITS)
        usleep(SHOW_WAIT_US);
    window.xcb_disconnect(window.connection);
}

static const char *find_problem(const struct x_window *window)
{
    enum showing showing = find_showing(window);
    if (window->is_on_other_server || (window->window_must_exist && showing == NOT_A_WINDOW) ||
        (window->server_must_exist && window->xcb_connection_has_error(window->connection)))
        return UNANSWERED;
    if (showing == HIDDEN)
        return "the window is hidden, which leaves its pixels undefined on this driver; have the "
               "program show it, or ask only for later frames (GLFW's frame 0 is always hidden)";
    xcb_get_geometry_reply_t *shape =
        showing == SHOWN ? ASK(window, xcb_get_geometry, window->id) : NULL;
    const char *problem = showing == SHOWN && !shape ? UNANSWERED : NULL;
    if (shape && !is_on_screen(window, shape) && !is_composited(window))
        problem = "the window is partly off screen, which leaves those pixels undefined on this "
                  "driver; use a larger screen or a smaller window";
    else if (shape && !server_has_all_pixels(window, shape))
        problem = "another window covers the program's, which leaves those pixels undefined on "
                  "this driver; switch the X server's backing store on (+bs), or use -j1";
    free(shape);
    return problem;
}

static const char *present_problem(const struct hook_context *context)
{
    struct x_window window;
    if (!connect_to_window(context, &window))
        return NULL;
    if (!window.connection)
        return UNANSWERED ", because libxcb.so.1 cannot be loaded";
    const char *problem = find_problem(&window);
    window.xcb_disconnect(window.connection);
    return problem;
}

bool ownership_watches(enum gl_call_kind kind)
{
    return drawing_is_done_by(kind) &&
           (hook_config.flags & CAPTURE_WANT_PIXELS || extension_active()->reads_pixels);
}

static bool frame_is_wanted(uintptr_t surface)
{
    bool past_end;
    return turns_are_taken() ||
           capture_frames_contain(&hook_config.frames, surface_frame(surface, &past_end));
}

// What was drawn before a clear of the whole window is no part of the picture.
void ownership_before_drawing(struct hook_context *context, const struct gl_call *call)
{
    uintptr_t surface = context->binding.draw;
    if (context->in_begin || !surface)
        return;
    bool starts_again = call->id == CALL_glClear &&
                        CALL_ARGUMENT(call, 0, GLbitfield) & GL_COLOR_BUFFER_BIT &&
                        !context->gl.IsEnabled(GL_SCISSOR_TEST);
    struct picture_start *start = &context->picture_start;
    if ((start->surface == surface && !starts_again) || !drawing_goes_to_window(context, call))
        return;
    *start = (struct picture_start){.surface = surface};
    if (!ownership_window_of(surface) || !frame_is_wanted(surface))
        return;
    start->problem = present_problem(context);
    context->system->surface_size(context->binding.display, surface, &start->width, &start->height);
}

static const char *problem_since_start(const struct hook_context *context)
{
    const struct picture_start *start = &context->picture_start;
    if (start->surface != context->binding.draw || !start->width)
        return NULL;
    struct gl_source now = context_source(context);
    if (now.surface_width != start->width || now.surface_height != start->height)
        return GL_RESIZED_DURING_FRAME;
    return start->problem;
}

const char *ownership_problem(const struct hook_context *context)
{
    const char *problem = present_problem(context);
    return problem ? problem : problem_since_start(context);
}
