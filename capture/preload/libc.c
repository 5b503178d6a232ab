#include "capture/preload/libc.h"

#define AS_NAME(function) #function,

gl_function libc_find(enum libc_function function)
{
    static const char *const names[] = {LIBC_FUNCTIONS(AS_NAME)};
    static _Atomic(gl_function) known[LIBC_FUNCTION_COUNT];
    if (!known[function])
        known[function] = lookup_next(names[function]);
    return known[function];
}

__attribute__((constructor)) static void find_all(void)
{
    for (enum libc_function function = 0; function < LIBC_FUNCTION_COUNT; function++)
        libc_find(function);
}
