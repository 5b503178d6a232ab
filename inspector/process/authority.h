// Private to this folder.
// The cookie that lets a program into a private X server, and the files that carry it.
#pragma once

#include "inspector/support/support.h"

enum {
    X_COOKIE_SIZE = 16
};

typedef struct x_authority {
    uint8_t cookie[X_COOKIE_SIZE];
    // The server's copy is in memory, where only a process with all the tool's rights can open it.
    int server_file;
    char server_path[48];
    // The programs' copy is for any user who knows its random name, in a folder that no other user
    // can list. So the name is as secret as the cookie, and must not go on a command line.
    char folder[40], program_path[80];
    bool is_published;
} x_authority;

// Chooses the cookie and both paths, and makes the server's copy. Sets errno on failure.
bool authority_create(x_authority *authority);
// Makes the programs' copy and its folder, if /tmp can be written.
void authority_publish(x_authority *authority);
// The value for XAUTHORITY: the programs' copy, or else the server's.
const char *authority_path(const x_authority *authority);
void authority_release(x_authority *authority);
