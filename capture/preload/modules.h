// Whose code an address lies in.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum module_role {
    MODULE_PROGRAM, // the program and its toolkits
    MODULE_SYSTEM,  // drivers, window systems, sound, tracers and the hook
    MODULE_RELAY,   // runtimes and small libraries that call on behalf of either
};

enum module_role modules_role(const void *address);
// Whether it lies in a library whose file name has one of these in it.
bool modules_is_among(const void *address, const char *const *names, size_t count);

// What `find` gives for an address, from 0 to 3. A slot of the cache holds both.
static inline unsigned modules_remember(_Atomic uint64_t *cache, size_t size, const void *address,
                                        unsigned (*find)(const void *address))
{
    uint64_t key = (uint64_t)(uintptr_t)address << 2;
    _Atomic uint64_t *slot = &cache[(uintptr_t)address % size];
    uint64_t cached = atomic_load_explicit(slot, memory_order_relaxed);
    if ((cached & ~UINT64_C(3)) != key) {
        cached = key | find(address);
        atomic_store_explicit(slot, cached, memory_order_relaxed);
    }
    return cached & 3;
}

// Whether the call that returns to `caller`, further up this stack, is the program's.
bool modules_called_by_program(const void *caller);

// Whether a GL driver has a call further up this stack.
bool modules_called_by_gl_driver(void);
// Whether a library with this text in its file name is loaded.
bool modules_have(const char *name);

// Whether two addresses lie in one library.
bool modules_are_same(const void *first, const void *second);
// Whether the address lies in the C library or in a MODULE_SYSTEM.
bool modules_is_of_system(const void *address);
// Whether it lies in a library that LD_PRELOAD named when the process started.
bool modules_is_preloaded(const void *address);

// Whether it lies in a library that --seed, --home, --heap or --locks puts in front of the hook.
bool modules_is_of_isolation(const void *address);

// A return address as "PATH+0xOFFSET", which the tool turns into a function and a line.
enum {
    MODULES_ADDRESS_SIZE = 1024
};
void modules_describe(const void *address, char text[MODULES_ADDRESS_SIZE]);

// The return addresses on this stack, starting at the program's innermost. Returns how many.
size_t modules_backtrace(const void **addresses, size_t capacity);

// Keeps a library, or every loaded driver, mapped until the process ends.
void modules_pin(const void *address);
void modules_pin_drivers(void);
