// What the files of libpixinspect-isolate.so share. Only a run with --seed or --home preloads it.
// It goes in front of the hook, so the hook and the drivers behind it see real ids.
#pragma once

#include "capture/isolate/settings.h"

#include <stdatomic.h>

#define ISOLATE_EXPORT __attribute__((visibility("default")))
// The address that the current function returns to: its caller's code.
#define ISOLATE_CALLER() __builtin_return_address(0)

struct next_function {
    const char *name;
    _Atomic(void *) address;
};

// The next library's function of this name, or NULL. The linker gathers these entries into one
// table, which is filled at the start, because signal handlers must not call dlsym.
#define NEXT_NAMED(symbol)                                                                         \
    __extension__({                                                                                \
        __attribute__((used, section("next_functions"),                                            \
                       aligned(sizeof(void *)))) static struct next_function next_entry = {symbol, \
                                                                                           NULL};  \
        isolate_find(&next_entry);                                                                 \
    })
#define NEXT(function) ((__typeof__(&(function)))NEXT_NAMED(#function))

void *isolate_find(struct next_function *function);
// Where the environment holds the variable's value, or NULL. Shells replace getenv with their own.
char *isolate_variable(const char *name);
// Whether the run has a seed, and the call that returns to `caller` is the program's own.
bool isolate_is_seeded_for(const void *caller);
