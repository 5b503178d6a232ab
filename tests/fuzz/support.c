#include "tests/fuzz/support.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define MOST_PIXELS (1 << 16)

_Noreturn void fuzz_fail(const char *condition, const char *file, int line)
{
    printf("%s:%d: finding: %s\n", file, line, condition);
    fflush(stdout);
    abort();
}

int fuzz_file(const void *data, size_t size)
{
    static int file = -1;
    if (file < 0)
        file = memfd_create("input", 0);
    REQUIRE(pwrite(file, data, size, 0) == (ssize_t)size);
    REQUIRE(ftruncate(file, (off_t)size) == 0 && lseek(file, 0, SEEK_SET) == 0);
    return file;
}

pxi_image *fuzz_open_image(const void *data, size_t size, const char *layer)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", fuzz_file(data, size));
    pxi_error error = {""};
    pxi_image *image = pxi_image_open_layer(path, layer, &error);
    REQUIRE(image || *error.message);
    if (!image || (uint64_t)image->width * image->height <= MOST_PIXELS)
        return image;
    pxi_image_close(image);
    return NULL;
}

bool fuzz_decode(const pxi_image *image, pxi_pixels *pixels, pxi_error *error)
{
    *error->message = '\0';
    bool decoded = pxi_image_load(image, NULL, image->format, pixels, error);
    REQUIRE(decoded || *error->message);
    return decoded;
}

char *fuzz_text(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    REQUIRE(text);
    return memcpy(text, data, size);
}
