#include "base/os/files.h"

#include "base/size.h"

#include <fcntl.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define STREAM_BUFFER_SIZE (32 << 10)

int pxi_create_unnamed_file(const char *folder)
{
    // Without /proc, the file could never be given a name.
    if (access("/proc/self/fd", X_OK) != 0)
        return -1;
    return open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
}

bool pxi_link_unnamed_file(int file, const char *path)
{
    char source[40];
    snprintf(source, sizeof source, "/proc/self/fd/%d", file);
    return linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

int pxi_create_memory_file(void)
{
    return memfd_create("pixinspect", MFD_CLOEXEC);
}

typedef struct cursor {
    int file;
    off_t position;
    char buffer[STREAM_BUFFER_SIZE];
} cursor;

static ssize_t read_at_cursor(void *cookie, char *data, size_t size)
{
    cursor *at = cookie;
    ssize_t count = pread(at->file, data, size, at->position);
    at->position += PXI_MAX(count, 0);
    return count;
}

static int move_cursor(void *cookie, off64_t *offset, int from)
{
    cursor *at = cookie;
    if (from == SEEK_END)
        return -1;
    *offset = at->position = *offset + (from == SEEK_CUR ? at->position : 0);
    return 0;
}

static int close_cursor(void *cookie)
{
    free(cookie);
    return 0;
}

FILE *pxi_open_independent_stream(int file)
{
    const cookie_io_functions_t functions = {
        .read = read_at_cursor, .seek = move_cursor, .close = close_cursor};
    cursor *at = malloc(sizeof *at);
    FILE *stream = at ? fopencookie(at, "r", functions) : NULL;
    if (!stream) {
        free(at);
        return NULL;
    }
    at->file = file;
    at->position = 0;
    setvbuf(stream, at->buffer, _IOFBF, sizeof at->buffer);
    __fsetlocking(stream, FSETLOCKING_BYCALLER);
    return stream;
}
