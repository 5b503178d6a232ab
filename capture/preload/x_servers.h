// Which X server an EGL display belongs to. It need not be the one that DISPLAY names.
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

enum x_library {
    X_LIBRARY_UNKNOWN, // the program has left EGL to guess
    X_LIBRARY_XLIB,
    X_LIBRARY_XCB,
};

struct x_server {
    char name[256];
    // XCB does not keep the name. Then `name` is DISPLAY's, and this tells whether that is right.
    struct sockaddr_storage address;
    bool has_address;
};

// The program has got an EGL display for `native`, which is NULL for the default one.
void x_servers_note(void *egl_display, enum x_library library, void *native);
// False unless the display is known to be an X server's.
bool x_servers_find(void *egl_display, struct x_server *server);
// Whether a socket leads to the server, as far as can be told.
bool x_server_is_behind(const struct x_server *server, int socket_file);
