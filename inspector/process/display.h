// A private X server for programs that have no display. A run has its server to itself, so that
// no other's window covers its own or takes its focus. Later runs use the server again, until the
// tool exits. Safe from any thread.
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
// Accepts NULL.
void display_give_back(private_display *display);
