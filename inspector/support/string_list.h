// Lists of strings as exec takes them: command lines and environments.
#pragma once

#include "base/error.h"

// Zero is empty. `items` ends with NULL once anything has been added.
typedef struct string_list {
    char **items;
    size_t count;
} string_list;

// These copy their arguments. A NULL list is empty.
void string_list_add(string_list *list, const char *text);
void string_list_add_all(string_list *list, char *const *texts);
void string_list_release(string_list *list);

// Starts from this process's environment, changed by "NAME=VALUE" entries. A bare "NAME" unsets.
string_list environment_with(char *const *changes);
const char *environment_get(const string_list *environment, const char *name);
// A NULL value unsets.
void environment_set(string_list *environment, const char *name, const char *value);
// Puts a value at the front of a colon-separated list.
void environment_prepend(string_list *environment, const char *name, const char *value);
