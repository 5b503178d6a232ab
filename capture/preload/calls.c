// Turns each row of gl_calls.def into an exported function. An unwatched one only forwards.
#include "capture/preload/calls.h"

#include "capture/memory/objects.h"
#include "capture/preload/arity.h"
#include "capture/preload/extension.h"
#include "capture/preload/lookup.h"
#include "capture/preload/osmesa.h"
#include "capture/preload/recording.h"
#include "capture/preload/replaying.h"
#include "capture/preload/watch.h"

#include <pthread.h>

enum {
    BY_HOOK = 1,
    BY_EXTENSION = 2,
    BY_RECORDING = 4,
    BY_REPLAYING = 8,
    BY_LEDGER = 16
};

static unsigned char watchers[CALL_ID_COUNT];

static const struct {
    const char *name;
    enum gl_call_kind kind;
} descriptions[CALL_ID_COUNT] = {
#define PROC(kind, name, ...) {#name, CALL_##kind},
#define FUNC PROC
#define PROC_ALIAS(...)
#define FUNC_ALIAS PROC_ALIAS
#include "gl_calls.def"
#undef PROC
#undef PROC_ALIAS
};

enum {
#define PROC(kind, name, ...) ENTRY_##name,
#define PROC_ALIAS(suffix, name, ...) ENTRY_##name##suffix,
#include "gl_calls.def"
#undef PROC
#undef FUNC
#undef PROC_ALIAS
#undef FUNC_ALIAS
};

const char *gl_call_name(enum gl_call_id id)
{
    return descriptions[id].name;
}

static void choose_watchers(void)
{
    const struct capture_extension *extension = extension_active();
    for (enum gl_call_id id = 0; id < CALL_ID_COUNT; id++) {
        if (watch_wants(id, descriptions[id].kind))
            watchers[id] |= BY_HOOK;
        if (recording_watches(id, descriptions[id].kind))
            watchers[id] |= BY_RECORDING;
        if (replaying_watches(id))
            watchers[id] |= BY_REPLAYING;
        if (objects_watches(id))
            watchers[id] |= BY_LEDGER;
        if (extension->watches && extension->watches(id, descriptions[id].kind))
            watchers[id] |= BY_EXTENSION;
    }
}

void calls_choose_watchers(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose_watchers);
}

static inline bool is_watched(enum gl_call_id id)
{
    return context_current && watchers[id] && !context_busy;
}

static inline gl_function real_of(int entry)
{
    return osmesa_is_current() ? osmesa_real(&call_entries[entry])
                               : entry_real(&call_entries[entry]);
}

static void before(struct gl_call *call)
{
    call->kind = descriptions[call->id].kind;
    context_busy++;
    if (watchers[call->id] & BY_RECORDING)
        recording_before(context_current, call);
    if (watchers[call->id] & BY_REPLAYING)
        replaying_before(context_current, call);
    if (watchers[call->id] & BY_HOOK)
        watch_before(context_current, call);
    if (watchers[call->id] & BY_EXTENSION)
        EXTENSION_NOTIFY(before, context_current, call);
    context_busy--;
}

static void after(struct gl_call *call)
{
    if (call->id == CALL_glBegin || call->id == CALL_glEnd)
        context_current->in_begin = call->id == CALL_glBegin;
    context_busy++;
    if (watchers[call->id] & BY_EXTENSION)
        EXTENSION_NOTIFY(after, context_current, call);
    if (watchers[call->id] & BY_LEDGER)
        objects_after(context_current, call);
    if (watchers[call->id] & BY_HOOK)
        watch_after(context_current, call);
    context_busy--;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define DEFINE(plain, function, type, DECLARE, ASSIGN, ADDRESS, VALUE, count, ...)     \
    HOOK_EXPORT type function(PARAMETERS_##count(__VA_ARGS__));                        \
    type function(PARAMETERS_##count(__VA_ARGS__))                                     \
    {                                                                                  \
        __typeof__(&function) real = (__typeof__(&function))real_of(ENTRY_##function); \
        DECLARE;                                                                       \
        if (!is_watched(CALL_##plain)) {                                               \
            ASSIGN real(NAMES_##count());                                              \
            return VALUE;                                                              \
        }                                                                              \
        void *arguments[] = {NULL, NAMES_##count(&)};                                  \
        struct gl_call call = {.id = CALL_##plain,                                     \
                               .name = #function,                                      \
                               .caller = HOOK_CALLER(),                                \
                               .real = (gl_function)real,                              \
                               .arguments = arguments + 1,                             \
                               .result = ADDRESS};                                     \
        before(&call);                                                                 \
        if (!call.skip)                                                                \
            ASSIGN real(NAMES_##count());                                              \
        after(&call);                                                                  \
        return VALUE;                                                                  \
    }
#define DEFINE_PROC(plain, function, ...) DEFINE(plain, function, void, , , NULL, , __VA_ARGS__)
#define DEFINE_FUNC(plain, function, type, ...) \
    DEFINE(plain, function, type, type value = 0, value =, &value, value, __VA_ARGS__)
// NOLINTEND(bugprone-macro-parentheses)

#define PROC(kind, name, ...) DEFINE_PROC(name, name, __VA_ARGS__)
#define FUNC(kind, name, ...) DEFINE_FUNC(name, name, __VA_ARGS__)
#define PROC_ALIAS(suffix, name, ...) DEFINE_PROC(name, name##suffix, __VA_ARGS__)
#define FUNC_ALIAS(suffix, name, ...) DEFINE_FUNC(name, name##suffix, __VA_ARGS__)
#include "gl_calls.def"
#undef PROC
#undef FUNC
#undef PROC_ALIAS
#undef FUNC_ALIAS

struct hook_entry call_entries[] = {
#define ROW(plain, function) \
    {.name = #function, .hook = (gl_function)(function), .watched = &watchers[CALL_##plain]},
#define PROC(kind, name, ...) ROW(name, name)
#define PROC_ALIAS(suffix, name, ...) ROW(name, name##suffix)
#define FUNC PROC
#define FUNC_ALIAS PROC_ALIAS
#include "gl_calls.def"
    {.name = NULL},
};
