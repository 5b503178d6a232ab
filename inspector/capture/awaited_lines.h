// Private to this folder.
// Matches a program's output against its `wait output` steps. Each takes the first matching line
// after the one that the step before it took.
#pragma once

#include "inspector/options/steps.h"

typedef enum escape_state {
    ESCAPE_NONE,
    ESCAPE_BEGUN,
    ESCAPE_IN_SEQUENCE,
} escape_state;

// Set `steps`, and leave the rest zero.
typedef struct awaited_lines {
    const step_list *steps;
    size_t satisfied; // the steps before this index have their lines
    escape_state escape;
    size_t length;
    char line[4096]; // the start of a longer one
} awaited_lines;

void awaited_lines_add(awaited_lines *self, const char *bytes, size_t size);
