// A list of strings that it owns. Once anything is added, `items` ends with NULL, as exec wants.
#pragma once

#include "inspector/support/list.h"

#include <stdbool.h>

typedef LIST_OF(char *) string_list;

// Takes a string from the heap. The next two copy theirs, and `texts` may be NULL.
void string_list_take(string_list *list, char *text);
void string_list_add(string_list *list, const char *text);
void string_list_add_all(string_list *list, char *const *texts);
bool string_list_equals(const string_list *first, const string_list *second);
void string_list_release(string_list *list);
