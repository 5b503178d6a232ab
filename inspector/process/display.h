// A private X server for programs that have no display. Runs share one for each screen size, until
// the tool exits. Safe from any thread.
#pragma once

#include "inspector/support/support.h"

bool display_is_set(const string_list *environment);
// False if the environment's only display is a local X server that is not there. Connects to none.
bool display_check(const string_list *environment, pxi_error *error);
// Starts the server if need be, and points the environment at it. `screen` is "WxH" or "WxHxDEPTH".
bool display_use_private(string_list *environment, const char *screen, pxi_error *error);
