// The stack of glPushDebugGroup names.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum {
    GROUPS_MAX_DEPTH = 256,
    GROUPS_PATH_SIZE = 4096
};

struct group_stack {
    char path[GROUPS_PATH_SIZE]; // "frame/shadows", cut short if need be
    int depth;
    unsigned short parent_length[GROUPS_MAX_DEPTH];
};

bool groups_push(struct group_stack *groups, const char *name, size_t length);
void groups_pop(struct group_stack *groups);
// The innermost name. The stack must not be empty.
const char *groups_top(const struct group_stack *groups);
