// Access to an image's file. Everything uses pread(), so that any number of readers can share it.
#include "base/os/files.h"
#include "image/image.h"

#include "base/size.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BLOCK_SIZE (16 << 10)

FILE *pxi_image_stream(const pxi_image *image, pxi_error *error)
{
    FILE *stream = pxi_open_independent_stream(image->file);
    if (!stream)
        pxi_fail_memory(error);
    return stream;
}

static bool fail_truncated(const pxi_image *image, pxi_error *error)
{
    return pxi_fail(error, "%s: the %s file is truncated", image->name, image->type->name);
}

bool pxi_fail_short_read(const pxi_image *image, FILE *stream, pxi_error *error)
{
    if (ferror(stream))
        return pxi_fail_errno(error, "%s: cannot read", image->name);
    return fail_truncated(image, error);
}

bool pxi_image_read(const pxi_image *image, FILE *stream, void *data, size_t size, pxi_error *error)
{
    return fread(data, 1, size, stream) == size || pxi_fail_short_read(image, stream, error);
}

bool pxi_image_check_holds(const pxi_image *image, uint64_t start, uint64_t size, pxi_error *error)
{
    return (start <= image->file_size && size <= image->file_size - start) ||
           fail_truncated(image, error);
}

bool pxi_image_read_at(const pxi_image *image, uint64_t start, void *data, size_t size,
                       pxi_error *error)
{
    if (!pxi_image_check_holds(image, start, size, error))
        return false;
    // One call reads no more than 2 GiB.
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(image->file, (char *)data + done, size - done, (off_t)(start + done));
        if (count <= 0)
            return pxi_fail(error, "%s: the file changed, or cannot be read", image->name);
        done += (size_t)count;
    }
    return true;
}

uint8_t *pxi_image_read_part(const pxi_image *image, uint64_t start, size_t size, pxi_error *error)
{
    if (!pxi_image_check_holds(image, start, size, error))
        return NULL;
    uint8_t *data = pxi_allocate(size + 1, 1, error);
    if (data && pxi_image_read_at(image, start, data, size, error))
        return data;
    free(data);
    return NULL;
}

bool pxi_image_check_no_second(const pxi_image *image, uint64_t end, pxi_error *error)
{
    if (end >= image->file_size)
        return true;
    uint8_t start[PXI_FILE_START_SIZE] = {0};
    size_t size = PXI_MIN(sizeof start, image->file_size - end);
    return pxi_image_read_at(image, end, start, size, error) &&
           (pxi_file_type_by_content(start, size) != image->type ||
            pxi_fail(error, "%s: holds more than one image; save each on its own", image->name));
}

bool pxi_image_copy_file(const pxi_image *image, FILE *to, pxi_error *error)
{
    return pxi_image_copy_part(image, 0, image->file_size, to, error);
}

bool pxi_image_copy_part(const pxi_image *image, uint64_t start, uint64_t end, FILE *to,
                         pxi_error *error)
{
    char buffer[BLOCK_SIZE];
    for (uint64_t position = start; position < end; position += sizeof buffer) {
        size_t size = PXI_MIN(sizeof buffer, end - position);
        if (!pxi_image_read_at(image, position, buffer, size, error))
            return false;
        fwrite(buffer, 1, size, to);
    }
    return true;
}

bool pxi_image_same_bytes(const pxi_image *first, const pxi_image *second)
{
    if (!first->codec || !second->codec || first->file_size != second->file_size)
        return false;
    char ours[BLOCK_SIZE], theirs[BLOCK_SIZE];
    for (uint64_t position = 0; position < first->file_size; position += sizeof ours) {
        size_t size = PXI_MIN(sizeof ours, first->file_size - position);
        if (pread(first->file, ours, size, (off_t)position) != (ssize_t)size ||
            pread(second->file, theirs, size, (off_t)position) != (ssize_t)size ||
            memcmp(ours, theirs, size) != 0)
            return false;
    }
    return true;
}
