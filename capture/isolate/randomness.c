// Each function makes the real call first, so that it blocks, fails and is checked by Valgrind as
// it would without a seed.
#undef _FORTIFY_SOURCE // its inline wrappers have the names defined here
#include "capture/isolate/randomness.h"

#include "capture/isolate/isolate.h"
#include "capture/isolate/lineage.h"

#include <errno.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    SIZE_CLASSES = 61,
    AUXILIARY_BYTES = 16,
};

// Requests are counted by their size. A library that tries one more name for a temporary file then
// does not change the next seed that the program takes.
static void fill(void *bytes, size_t size)
{
    static _Thread_local struct {
        uint64_t owner; // the key that the counts belong to, which a fork changes
        uint32_t counts[SIZE_CLASSES];
    } requests;
    uint64_t key = lineage_thread_key();
    if (requests.owner != key) {
        memset(&requests, 0, sizeof requests);
        requests.owner = key;
    }
    key = lineage_mix(lineage_mix(~key, size), requests.counts[size % SIZE_CLASSES]++);
    for (size_t at = 0; at < size; at += sizeof key) {
        uint64_t bits = lineage_mix(key, at);
        memcpy((char *)bytes + at, &bits, size - at < sizeof bits ? size - at : sizeof bits);
    }
    struct recent_draws *draws = lineage_recent_draws();
    draws->values[draws->count++ % LINEAGE_DRAWS_KEPT] = lineage_mix(key, 0);
}

void randomness_replace(void *bytes, size_t size, const void *caller)
{
    if (size > 0 && isolate_is_seeded_for(caller))
        fill(bytes, size);
}

ISOLATE_EXPORT ssize_t getrandom(void *bytes, size_t size, unsigned flags)
{
    ssize_t got = NEXT(getrandom)(bytes, size, flags);
    randomness_replace(bytes, got > 0 ? (size_t)got : 0, ISOLATE_CALLER());
    return got;
}

ISOLATE_EXPORT int getentropy(void *bytes, size_t size)
{
    int result = NEXT(getentropy)(bytes, size);
    randomness_replace(bytes, result == 0 ? size : 0, ISOLATE_CALLER());
    return result;
}

// The kernel gives each program 16 random bytes.
ISOLATE_EXPORT unsigned long getauxval(unsigned long type)
{
    static uint64_t bytes[AUXILIARY_BYTES / sizeof(uint64_t)];
    if (type != AT_RANDOM || !isolate_is_seeded_for(ISOLATE_CALLER()))
        return NEXT(getauxval)(type);
    uint64_t id = (uint64_t)lineage_seeded_id(NEXT(getpid)());
    for (size_t i = 0; i < sizeof bytes / sizeof *bytes; i++)
        bytes[i] = lineage_mix(id, i);
    return (unsigned long)bytes;
}

// For the functions that the C library or the C++ library may lack.
static void draw(void *bytes, size_t size, const void *caller)
{
    if (isolate_is_seeded_for(caller)) {
        fill(bytes, size);
        return;
    }
    for (ssize_t got = 0; size > 0 && got >= 0; bytes = (char *)bytes + got, size -= (size_t)got)
        got = TEMP_FAILURE_RETRY(NEXT(getrandom)(bytes, size, 0));
}

static uint32_t draw_number(const void *caller)
{
    uint32_t number = 0;
    draw(&number, sizeof number, caller);
    return number;
}

ISOLATE_EXPORT void arc4random_buf(void *bytes, size_t size)
{
    draw(bytes, size, ISOLATE_CALLER());
}

ISOLATE_EXPORT uint32_t arc4random(void)
{
    return draw_number(ISOLATE_CALLER());
}

ISOLATE_EXPORT uint32_t arc4random_uniform(uint32_t limit)
{
    uint64_t number = 0;
    draw(&number, sizeof number, ISOLATE_CALLER());
    return limit ? (uint32_t)(number % limit) : 0;
}

// libstdc++'s std::random_device would ask the processor.
ISOLATE_EXPORT unsigned random_device_next(void) __asm__("_ZNSt13random_device9_M_getvalEv");
unsigned random_device_next(void)
{
    return draw_number(ISOLATE_CALLER());
}

// Qt would ask the processor too, unless its variable names that feature. Qt 6 splits the variable
// at spaces, and then compares each word with names that start with a space. So it is given one.
ISOLATE_EXPORT char *strtok_r(char *restrict text, const char *restrict separators,
                              char **restrict rest)
{
    if (!text || *separators != ' ' || text != isolate_variable(QT_FEATURES_LEFT_OUT) ||
        !lineage_is_seeded())
        return NEXT(strtok_r)(text, separators, rest);
    *rest = text;
    return " " QT_RANDOM_FEATURE;
}

// A descriptor is known by what it leads to, however it was opened, copied or inherited.
static bool is_random_device(int file)
{
    int saved_errno = errno;
    struct stat status;
    bool is_device = lineage_is_seeded() && fstat(file, &status) == 0 && S_ISCHR(status.st_mode) &&
                     (status.st_rdev == makedev(1, 8) || status.st_rdev == makedev(1, 9));
    errno = saved_errno;
    return is_device;
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define READING(name, parameters, arguments)                                    \
    ISOLATE_EXPORT ssize_t seeded_##name parameters __asm__(#name);             \
    ssize_t seeded_##name parameters                                            \
    {                                                                           \
        ssize_t got = ((__typeof__(&seeded_##name))NEXT_NAMED(#name))arguments; \
        if (got > 0 && is_random_device(file))                                  \
            randomness_replace(bytes, (size_t)got, ISOLATE_CALLER());           \
        return got;                                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)
READING(read, (int file, void *bytes, size_t size), (file, bytes, size))
READING(__read_chk, (int file, void *bytes, size_t size, size_t room), (file, bytes, size, room))
READING(pread, (int file, void *bytes, size_t size, long offset), (file, bytes, size, offset))
READING(pread64, (int file, void *bytes, size_t size, off64_t offset), (file, bytes, size, offset))

ISOLATE_EXPORT ssize_t readv(int file, const struct iovec *parts, int count)
{
    ssize_t got = NEXT(readv)(file, parts, count);
    for (size_t left = got > 0 && is_random_device(file) ? (size_t)got : 0; left > 0; parts++) {
        size_t size = parts->iov_len < left ? parts->iov_len : left;
        randomness_replace(parts->iov_base, size, ISOLATE_CALLER());
        left -= size;
    }
    return got;
}

static ssize_t read_stream(void *device, char *bytes, size_t size)
{
    (void)device;
    fill(bytes, size);
    return (ssize_t)size;
}

static int close_stream(void *device)
{
    return fclose(device);
}

// A stream reads from inside the C library, past the functions above. The stand-in has the device's
// descriptor too, because a C++ file stream opens a C one only to read from that.
FILE *randomness_replace_stream(FILE *stream, const void *caller)
{
    if (!stream || !is_random_device(stream->_fileno) || !isolate_is_seeded_for(caller))
        return stream;
    FILE *seeded =
        fopencookie(stream, "r+", (cookie_io_functions_t){read_stream, .close = close_stream});
    if (!seeded)
        return stream;
    seeded->_fileno = fileno(stream);
    return seeded;
}

ISOLATE_EXPORT FILE *fdopen(int file, const char *mode)
{
    return randomness_replace_stream(NEXT(fdopen)(file, mode), ISOLATE_CALLER());
}

// As in `od -N4 </dev/urandom`.
__attribute__((constructor)) static void replace_standard_input(void)
{
    stdin = randomness_replace_stream(stdin, NULL);
}
