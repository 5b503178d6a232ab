// Before glibc 2.36, dlsym with RTLD_NEXT gives the oldest version of a function. For the functions
// below, that one takes other arguments or behaves differently.
#pragma once

#include <dlfcn.h>
#include <stddef.h>

// This calls no strcmp, which a sanitizer that is still starting cannot serve.
static inline const char *capture_current_version(const char *name)
{
    static const struct {
        const char *name, *version;
    } changed[] = {
#if defined __x86_64__ || defined __i386__
        {"pthread_cond_broadcast", "GLIBC_2.3.2"},
        {"pthread_cond_signal", "GLIBC_2.3.2"},
        {"pthread_cond_timedwait", "GLIBC_2.3.2"},
        {"pthread_cond_wait", "GLIBC_2.3.2"},
        {"nftw", "GLIBC_2.3.3"},
        {"nftw64", "GLIBC_2.3.3"},
        {"posix_spawn", "GLIBC_2.15"},
        {"posix_spawnp", "GLIBC_2.15"},
        {"realpath", "GLIBC_2.3"},
        {"sched_getaffinity", "GLIBC_2.3.4"},
        {"sched_setaffinity", "GLIBC_2.3.4"},
#endif
#ifdef __x86_64__
        {"timer_create", "GLIBC_2.3.3"},
        {"timer_delete", "GLIBC_2.3.3"},
        {"timer_gettime", "GLIBC_2.3.3"},
        {"timer_settime", "GLIBC_2.3.3"},
#endif
        {"", NULL},
    };
    for (size_t i = 0; i < sizeof changed / sizeof *changed; i++) {
        size_t same = 0;
        while (name[same] && name[same] == changed[i].name[same])
            same++;
        if (name[same] == changed[i].name[same])
            return changed[i].version;
    }
    return NULL;
}

// Takes what dlsym found with RTLD_NEXT. Another preloaded library's function is left as it is.
static inline void *capture_in_current_version(void *found, const char *name)
{
    const char *version = found ? capture_current_version(name) : NULL;
    void *current = version ? dlvsym(RTLD_NEXT, name, version) : NULL;
    Dl_info first, second;
    return current && dladdr(found, &first) && dladdr(current, &second) &&
                   first.dli_fbase == second.dli_fbase
               ? current
               : found;
}
