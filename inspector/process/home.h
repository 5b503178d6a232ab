// A home folder for one run, so that what a program saves cannot change the next.
#pragma once

#include "inspector/support/support.h"

// Makes the folder `home`, as a copy of `model` unless that is NULL, and points the environment at
// it. The display, the drivers and their caches are still found in the user's own home.
bool home_make(const char *home, const char *model, string_list *environment, pxi_error *error);
