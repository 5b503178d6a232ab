// The hook's stand-ins for the dynamic loader's functions. The real ones look at their return
// address to give RTLD_NEXT and the search path a meaning, so ours must reach them by a true tail
// call. They also run before any sanitizer is ready. This file is therefore always compiled with
// optimisation and without instrumentation.
#include "capture/preload/deep_binding.h"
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

dlsym_function lookup_next_dlsym(void)
{
    return LIBC_REAL(dlsym);
}

// A tail call leaves no chance to act when dlopen returns, and by then the constructors have run.
// But the start-up code in each library calls this function, which is meant for gprof, just before
// its constructors. A library without that code is seen to at the next dlsym or dlopen.
HOOK_EXPORT void library_starts(void) __asm__("__gmon_start__");
void library_starts(void)
{
    if (deep_binding_is_due)
        deep_binding_redirect();
}

HOOK_EXPORT void *dlsym(void *restrict handle, const char *restrict name)
{
    libc_find_all(); // a sanitizer comes here before any constructor has run
    library_starts();
    // Another library's dlsym might not keep the caller's address.
    if (handle == RTLD_NEXT)
        return lookup_real_dlsym()(handle, name);
    const char *stem = name[0] == 'e' ? name + 1 : name;
    bool of_gl = (stem[0] == 'g' && stem[1] == 'l') || (name[0] == 'O' && name[1] == 'S');
    if (of_gl && lookup_is_hooked(name))
        return lookup_hooked_symbol(handle, name, HOOK_CALLER());
    void *relay = name[0] == 'v' && name[1] == 'k' ? vulkan_intercept_lookup(handle, name) : NULL;
    if (relay)
        return relay;
    return lookup_next_dlsym()(handle, name);
}

static void before_loading(Lmid_t namespace, const char *file, int flags)
{
    library_starts();
    if (flags & RTLD_NOLOAD)
        return;
    if (namespace != LM_ID_BASE)
        deep_binding_report_namespace(file);
    else if (flags & RTLD_DEEPBIND)
        deep_binding_expect(file);
}

HOOK_EXPORT void *dlopen(const char *file, int flags)
{
    before_loading(LM_ID_BASE, file, flags);
    return LIBC_REAL(dlopen)(file, flags);
}

HOOK_EXPORT void *dlmopen(Lmid_t namespace, const char *file, int flags)
{
    before_loading(namespace, file, flags);
    return LIBC_REAL(dlmopen)(namespace, file, flags);
}
