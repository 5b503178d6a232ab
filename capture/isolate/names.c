#include "capture/isolate/names.h"

#include "capture/isolate/isolate.h"
#include "capture/isolate/lineage.h"

#include <byteswap.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

// The run's folder, the number of a shared folder, and a name in that.
#define PRIVATE_FORMAT "%s/shared%zu-%s"
// Fewer digits than this could match a random number by chance.
enum {
    FEWEST_DIGITS = 6
};

// isxdigit would need thread-local storage, which a sandbox's child may lack.
static bool has_digits_in_a_row(const char *name)
{
    size_t count = 0;
    for (; *name && count < FEWEST_DIGITS; name++)
        count = strchr("0123456789abcdefABCDEF", *name) ? count + 1 : 0;
    return count == FEWEST_DIGITS;
}

size_t names_room_for(const char *name)
{
    if (!name || !lineage_is_seeded() || !has_digits_in_a_row(name))
        return 0;
    size_t length = strlen(name);
    return length < PATH_MAX ? length + strlen(lineage_folder()) + sizeof PRIVATE_FORMAT : 0;
}

static bool holds_number(const char *name, const char *format, uint64_t number)
{
    char digits[24];
    return snprintf(digits, sizeof digits, format, number) >= FEWEST_DIGITS &&
           strcasestr(name, digits);
}

// The usual ways to print random bytes: one by one, or as a number of 32 or 64 bits.
static bool holds_recent_draw(const char *name)
{
    const struct recent_draws *draws = lineage_recent_draws();
    for (size_t i = 0; i < LINEAGE_DRAWS_KEPT && i < draws->count; i++) {
        uint64_t value = draws->values[i];
        uint32_t low = (uint32_t)value;
        if (holds_number(name, "%08" PRIx64, bswap_32(low)) ||
            holds_number(name, "%" PRIx64, low) || holds_number(name, "%" PRIu64, low) ||
            holds_number(name, "%" PRIu64, value))
            return true;
    }
    return false;
}

// `entry` is the name of a file or folder directly inside that shared folder.
static bool is_private(size_t shared, const char *entry, char *buffer)
{
    struct recent_draws *draws = lineage_recent_draws();
    if (!has_digits_in_a_row(entry))
        return false;
    if (holds_recent_draw(entry)) {
        draws->have_named_a_file = true;
        return true;
    }
    if (!draws->have_named_a_file)
        return false;
    int saved_errno = errno;
    sprintf(buffer, PRIVATE_FORMAT, lineage_folder(), shared, entry);
    bool exists = NEXT(faccessat)(AT_FDCWD, buffer, F_OK, 0) == 0;
    errno = saved_errno;
    return exists;
}

// Starts the buffer with the run's own folder if the name belongs there, and returns the part of
// the name that is still to be copied.
static const char *choose_folder(const char *name, char *buffer)
{
    static const char *const shared[] = {"/tmp/", "/var/tmp/", "/dev/shm/"};
    for (size_t i = 0; i < sizeof shared / sizeof *shared; i++) {
        if (strncmp(name, shared[i], strlen(shared[i])) != 0)
            continue;
        const char *rest = name + strlen(shared[i]);
        char entry[NAME_MAX + 1];
        snprintf(entry, sizeof entry, "%.*s", (int)strcspn(rest, "/"), rest);
        if (is_private(i, entry, buffer)) {
            sprintf(buffer, PRIVATE_FORMAT, lineage_folder(), i, "");
            return rest;
        }
    }
    *buffer = '\0';
    return name;
}

// Returns 0 unless the text starts with the seeded id of a process.
static pid_t real_id_at(const char *text)
{
    pid_t seeded = 0;
    for (int i = 0; i < LINEAGE_ID_DIGITS; i++) {
        if (text[i] < '0' || text[i] > '9')
            return 0;
        seeded = 10 * seeded + (text[i] - '0');
    }
    pid_t real = lineage_real_id(seeded);
    return real == seeded ? 0 : real;
}

// A real id has no more digits than a seeded one.
char *names_translate(const char *name, char *buffer)
{
    const char *rest = choose_folder(name, buffer);
    char *end = buffer + strlen(buffer);
    while (*rest) {
        pid_t real = real_id_at(rest);
        if (real) {
            end += sprintf(end, "%d", (int)real);
            rest += LINEAGE_ID_DIGITS;
        } else {
            *end++ = *rest++;
        }
    }
    *end = '\0';
    return buffer;
}
