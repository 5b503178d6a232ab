// The C library's own functions, behind the hook's of the same names. They are all looked up as
// early as can be, because they are called where dlsym must not be: in signal handlers, after
// vfork, and by allocators that dlsym itself has called.
#pragma once

#include "capture/preload/lookup.h"

struct libc_function {
    const char *name;
    gl_function hook;
    _Atomic(gl_function) real;
};

// The linker gathers these entries into one table.
#define LIBC_REAL(function) LIBC_REAL_NAMED(function, #function)
#define LIBC_REAL_NAMED(function, symbol)                                              \
    __extension__({                                                                    \
        __attribute__((used, section("libc_functions"),                                \
                       aligned(sizeof(void *)))) static struct libc_function entry = { \
            symbol, .hook = (gl_function)(function)};                                  \
        (__typeof__(&(function)))libc_find(&entry);                                    \
    })

gl_function libc_find(struct libc_function *function);
// Does nothing after the first call.
void libc_find_all(void);
