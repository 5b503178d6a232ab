#include "capture/preload/messages.h"

#include "capture/preload/hook.h"
#include "capture/preload/modules.h"
#include "capture/preload/surfaces.h"

#include <pthread.h>

// The first repeats are sent one by one, so that small counts are exact even after a crash.
enum {
    BUCKETS = 2048,
    PROMPT_REPEATS = 32,
    MAX_BACKTRACE = 12,
    FIXED_STRINGS = 3
};

static struct table {
    uint16_t buckets[BUCKETS]; // a slot plus one
    struct slot {
        uint64_t hash, count, sent;
    } slots[CAPTURE_MAX_MESSAGES + 1];
    uint32_t used;
} tables[CAPTURE_MESSAGE_TYPE_COUNT];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool unsent;

// FNV-1a, with the terminator.
static uint64_t hash_text(uint64_t hash, const char *text)
{
    do
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    while (*text++);
    return hash;
}

static uint32_t slot_for(struct table *table, uint64_t hash)
{
    size_t bucket = hash % BUCKETS;
    for (; table->buckets[bucket]; bucket = (bucket + 1) % BUCKETS)
        if (table->slots[table->buckets[bucket] - 1].hash == hash)
            return table->buckets[bucket] - 1u;
    if (table->used == CAPTURE_MAX_MESSAGES)
        return CAPTURE_MAX_MESSAGES;
    table->slots[table->used].hash = hash;
    table->buckets[bucket] = (uint16_t)++table->used;
    return table->used - 1;
}

static void send_repeats(uint32_t type, uint32_t index)
{
    struct slot *slot = &tables[type].slots[index];
    struct capture_message_body body = {type, index, .count = slot->count - slot->sent};
    slot->sent = slot->count;
    if (body.count)
        hook_send(
            &(struct capture_outgoing){CAPTURE_RECORD_REPEATS, &body, .body_size = sizeof body});
}

// A message that is only counted in the last slot cannot be told from one that the tool allows. So
// where some are allowed, a full table is emptied and its slots are used again.
static void make_room(uint32_t type)
{
    if (tables[type].used < CAPTURE_MAX_MESSAGES || !(hook_config.flags & CAPTURE_SOME_ALLOWED))
        return;
    for (uint32_t i = 0; i < tables[type].used; i++)
        send_repeats(type, i);
    memset(&tables[type], 0, sizeof tables[type]);
}

static void send_first(const struct capture_message_body *body,
                       const char *const fixed[FIXED_STRINGS], bool with_backtrace)
{
    static char described[MAX_BACKTRACE][MODULES_ADDRESS_SIZE]; // under the lock
    const char *strings[FIXED_STRINGS + MAX_BACKTRACE] = {fixed[0], fixed[1], fixed[2]};
    const void *addresses[MAX_BACKTRACE];
    size_t depth = with_backtrace ? modules_backtrace(addresses, MAX_BACKTRACE) : 0;
    for (size_t i = 0; i < depth; i++) {
        modules_describe(addresses[i], described[i]);
        strings[FIXED_STRINGS + i] = described[i];
    }
    hook_send(&(struct capture_outgoing){CAPTURE_RECORD_MESSAGE, body, sizeof *body, strings,
                                         .string_count = FIXED_STRINGS + depth});
}

static void add(uintptr_t key, enum capture_message_type type,
                const char *const strings[FIXED_STRINGS], bool with_backtrace)
{
    bool past_end;
    uint32_t frame = surface_frame(key, &past_end);
    if (past_end)
        return;
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (int i = 0; i < FIXED_STRINGS; i++)
        hash = hash_text(hash, strings[i] ? strings[i] : "");

    pthread_mutex_lock(&lock);
    make_room(type);
    uint32_t index = slot_for(&tables[type], hash);
    struct slot *slot = &tables[type].slots[index];
    if (++slot->count == 1) {
        slot->sent = 1;
        send_first(&(struct capture_message_body){type, index, frame, .count = 1}, strings,
                   with_backtrace);
    } else if (slot->count <= PROMPT_REPEATS) {
        send_repeats(type, index);
    } else {
        unsent = true;
    }
    pthread_mutex_unlock(&lock);
}

void messages_add(uintptr_t key, enum capture_message_type type, const char *id, const char *text,
                  const char *group)
{
    add(key, type, (const char *[]){text, id, group}, type == CAPTURE_MESSAGE_ERROR);
}

void messages_add_late(uintptr_t key, const char *id, const char *text, const char *group)
{
    add(key, CAPTURE_MESSAGE_ERROR, (const char *[]){text, id, group}, false);
}

void messages_flush(void)
{
    pthread_mutex_lock(&lock);
    for (uint32_t type = 0; unsent && type < CAPTURE_MESSAGE_TYPE_COUNT; type++) {
        for (uint32_t i = 0; i < tables[type].used; i++)
            send_repeats(type, i);
        send_repeats(type, CAPTURE_MAX_MESSAGES);
    }
    unsent = false;
    pthread_mutex_unlock(&lock);
}

// A forked child has its own connection, on which nothing has been said yet.
static void forget_all(void)
{
    for (size_t type = 0; type < CAPTURE_MESSAGE_TYPE_COUNT; type++)
        if (tables[type].used)
            memset(&tables[type], 0, sizeof tables[type]);
    unsent = false;
    pthread_mutex_init(&lock, NULL);
}

__attribute__((constructor)) static void prepare(void)
{
    pthread_atfork(NULL, NULL, forget_all);
}

__attribute__((destructor)) static void finish(void)
{
    messages_flush();
}
