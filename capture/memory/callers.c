#include "capture/memory/callers.h"

#include "capture/preload/hook.h"
#include "capture/preload/modules.h"

#include <unwind.h>

enum {
    MAX_UNWOUND = 64,
    MAX_PROBES = 64
};

enum owner {
    OWNER_PROGRAM,
    OWNER_DRIVER,
    OWNER_RELAY, // calls on behalf of any of the others
    OWNER_US,
};

static struct caller *callers;

bool callers_start(void)
{
    return (callers = calloc(LEDGER_MAX_CALLERS, sizeof *callers)) != NULL;
}

struct caller *callers_at(uint32_t number)
{
    return &callers[number];
}

static unsigned find_owner(const void *address)
{
    static const char *const relays[] = {"libc.so",  "libc-2.",  "libpthread", "libdl.so",
                                         "libdl-2.", "ld-linux", "ld-2.",      "libz.so",
                                         "libzstd",  "libelf",   "libffi"};
    static const char *const ours[] = {"libpixinspect-"};
    enum module_role role = modules_role(address);
    if (role == MODULE_RELAY || modules_is_among(address, relays, HOOK_COUNT(relays)))
        return OWNER_RELAY;
    if (modules_is_among(address, ours, HOOK_COUNT(ours)))
        return OWNER_US;
    return role == MODULE_SYSTEM ? OWNER_DRIVER : OWNER_PROGRAM;
}

static enum owner owner_of(const void *address)
{
    static _Atomic uint64_t cache[16381];
    return (enum owner)modules_remember(cache, HOOK_COUNT(cache), address, find_owner);
}

struct walk {
    const void *start; // NULL once the walk has got that far up the stack
    const void *stack[LEDGER_MAX_CALLS];
    uint32_t depth, wanted, unwound;
    bool passes_others; // else it ends if the innermost call is not the program's
    enum owner owner;
};

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *data)
{
    struct walk *walk = data;
    const void *address = (const void *)_Unwind_GetIP(frame);
    if (address == walk->start)
        walk->start = NULL;
    enum owner owner = address && !walk->start ? owner_of(address) : OWNER_RELAY;
    if (owner == OWNER_PROGRAM) {
        walk->stack[walk->depth++] = address;
    } else if (owner != OWNER_RELAY && walk->depth == 0 && !walk->passes_others) {
        walk->owner = owner;
        return _URC_END_OF_STACK;
    }
    return walk->depth < walk->wanted && ++walk->unwound < MAX_UNWOUND ? _URC_NO_REASON
                                                                       : _URC_END_OF_STACK;
}

// Stacks are told apart by their hashes alone.
static uint32_t number_of(const void *const *stack, uint32_t depth)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < depth; i++) {
        hash = (hash ^ (uintptr_t)stack[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    for (uint32_t probe = 0; hash && probe < MAX_PROBES; probe++) {
        uint32_t number =
            LEDGER_FIRST_CALLER + (hash + probe) % (LEDGER_MAX_CALLERS - LEDGER_FIRST_CALLER);
        struct caller *caller = &callers[number];
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&caller->hash, &found, hash)) {
            memcpy((void *)caller->stack, (const void *)stack, depth * sizeof *stack);
            caller->depth = depth;
            return number;
        }
        if (found == hash)
            return number;
    }
    return LEDGER_SOME_CALLER;
}

uint32_t callers_identify(const void *address)
{
    struct walk walk = {address, .wanted = LEDGER_MAX_CALLS, .owner = owner_of(address)};
    if (walk.owner == OWNER_PROGRAM || walk.owner == OWNER_RELAY)
        _Unwind_Backtrace(visit, &walk);
    return walk.owner == OWNER_US       ? CALLERS_OURS
           : walk.owner == OWNER_DRIVER ? LEDGER_DRIVER
                                        : number_of(walk.stack, walk.depth);
}

uint32_t callers_find_program(const void *address, uint32_t depth)
{
    if (depth == 1 && owner_of(address) == OWNER_PROGRAM)
        return number_of(&address, 1);
    struct walk walk = {address, .wanted = depth, .passes_others = true};
    _Unwind_Backtrace(visit, &walk);
    return number_of(walk.stack, walk.depth);
}
