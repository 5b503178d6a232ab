// Stands in for the functions of calls.def. The kernel gets real ids and names, and the program
// gets its seeded id back.
//
// Every argument of these functions is a number or a pointer, and so is passed on as a machine word
// without knowing its type.
#include "capture/isolate/isolate.h"
#include "capture/isolate/lineage.h"
#include "capture/isolate/names.h"
#include "capture/isolate/randomness.h"

#include <errno.h>
#include <sys/syscall.h>

enum {
    MAX_ARGUMENTS = 6
};

#define ID(argument) (1u << (argument))
#define NAME(argument) (1u << (MAX_ARGUMENTS + (argument)))
enum {
    RETURNS_ID = 1u << 2 * MAX_ARGUMENTS,
    RETURNS_STREAM = RETURNS_ID << 1,
    FILLS_IN_NAME = RETURNS_ID << 2,  // it replaces the Xs in its first argument
    FILLS_RANDOMLY = RETURNS_ID << 3, // its first argument, and returns the number of bytes
};

typedef long word_function(long, long, long, long, long, long, long);

// The two names differ only before the letters that were filled in.
static void copy_back_filling(char *pattern, const char *filled)
{
    size_t from = strlen(filled), to = strlen(pattern), copied = 0;
    while (from-- > 0 && to-- > 0 && copied < strlen("XXXXXX")) {
        copied += pattern[to] == 'X';
        if (pattern[to] == 'X')
            pattern[to] = filled[from];
    }
}

// `all` is what the function takes, and `arguments` is the part of it that `how` describes.
static long call_translated(word_function *function, unsigned how, long *all, long *arguments,
                            const void *caller)
{
    if (!function) {
        errno = ENOSYS;
        return -1;
    }
    long first = arguments[0];
    bool seeded = lineage_is_seeded();
    for (int i = 0; seeded && i < MAX_ARGUMENTS; i++) {
        const char *name = (const char *)arguments[i];
        if (how & ID(i))
            arguments[i] = lineage_real_id((pid_t)arguments[i]);
        if (how & NAME(i))
            arguments[i] = (long)TRANSLATED(name);
    }
    long result = function(all[0], all[1], all[2], all[3], all[4], all[5], all[6]);
    if (how & RETURNS_ID && isolate_is_seeded_for(caller))
        return lineage_seeded_id((pid_t)result);
    if (how & RETURNS_STREAM)
        return (long)randomness_replace_stream((FILE *)result, caller);
    if (how & FILLS_RANDOMLY && result > 0)
        randomness_replace((void *)first, (size_t)result, caller);
    if (how & FILLS_IN_NAME && arguments[0] != first) {
        copy_back_filling((char *)first, (const char *)arguments[0]);
        return result == arguments[0] ? first : result;
    }
    return result;
}

#define FUNCTION(name, how)                                                               \
    ISOLATE_EXPORT long seeded_##name(long, long, long, long, long, long) __asm__(#name); \
    long seeded_##name(long a, long b, long c, long d, long e, long f)                    \
    {                                                                                     \
        long all[] = {a, b, c, d, e, f, 0};                                               \
        return call_translated(NEXT_NAMED(#name), how, all, all, ISOLATE_CALLER());       \
    }
#define SYSTEM_CALL(name, how)
#include "capture/isolate/calls.def"
#undef FUNCTION
#undef SYSTEM_CALL

static unsigned how_to_translate(long number)
{
#define FUNCTION(name, how)
#define SYSTEM_CALL(name, how) [SYS_##name] = (how),
    static const unsigned short table[] = {
#include "capture/isolate/calls.def"
    };
    return (unsigned long)number < sizeof table / sizeof *table ? table[number] : 0;
}

ISOLATE_EXPORT word_function seeded_syscall __asm__("syscall");
long seeded_syscall(long number, long a, long b, long c, long d, long e, long f)
{
    long all[] = {number, a, b, c, d, e, f};
    return call_translated(NEXT_NAMED("syscall"), how_to_translate(number), all, all + 1,
                           ISOLATE_CALLER());
}
