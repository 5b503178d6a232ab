// The C library's own functions for starting and ending processes, behind the hook's. They are
// looked up as the hook loads, because they are called from signal handlers and after vfork.
#pragma once

#include "capture/preload/lookup.h"

#define LIBC_FUNCTIONS(X) \
    X(_exit)              \
    X(quick_exit)         \
    X(wait4)              \
    X(waitid)             \
    X(execve)             \
    X(execvpe)            \
    X(fexecve)            \
    X(posix_spawn)        \
    X(posix_spawnp)       \
    X(system)             \
    X(popen)

enum libc_function {
    LIBC_FUNCTIONS(ENTRY_INDEX) LIBC_FUNCTION_COUNT
};

gl_function libc_find(enum libc_function function);
#define LIBC_REAL(function) ((__typeof__(&(function)))libc_find(ENTRY_##function))
