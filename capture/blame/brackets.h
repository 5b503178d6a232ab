// Blame may make no GL call between glBegin and glEnd, and between glNewList and glEndList its
// calls would end up in the program's list. So each such stretch counts as one write.
#pragma once

#include "capture/blame/context.h"

enum {
    BLAME_MAX_LISTS = 65536 // a list with a higher name is never called again
};

struct blame_brackets {
    bool in_primitive;
    GLenum list_mode; // 0 outside glNewList
    // A list may hold a glBegin without its glEnd, or the reverse.
    struct blame_partial_list {
        GLuint name;
        int balance; // begins less ends
    } compiling, *partial_lists;
    size_t partial_count;
    bool compiling_more;               // than geometry
    bool is_geometry[BLAME_MAX_LISTS]; // by name
};

static inline bool blame_brackets_are_open(const struct blame_brackets *brackets)
{
    return brackets->in_primitive || brackets->list_mode;
}

// Call after each draw, glBegin, glNewList and glEndList.
void blame_brackets_follow(struct blame_brackets *brackets, const struct gl_call *call);
