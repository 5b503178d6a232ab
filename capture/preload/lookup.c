#include "capture/preload/lookup.h"

#include "capture/preload/calls.h"
#include "capture/preload/hook.h"
#include "capture/preload/imports.h"
#include "capture/preload/modules.h"

#include <stdio.h>

gl_function lookup_in(void *handle, const char *name)
{
    gl_function found = (gl_function)lookup_real_dlsym()(handle, name);
    if (!found)
        dlerror();
    return found;
}

gl_function lookup_next(const char *name)
{
    return lookup_in(RTLD_NEXT, name);
}

gl_function lookup_global(const char *name)
{
    return lookup_in(RTLD_DEFAULT, name);
}

void *lookup_library(const char *path, int flags)
{
    // apitrace's dlopen would answer with the tracer, which calls the hook.
    void *(*open_library)(const char *, int) = (void *(*)(const char *, int))lookup_next("dlopen");
    return open_library(path, RTLD_LAZY | RTLD_NOLOAD | flags);
}

gl_function lookup_exported(const char *name)
{
    static const char *const libraries[] = {"libGL.so.1",     "libEGL.so.1",    "libGLX.so.0",
                                            "libOpenGL.so.0", "libGLESv2.so.2", "libGLESv1_CM.so.1",
                                            "libEGL.so",      "libGLESv2.so",   "libX11.so.6",
                                            "libOSMesa.so.8", "libOSMesa.so.6"};
    gl_function found = lookup_next(name);
    for (size_t i = 0; !found && i < HOOK_COUNT(libraries); i++) {
        void *library = lookup_library(libraries[i], RTLD_NODELETE);
        if (library)
            found = lookup_in(library, name);
        else
            dlerror();
    }
    return found;
}

static struct hook_entry *find_entry(const char *name)
{
    struct hook_entry *entry = call_entries;
    if (strncmp(name, "egl", 3) == 0)
        entry = egl_entries;
    else if (strncmp(name, "glX", 3) == 0)
        entry = glx_entries;
    else if (strncmp(name, "OSMesa", 6) == 0)
        entry = osmesa_entries;
    for (; entry->name; entry++)
        if (strcmp(entry->name, name) == 0)
            return entry;
    return NULL;
}

// Toolkits unload GL and load it again, so whatever the hook remembers has to stay mapped.
static void remember(struct hook_entry *entry, gl_function real)
{
    gl_function none = NULL;
    if (atomic_compare_exchange_strong(&entry->real, &none, real))
        modules_pin((const void *)real);
}

gl_function entry_resolve(struct hook_entry *entry)
{
    static const char *const resolvers[] = {"glXGetProcAddressARB", "eglGetProcAddress"};
    gl_function real = lookup_exported(entry->name);
    for (size_t i = entry->name[0] == 'e'; !real && i < HOOK_COUNT(resolvers); i++) {
        gl_resolver resolve = (gl_resolver)lookup_exported(resolvers[i]);
        real = resolve ? resolve(entry->name) : NULL;
    }
    if (!real || real == entry->hook || real == lookup_global(entry->name)) {
        fprintf(stderr, "pixinspect: %s was called, but no loaded library has it\n", entry->name);
        abort();
    }
    remember(entry, real);
    return real;
}

// Whether the caller is another preloaded hook, which looks for the function behind its own. Giving
// it ours would close a circle, because ours leads to its own.
static bool is_for_other_hook(const char *name, const void *caller)
{
    return modules_is_preloaded(caller) && modules_are_same(caller, (void *)lookup_next(name));
}

gl_function lookup_substitute(const char *name, gl_function real, const void *caller)
{
    if (!real || !name || !hook_active())
        return real;
    calls_choose_watchers();
    struct hook_entry *entry = find_entry(name);
    // The first definition in the process is the hook's, or one that leads to the hook's.
    if (!entry || (entry->watched && !*entry->watched) || real == entry->hook ||
        real == lookup_global(name) || is_for_other_hook(name, caller))
        return real;
    // So does a wrapper that calls the function by its name. Ours must not lead back to it.
    if (real != entry->real && imports_include((const void *)real, name))
        return real;
    remember(entry, real);
    return entry->hook;
}

bool lookup_is_hooked(const char *name)
{
    return find_entry(name) != NULL;
}

void *lookup_hooked_symbol(void *handle, const char *name, const void *caller)
{
    dlsym_function real_dlsym = lookup_real_dlsym();
    gl_function first = lookup_global(name), found = (gl_function)real_dlsym(handle, name);
    // The hook must not make a function seem to exist.
    if (found == find_entry(name)->hook && !lookup_exported(name)) {
        real_dlsym(RTLD_NEXT, name); // fails, and so sets dlerror
        return NULL;
    }
    // Another preloaded hook may put its own function in place of the library's, behind ours.
    if (found != first && lookup_next_dlsym() != real_dlsym)
        found = (gl_function)lookup_next_dlsym()(handle, name);
    return (void *)lookup_substitute(name, found, caller);
}
