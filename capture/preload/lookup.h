// Every route by which a program finds a GL function leads to the hook's, and the hook finds the
// real one behind it.
#pragma once

#include "capture/gl/api.h"

#include <stdatomic.h>
#include <stddef.h>

// A function that the hook exports. Tables of them end with a NULL name.
struct hook_entry {
    const char *name;
    gl_function hook;
    _Atomic(gl_function) real;
    const unsigned char *watched; // if set, lookups get the hook only while this is nonzero
    _Atomic(gl_function) real_in_osmesa;
};

extern struct hook_entry call_entries[], glx_entries[], egl_entries[], osmesa_entries[];

gl_function entry_resolve(struct hook_entry *entry);

static inline gl_function entry_real(struct hook_entry *entry)
{
    gl_function real = atomic_load_explicit(&entry->real, memory_order_acquire);
    return real ? real : entry_resolve(entry);
}

// Helpers for a table whose rows come from a list macro and whose name is `TABLE`.
#define ENTRY_INDEX(function) ENTRY_##function,
#define ENTRY_ROW(function) {.name = #function, .hook = (gl_function)(function)},
#define ENTRY_REAL(table, function) \
    ((__typeof__(&(function)))entry_real(&(table)[ENTRY_##function]))

// What to hand to the code at `caller`, which asked for `name` and would have got `real`.
gl_function lookup_substitute(const char *name, gl_function real, const void *caller);

// These find no hook and leave no error for the program's dlerror.
gl_function lookup_in(void *handle, const char *name);
gl_function lookup_next(const char *name);         // in the global scope, after the hook
gl_function lookup_global(const char *name);       // in the whole global scope
gl_function lookup_exported(const char *name);     // after the hook, or in a privately loaded GL
void *lookup_library(const char *path, int flags); // only if it is loaded already

// Between dlsym.c and lookup.c.
typedef void *(*dlsym_function)(void *handle, const char *name);
dlsym_function lookup_real_dlsym(void); // the C library's
dlsym_function lookup_next_dlsym(void); // that of another preloaded hook, or else the same
bool lookup_is_hooked(const char *name);
void *lookup_hooked_symbol(void *handle, const char *name, const void *caller);
