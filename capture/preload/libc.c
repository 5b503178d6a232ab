// This runs before any sanitizer is ready, so it is always compiled without instrumentation. No
// lookup should fail, because older sanitizers crash as the C library frees the message.
#include "capture/preload/libc.h"

#include "capture/versions.h"

#include <dlfcn.h>
#include <time.h>

extern struct libc_function functions[] __asm__("__start_libc_functions")
    __attribute__((visibility("hidden")));
extern struct libc_function functions_end[] __asm__("__stop_libc_functions")
    __attribute__((visibility("hidden")));

static void *look_up(const struct libc_function *function)
{
    // With 64-bit time on a 32-bit system, the headers give a function another symbol, such as
    // __clock_gettime64. The hook's has that symbol too, and its plain name is the 32-bit one's.
    Dl_info own;
    if (sizeof(time_t) > sizeof(long) && dladdr((void *)function->hook, &own) && own.dli_sname)
        return lookup_real_dlsym()(RTLD_NEXT, own.dli_sname);
    return capture_in_current_version(lookup_real_dlsym()(RTLD_NEXT, function->name),
                                      function->name);
}

gl_function libc_find(struct libc_function *function)
{
    gl_function real = function->real;
    if (real)
        return real;
    function->real = real = (gl_function)look_up(function);
    if (!real)
        dlerror();
    return real;
}

__attribute__((constructor)) void libc_find_all(void)
{
    static atomic_bool begun;
    if (begun || atomic_exchange(&begun, true))
        return;
    for (struct libc_function *function = functions; function != functions_end; function++)
        libc_find(function);
}
