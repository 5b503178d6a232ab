// Finds the names that a user may have meant, when what was typed matches none.
#pragma once

#include <stddef.h>

enum {
    MOST_NEAR_NAMES = 3
};

// Set `typed`, offer each name, and then finish.
typedef struct near_names {
    const char *typed;
    struct {
        char *name;
        size_t distance;
    } nearest[MOST_NEAR_NAMES];
} near_names;

// The folders of the name count too, since each of them selects what lies below it.
void near_names_offer(near_names *self, const char *name);
// "did you mean 'a' or 'b'?", for the caller to free, or NULL if no name was near.
char *near_names_finish(near_names *self);
