// Access to an image's file. Everything uses pread(), so that any number of readers can share it.
#include "image/image.h"

#include "base/size.h"

#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLOCK_SIZE (32 << 10)

typedef struct cursor {
    int file;
    off_t position;
    char buffer[BLOCK_SIZE];
} cursor;

static ssize_t read_at_cursor(void *cookie, char *data, size_t size)
{
    cursor *at = cookie;
    ssize_t count = pread(at->file, data, size, at->position);
    at->position += PXI_MAX(count, 0);
    return count;
}

static int close_cursor(void *cookie)
{
    free(cookie);
    return 0;
}

FILE *pxi_image_stream(const pxi_image *image, pxi_error *error)
{
    const cookie_io_functions_t functions = {.read = read_at_cursor, .close = close_cursor};
    cursor *at = malloc(sizeof *at);
    FILE *stream = at ? fopencookie(at, "r", functions) : NULL;
    if (!stream) {
        free(at);
        pxi_fail_memory(error);
        return NULL;
    }
    at->file = image->file;
    at->position = 0;
    setvbuf(stream, at->buffer, _IOFBF, sizeof at->buffer);
    __fsetlocking(stream, FSETLOCKING_BYCALLER);
    return stream;
}

bool pxi_fail_short_read(const pxi_image *image, FILE *stream, pxi_error *error)
{
    if (ferror(stream))
        return pxi_fail_errno(error, "%s: cannot read", image->name);
    return pxi_fail(error, "%s: the %s file is truncated", image->name, image->type->name);
}

bool pxi_image_same_bytes(const pxi_image *first, const pxi_image *second)
{
    if (!first->codec || !second->codec || first->file_size != second->file_size)
        return false;
    char ours[BLOCK_SIZE / 2], theirs[BLOCK_SIZE / 2];
    for (uint64_t position = 0; position < first->file_size; position += sizeof ours) {
        size_t size = PXI_MIN(sizeof ours, first->file_size - position);
        if (pread(first->file, ours, size, (off_t)position) != (ssize_t)size ||
            pread(second->file, theirs, size, (off_t)position) != (ssize_t)size ||
            memcmp(ours, theirs, size) != 0)
            return false;
    }
    return true;
}
