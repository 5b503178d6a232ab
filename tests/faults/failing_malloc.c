// Preloaded into the tool, this makes allocation number $FAIL_ALLOCATION fail, counting from 1.
// $ALLOCATION_LOG names a file that gets a line for each allocation instead: a hash of its callers.
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <fts.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#define CALLERS 5

void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *memory, size_t size);
void *__libc_memalign(size_t alignment, size_t size);

static atomic_long made;
static long doomed;
static int log_file = -1;
static _Thread_local bool spared;

__attribute__((constructor)) static void set_up(void)
{
    const char *number = getenv("FAIL_ALLOCATION"), *log = getenv("ALLOCATION_LOG");
    if (log) {
        // Its first call allocates.
        backtrace((void *[1]){0}, 1);
        log_file = open(log, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    }
    doomed = number ? strtol(number, NULL, 10) : 0;
    made = 0;
    // The programs that the tool starts are not under test.
    unsetenv("LD_PRELOAD");
}

static void log_callers(void)
{
    void *callers[CALLERS];
    uint64_t hash = 0;
    for (int index = backtrace(callers, CALLERS); index-- > 0;)
        hash = hash * 1000003 + (uintptr_t)callers[index];
    char line[24];
    if (write(log_file, line, (size_t)sprintf(line, "%jx\n", (uintmax_t)hash)) < 0)
        abort();
}

static bool fails(void)
{
    if (spared)
        return false;
    if (log_file >= 0)
        log_callers();
    if (++made != doomed)
        return false;
    errno = ENOMEM;
    return true;
}

// glibc's loader ends the process if it cannot allocate the thread-local data of a library that was
// loaded late, such as libjpeg. No caller can prevent that, so its own malloc() calls are spared.
static bool is_loader(void *caller)
{
    Dl_info place;
    return dladdr(caller, &place) && (uintptr_t)place.dli_fbase == getauxval(AT_BASE);
}

// libtiff 4.5.0 crashes when it cannot grow one of its lists of tags.
static bool is_libtiff(void *caller)
{
    Dl_info place;
    return dladdr(caller, &place) && strstr(place.dli_fname, "/libtiff.so");
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved
void *malloc(size_t size)
{
    return fails() && !is_loader(__builtin_return_address(0)) ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return fails() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *memory, size_t size)
{
    return size && fails() && !is_libtiff(__builtin_return_address(0))
               ? NULL
               : __libc_realloc(memory, size);
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return fails() ? NULL : __libc_memalign(alignment, size);
}

// glibc 2.36 crashes in here when one of its allocations fails, and no caller can prevent that.
FTS *fts_open(char *const *paths, int options, int (*compare)(const FTSENT **, const FTSENT **))
{
    spared = true;
    __typeof__(fts_open) *real = dlsym(RTLD_NEXT, "fts64_open");
    FTS *walk = real(paths, options, compare);
    spared = false;
    return walk;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
