// A private X server for programs that have no display. Runs share one for each screen size, until
// the tool exits. Safe from any thread.
#pragma once

#include "inspector/launch/string_list.h"

bool display_is_set(const string_list *environment);
// Starts the server if need be, and points the environment at it. `screen` is "WxH" or "WxHxDEPTH".
bool display_use_private(string_list *environment, const char *screen, pxi_error *error);
