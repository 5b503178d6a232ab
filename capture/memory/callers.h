// Tells whose code made a call, and numbers the program's different stacks. Nothing here allocates
// or takes a lock of its own after callers_start, so it may run inside malloc.
#pragma once

#include "capture/memory/records.h"

#include <stdatomic.h>

#define CALLERS_OURS UINT32_MAX

struct caller {
    _Atomic uint64_t hash; // of the stack; 0 in a free place
    _Atomic uint32_t depth;
    bool is_described; // the tool has been told
    const void *stack[LEDGER_MAX_CALLS];
    struct {
        _Atomic uint64_t count, amount;
    } tallies[LEDGER_TALLY_KINDS];
};

// False without memory.
bool callers_start(void);
struct caller *callers_at(uint32_t number);

// Who made the call into the C library that returns to `address`, further up this stack: one of the
// program's callers, LEDGER_DRIVER or CALLERS_OURS.
uint32_t callers_identify(const void *address);
// The program's innermost `depth` calls from there up, whatever lies between.
uint32_t callers_find_program(const void *address, uint32_t depth);
