// Runs with one seed would give their files the same names, and get in each other's way. So in
// every name that reaches the kernel, a seeded process id becomes the real one, which also makes
// /proc/ID work. And what is named after a random number, in a folder that all users share, is kept
// in the run's own folder.
#pragma once

#include <stddef.h>

// The size of the buffer that names_translate needs, or 0 if the name stays as it is. Accepts NULL.
size_t names_room_for(const char *name);
// Returns the buffer.
char *names_translate(const char *name, char *buffer);

// The translated name lasts until the calling function returns.
#define TRANSLATED(name)                                                       \
    __extension__({                                                            \
        size_t room = names_room_for(name);                                    \
        room ? names_translate(name, __builtin_alloca(room)) : (char *)(name); \
    })
