// The C library's dlsym looks at its return address to give RTLD_NEXT a meaning, so ours must
// reach it by a true tail call. It also runs before any sanitizer is ready. This file is therefore
// always compiled with optimisation and without instrumentation.
#include "capture/preload/hook.h"
#include "capture/preload/libc.h"
#include "capture/preload/vulkan.h"

dlsym_function lookup_real_dlsym(void)
{
    // The current version, then the first ones of x86-64, AArch64, RISC-V, Arm and x86.
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.2.5", "GLIBC_2.17",
                                           "GLIBC_2.27", "GLIBC_2.4",   "GLIBC_2.0"};
    static _Atomic(dlsym_function) known;
    dlsym_function real = known;
    for (size_t i = !__GLIBC_PREREQ(2, 34); !real && i < HOOK_COUNT(versions); i++)
        known = real = (dlsym_function)dlvsym(RTLD_NEXT, "dlsym", versions[i]);
    return real;
}

HOOK_EXPORT void *dlsym(void *restrict handle, const char *restrict name)
{
    libc_find_all(); // a sanitizer comes here before any constructor has run
    const char *stem = name[0] == 'e' ? name + 1 : name;
    if (handle != RTLD_NEXT && stem[0] == 'g' && stem[1] == 'l' && lookup_is_hooked(name))
        return lookup_hooked_symbol(handle, name);
    void *relay = name[0] == 'v' && name[1] == 'k' ? vulkan_intercept_lookup(handle, name) : NULL;
    if (relay)
        return relay;
    return lookup_real_dlsym()(handle, name);
}
