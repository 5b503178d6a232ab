// The environment of a program that is about to start, as a list of "NAME=VALUE".
#pragma once

#include "inspector/support/support.h"

// Starts from this process's environment, changed by "NAME=VALUE" entries. A bare "NAME" unsets.
string_list environment_with(char *const *changes);
const char *environment_get(const string_list *environment, const char *name);
// A NULL value unsets.
void environment_set(string_list *environment, const char *name, const char *value);
// Puts a value at the front of a colon-separated list.
void environment_prepend(string_list *environment, const char *name, const char *value);
