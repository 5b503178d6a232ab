#pragma once

#include "inspector/launch/string_list.h"

// Adds what a sanitized program needs to run with a graphics driver and our preloaded libraries.
// The user's own options come later in each variable, and so win.
void sanitizers_prepare(string_list *environment);
