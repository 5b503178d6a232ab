// Whose code an address lies in.
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum module_role {
    MODULE_PROGRAM, // the program and its toolkits
    MODULE_SYSTEM,  // drivers, window systems, sound, tracers and the hook
    MODULE_RELAY,   // runtimes and small libraries that call on behalf of either
};

// Whether the call that returns to `caller`, further up this stack, is the program's.
bool modules_called_by_program(const void *caller);

// Whether a GL driver has a call further up this stack.
bool modules_called_by_gl_driver(void);
// Whether a library with this text in its file name is loaded.
bool modules_have(const char *name);

// Whether two addresses lie in one library.
bool modules_are_same(const void *first, const void *second);
// Whether the address lies in the C library or in a MODULE_SYSTEM.
bool modules_is_of_system(const void *address);
// Whether it lies in a library that LD_PRELOAD named when the process started.
bool modules_is_preloaded(const void *address);

// Whether it lies in the library that --seed and --home put in front of the hook.
bool modules_is_of_isolation(const void *address);

// A return address as "PATH+0xOFFSET", which the tool turns into a function and a line.
enum {
    MODULES_ADDRESS_SIZE = 1024
};
void modules_describe(const void *address, char text[MODULES_ADDRESS_SIZE]);

// The return addresses on this stack, starting at the program's innermost. Returns how many.
size_t modules_backtrace(const void **addresses, size_t capacity);

// Keeps a library, or every loaded driver, mapped until the process ends.
void modules_pin(const void *address);
void modules_pin_drivers(void);
