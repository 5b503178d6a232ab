#include "capture/preload/x_servers.h"

#include "capture/preload/hook.h"
#include "capture/preload/lookup.h"

#include <X11/Xlib.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <xcb/xcb.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct known_display {
    void *egl_display;
    struct x_server server;
    struct known_display *next;
} * known_displays;

static bool find_peer(int socket_file, struct sockaddr_storage *address)
{
    *address = (struct sockaddr_storage){0};
    return getpeername(socket_file, (struct sockaddr *)address, &(socklen_t){sizeof *address}) == 0;
}

// Some systems name their displays with numbers.
static bool is_address(void *native)
{
    unsigned char resident;
    return mincore((void *)((uintptr_t)native & -(uintptr_t)getpagesize()), 1, &resident) == 0;
}

// Xlib's structure has the socket near its start, where another system's has no X server's.
static bool is_xlib_display(void *native)
{
    static const char folder[] = "/.X11-unix/";
    struct sockaddr_storage peer;
    return native && is_address(native) && lookup_exported("XOpenDisplay") &&
           find_peer(ConnectionNumber(native), &peer) &&
           (peer.ss_family == AF_INET || peer.ss_family == AF_INET6 ||
            memmem(&peer, sizeof peer, folder, strlen(folder)));
}

static bool find_peer_of_xcb(xcb_connection_t *connection, struct sockaddr_storage *address)
{
    void *xcb = lookup_library("libxcb.so.1", RTLD_NODELETE);
    gl_function socket_of = xcb ? lookup_in(xcb, "xcb_get_file_descriptor") : NULL;
    return socket_of &&
           find_peer(((__typeof__(&xcb_get_file_descriptor))socket_of)(connection), address);
}

// Call with the lock held.
static struct known_display **link_to(void *egl_display)
{
    struct known_display **link = &known_displays;
    while (*link && (*link)->egl_display != egl_display)
        link = &(*link)->next;
    return link;
}

void x_servers_note(void *egl_display, enum x_library library, void *native)
{
    if (!egl_display || !hook_active() ||
        (library == X_LIBRARY_UNKNOWN && !is_xlib_display(native)))
        return;
    const char *name =
        native && library != X_LIBRARY_XCB ? DisplayString(native) : getenv("DISPLAY");
    struct x_server server = {0};
    snprintf(server.name, sizeof server.name, "%s", name ? name : "");
    server.has_address =
        native && library == X_LIBRARY_XCB && find_peer_of_xcb(native, &server.address);

    pthread_mutex_lock(&lock);
    struct known_display **link = link_to(egl_display);
    bool has_room = *link || (*link = calloc(1, sizeof **link));
    if (has_room)
        **link = (struct known_display){egl_display, server, (*link)->next};
    pthread_mutex_unlock(&lock);
    if (!has_room)
        hook_problem("the program ran out of memory");
}

bool x_servers_find(void *egl_display, struct x_server *server)
{
    pthread_mutex_lock(&lock);
    const struct known_display *known = *link_to(egl_display);
    if (known)
        *server = known->server;
    pthread_mutex_unlock(&lock);
    return known != NULL;
}

bool x_server_is_behind(const struct x_server *server, int socket_file)
{
    struct sockaddr_storage peer;
    return !server->has_address ||
           (find_peer(socket_file, &peer) &&
            memcmp((const char *)&peer, (const char *)&server->address, sizeof peer) == 0);
}
