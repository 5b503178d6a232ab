// Private to this folder.
// The parts of a call's state that a reader looks at first, as lines of text.
#pragma once

#include "inspector/support/support.h"

json_t *blame_summarise(const json_t *state, bool is_draw);
// "[1, 0.5]" or "LESS", for the caller to free.
char *blame_format(const json_t *value);
// Prints the pattern with each {key} replaced by the object's value.
void blame_print_template(FILE *stream, const char *pattern, const json_t *object);
