// The options that a program built with a sanitizer needs under the tool.
#pragma once

#include "inspector/support/support.h"

// Without this, gcc's runtime refuses to start when another library is preloaded before it.
#define SANITIZER_ALLOWS_HOOK "verify_asan_link_order=0"

// Adds what a sanitized program needs to run with a graphics driver and our preloaded libraries.
// The user's own options come later in each variable, and so win.
void sanitizers_prepare(string_list *environment);
