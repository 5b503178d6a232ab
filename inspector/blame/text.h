// A blame document as text.
#pragma once

#include "inspector/support/support.h"

// Prints what blame_run or blame_explain made, with `indent` before each line.
// `brief` leaves out the state.
void blame_print(const json_t *document, FILE *stream, const char *indent, bool brief);
