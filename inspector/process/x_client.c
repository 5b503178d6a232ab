#include "inspector/process/x_client.h"

#include "inspector/process/authority.h"

#include <X11/Xproto.h>
#include <X11/extensions/xtestproto.h>
#include <pthread.h>

struct xcb_functions xcb;
static xcb_extension_t xtest = {.name = "XTEST"};

static bool load_xcb(pxi_error *error)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool loaded;
    pthread_mutex_lock(&lock);
    bool usable = loaded =
        loaded || pxi_load_library("libxcb.so.1", XCB_FUNCTIONS(PXI_NAME_OF), &xcb, "input", error);
    pthread_mutex_unlock(&lock);
    return usable || pxi_fail(error, "%s; install libxcb1", error->message);
}

bool x_connect(x_client *self, const char *name, const uint8_t *cookie, pxi_error *error)
{
    *self = (x_client){0};
    if (!load_xcb(error))
        return false;
    char scheme[] = "MIT-MAGIC-COOKIE-1", *local_name = must_format("unix/%s", name);
    xcb_auth_info_t proof = {sizeof scheme - 1, scheme, X_COOKIE_SIZE, (char *)cookie};
    self->connection = xcb.xcb_connect_to_display_with_auth_info(local_name, &proof, NULL);
    free(local_name);
    if (xcb.xcb_connection_has_error(self->connection))
        return pxi_fail(error, "cannot connect to the private X server");
    const xcb_screen_t *screen =
        xcb.xcb_setup_roots_iterator(xcb.xcb_get_setup(self->connection)).data;
    self->root = screen->root;
    self->width = screen->width_in_pixels;
    self->height = screen->height_in_pixels;
    return true;
}

void x_disconnect(x_client *self)
{
    if (self->connection)
        xcb.xcb_disconnect(self->connection);
    self->connection = NULL;
}

xcb_window_t x_focus(const x_client *self)
{
    xcb_get_input_focus_reply_t *reply = xcb.xcb_get_input_focus_reply(
        self->connection, xcb.xcb_get_input_focus(self->connection), NULL);
    xcb_window_t focus = reply ? reply->focus : XCB_NONE;
    free(reply);
    return focus;
}

bool x_sync(const x_client *self, pxi_error *error)
{
    x_focus(self);
    bool refused = false;
    for (xcb_generic_event_t *event; (event = xcb.xcb_poll_for_event(self->connection));
         free(event)) {
        const xcb_generic_error_t *refusal = (const xcb_generic_error_t *)event;
        if (event->response_type == X_Error && !refused)
            pxi_error_set(error, "the private X server refused request %u with error %u",
                          refusal->major_code, refusal->error_code);
        refused |= event->response_type == X_Error;
    }
    return !refused && (!xcb.xcb_connection_has_error(self->connection) ||
                        pxi_fail(error, "the private X server has gone"));
}

bool x_reset(const x_client *self, pxi_error *error)
{
    xcb.xcb_warp_pointer(self->connection, XCB_NONE, self->root, 0, 0, 0, 0,
                         (int16_t)(self->width / 2), (int16_t)(self->height / 2));
    xcb.xcb_set_input_focus(self->connection, XCB_INPUT_FOCUS_NONE, XCB_INPUT_FOCUS_POINTER_ROOT,
                            XCB_CURRENT_TIME);
    return x_sync(self, error);
}

// XCB fills in the request's header, and needs two free entries before the first part.
static void send_to_xtest(const x_client *self, uint8_t opcode, void *request, size_t size)
{
    struct iovec parts[3] = {[2] = {request, size}};
    xcb_protocol_request_t form = {.count = 1, .ext = &xtest, .opcode = opcode, .isvoid = true};
    xcb.xcb_send_request(self->connection, 0, &parts[2], &form);
}

bool x_enable_faking(const x_client *self, pxi_error *error)
{
    const xcb_query_extension_reply_t *offer = xcb.xcb_get_extension_data(self->connection, &xtest);
    if (!offer || !offer->present)
        return pxi_fail(error, "this Xvfb lacks the XTEST extension, which input needs");
    xXTestGrabControlReq request = {.impervious = true};
    send_to_xtest(self, X_XTestGrabControl, &request, sizeof request);
    return true;
}

void x_fake(const x_client *self, uint8_t type, uint8_t detail, int16_t x, int16_t y)
{
    xXTestFakeInputReq request = {.type = type, .detail = detail, .rootX = x, .rootY = y};
    send_to_xtest(self, X_XTestFakeInput, &request, sizeof request);
}
