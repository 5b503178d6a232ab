#include "capture/memory/ledger.h"

#include "capture/memory/callers.h"
#include "capture/memory/tallies.h"
#include "capture/preload/handover.h"
#include "capture/preload/hook.h"
#include "capture/preload/modules.h"
#include "capture/profile/records.h"

#include <pthread.h>

enum {
    // Unwinding takes microseconds, so any further objects of a frame get only their nearest call.
    OBJECTS_WITH_STACKS = 64,
    OBJECT_STACK_DEPTH = 6,
    CALLS_WORTH_A_RECORD = 100,
    RECORD_SIZE = 1 << 20,
    MAX_PENDING = 256 << 20,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    char *bytes;
    size_t size, capacity;
} pending;
static bool wants_objects, is_kept, has_failed;
static _Atomic uint32_t objects_made, calls_followed; // in this frame

static void start(void)
{
    wants_objects = getenv(LEDGER_ENV_GPU) && strcmp(hook_config.tool, PROFILE_EXTENSION) == 0;
    is_kept = wants_objects || tallies_are_wanted();
    if (is_kept && !callers_start()) {
        hook_problem("the program ran out of memory");
        wants_objects = is_kept = false;
    }
}

bool ledger_wants_objects(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return wants_objects;
}

// A process that never presents is not the one that is profiled, so a failure waits for a frame.
static void append(const void *bytes, size_t size)
{
    if (!has_failed && pending.size + size > pending.capacity) {
        size_t capacity = 2 * (pending.size + size);
        char *larger = pending.size < MAX_PENDING ? realloc(pending.bytes, capacity) : NULL;
        has_failed = !larger;
        pending.bytes = larger ? larger : pending.bytes;
        pending.capacity = capacity;
    }
    if (!has_failed) {
        memcpy(pending.bytes + pending.size, bytes, size);
        pending.size += size;
    }
}

static void append_entry(struct ledger_entry entry, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        entry.text_size += (uint32_t)strlen(texts[i]) + 1;
    // The first entry is the frame's, which is filled in when that ends.
    if (pending.size == 0)
        append(&(struct ledger_entry){0}, sizeof entry);
    append(&entry, sizeof entry);
    for (size_t i = 0; i < count; i++)
        append(texts[i], strlen(texts[i]) + 1);
}

static void describe_caller(uint32_t number)
{
    static char addresses[LEDGER_MAX_CALLS][MODULES_ADDRESS_SIZE];
    const char *texts[LEDGER_MAX_CALLS];
    struct caller *caller = callers_at(number);
    uint32_t depth = caller->depth;
    if (caller->is_described || depth == 0)
        return;
    caller->is_described = true;
    for (uint32_t i = 0; i < depth; i++) {
        modules_describe(caller->stack[i], addresses[i]);
        texts[i] = addresses[i];
    }
    append_entry((struct ledger_entry){LEDGER_CALLER, .caller = number}, texts, depth);
}

void ledger_enter(struct ledger_object *object, const void *caller)
{
    if (!object->is_entered)
        object->caller = callers_find_program(
            caller, objects_made++ < OBJECTS_WITH_STACKS ? OBJECT_STACK_DEPTH : 1);
    object->is_entered = true;
    pthread_mutex_lock(&lock);
    describe_caller(object->caller);
    append_entry((struct ledger_entry){LEDGER_OBJECT, object->kind, object->flags, object->caller,
                                       .number = (uintptr_t)object, .amount = object->bytes},
                 (const char *[]){object->description, object->label}, 2);
    pthread_mutex_unlock(&lock);
}

void ledger_remove(struct ledger_object *object)
{
    pthread_mutex_lock(&lock);
    if (object->is_entered)
        append_entry((struct ledger_entry){LEDGER_GONE, .number = (uintptr_t)object}, NULL, 0);
    pthread_mutex_unlock(&lock);
}

void ledger_count_call(void)
{
    calls_followed++;
}

void ledger_add_tally(enum ledger_tally_kind kind, uint32_t caller, uint64_t count, uint64_t amount)
{
    pthread_mutex_lock(&lock);
    describe_caller(caller);
    append_entry((struct ledger_entry){LEDGER_TALLY, kind, .caller = caller, .number = count,
                                       .amount = amount},
                 NULL, 0);
    pthread_mutex_unlock(&lock);
}

// Each record ends where an entry does.
static void send_pending(struct ledger_entry first)
{
    if (pending.size == 0 && (first.type == LEDGER_START || first.amount >= CALLS_WORTH_A_RECORD))
        append(&first, sizeof first);
    if (has_failed) {
        hook_problem("one frame made more GPU objects than there is memory to list");
        return;
    }
    if (pending.size > 0)
        memcpy(pending.bytes, &first, sizeof first);
    for (size_t start = 0, end = 0; start < pending.size; start = end) {
        while (end < pending.size && end - start < RECORD_SIZE) {
            struct ledger_entry entry;
            memcpy(&entry, pending.bytes + end, sizeof entry);
            end += sizeof entry + entry.text_size;
        }
        hook_send(&(struct capture_outgoing){LEDGER_RECORD, pending.bytes + start,
                                             .body_size = end - start});
    }
    pending.size = 0;
}

void ledger_end_frame(const struct capture_ticket *ticket)
{
    static pthread_mutex_t frames_lock = PTHREAD_MUTEX_INITIALIZER;
    static uint32_t followed, latest, ended;
    if (!ledger_wants_objects() && !is_kept)
        return;
    pthread_mutex_lock(&frames_lock);
    followed = ticket->surface == latest ? latest : followed;
    latest = ticket->surface;
    if (latest == followed) {
        uint32_t frame = handover_first_frame(0) + ended;
        if (!wants_objects)
            tallies_end_frame(frame);
        pthread_mutex_lock(&lock);
        send_pending((struct ledger_entry){ended++ ? LEDGER_FRAME : LEDGER_START, .number = frame,
                                           .amount = atomic_exchange(&calls_followed, 0)});
        pthread_mutex_unlock(&lock);
        objects_made = 0;
    }
    pthread_mutex_unlock(&frames_lock);
}
