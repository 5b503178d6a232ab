// The ledger that `pixinspect profile` receives: GPU objects, heap allocations and waits for locks.
//
// A record is a row of entries, each followed by its text. They come in order, after the frame in
// which they happened has been presented. A frame in which next to nothing happened has none.
#pragma once

#include "capture/protocol.h"

#define LEDGER_RECORD (CAPTURE_RECORD_EXTENSION + 0x40)
// If this is set, a profile keeps a ledger of GPU objects.
#define LEDGER_ENV_GPU "PIXINSPECT_PROFILE_GPU_MEMORY"
// These extensions take the profiler's place, and need libpixinspect-heap.so in front of the hook.
#define LEDGER_HEAP_EXTENSION "heap"
#define LEDGER_LOCKS_EXTENSION "locks"

enum ledger_entry_type {
    LEDGER_FRAME,  // what follows is of frame `number`, in which `amount` GL calls were followed
    LEDGER_START,  // the same for a program's first frame; the objects of any before it are gone
    LEDGER_CALLER, // texts: "PATH+0xOFFSET" for each call on the stack, the innermost first
    LEDGER_OBJECT, // object `number` is new or changed; texts: its description and its label
    LEDGER_GONE,   // object `number` has been freed
    LEDGER_TALLY,  // `number` events came to `amount` bytes or nanoseconds
};

enum ledger_object_kind {
    LEDGER_TEXTURE,
    LEDGER_BUFFER,
    LEDGER_TARGET,
    LEDGER_DEVICE_MEMORY,
    LEDGER_OBJECT_KINDS,
};

enum ledger_object_flag {
    LEDGER_UNSIZED = 1 << 0,          // it holds more than its bytes say
    LEDGER_IN_DEVICE_MEMORY = 1 << 1, // its bytes lie in a LEDGER_DEVICE_MEMORY
};

enum ledger_tally_kind {
    LEDGER_ALLOCATIONS,
    LEDGER_LOCKS, // on any thread
    LEDGER_WAITS, // for anything else that another thread does, on the thread that presents
    LEDGER_TALLY_KINDS,
};

// Callers are numbered below LEDGER_MAX_CALLERS. The first two have no stack.
enum {
    LEDGER_SOME_CALLER, // the program, where its stack cannot be read or finds no room
    LEDGER_DRIVER,
    LEDGER_FIRST_CALLER,
    LEDGER_MAX_CALLERS = 32768,
    LEDGER_MAX_CALLS = 12, // of one stack
};

struct ledger_entry {
    uint32_t type;  // enum ledger_entry_type
    uint16_t kind;  // of an object or a tally
    uint16_t flags; // of an object
    uint32_t caller;
    uint32_t text_size; // with the NUL at the end of each text
    uint64_t number, amount;
};

// What the hook and the Vulkan layer keep for each object. It starts as zeros, and must not move.
struct ledger_object {
    uint64_t bytes;
    uint16_t kind, flags;
    uint32_t caller; // the ledger sets this and the next
    bool is_entered;
    char description[96], label[128];
};
