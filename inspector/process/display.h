// A private X server for programs that have no display. A run has its server to itself, so that
// no other's window covers its own or takes its focus. Later runs use the server again, until the
// tool exits, and each finds the pointer and the focus as on a new one. Safe from any thread.
#pragma once

#include "inspector/support/support.h"

typedef struct private_display private_display;

bool display_is_set(const string_list *environment);
// False if the environment's only display is a local X server that is not there. Connects to none.
bool display_check(const string_list *environment, pxi_error *error);
// Starts a server if none is idle, and points the environment at it and at no other display.
// `screen` is "WxH" or "WxHxDEPTH".
private_display *display_take(string_list *environment, const char *screen, pxi_error *error);
pid_t display_server_pid(const private_display *display);
// For a connection of the tool's own: a name such as ":3", and the MIT cookie.
const char *display_name(const private_display *display);
const uint8_t *display_cookie(const private_display *display);
// Stops the server once it is given back. Input leaves more behind than X has requests to undo.
void display_forbid_reuse(private_display *display);
// Accepts NULL.
void display_give_back(private_display *display);
