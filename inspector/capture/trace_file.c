#include "inspector/capture/trace_file.h"

#include <dlfcn.h>
#include <endian.h>
#include <zlib.h>

enum {
    CHUNK_SIZE = 1 << 15
};

bool trace_check_start(const char *path, pxi_error *error)
{
    static const char lfs[] = "version https://git-lfs";
    char start[sizeof lfs] = "";
    FILE *file = fopen(path, "rbe");
    size_t size = file ? fread(start, 1, sizeof start - 1, file) : 0;
    bool readable = (file && !ferror(file)) || pxi_fail_errno(error, "%s", path);
    if (file)
        fclose(file);
    if (!readable)
        return false;
    if (size == 0)
        return pxi_fail(error, "%s: the file is empty", path);
    if (strcmp(start, lfs) == 0)
        return pxi_fail(error, "%s: a Git LFS pointer, not a recording; run `git lfs pull`", path);
    if (strncmp(start, "\177ELF", 4) == 0 || strncmp(start, "#!", 2) == 0)
        return pxi_fail(error, "%s is a program, not a recording; put -- before it", path);
    return true;
}

// The usual format has two bytes of signature, then blocks that each start with their size.
static bool snappy_is_whole(FILE *file)
{
    off_t at = 2;
    for (uint32_t size;
         fseeko(file, at, SEEK_SET) == 0 && fread(&size, sizeof size, 1, file) == 1 && size > 0;)
        at += (off_t)sizeof size + le32toh(size);
    struct stat status;
    return fstat(fileno(file), &status) == 0 && at == status.st_size;
}

static bool gzip_is_whole(const char *path)
{
    gzFile file = gzopen(path, "rbe");
    if (!file)
        return false;
    char bytes[CHUNK_SIZE];
    int size;
    while ((size = gzread(file, bytes, sizeof bytes)) > 0)
        continue;
    return gzclose(file) == Z_OK && size == 0;
}

// The part of <brotli/decode.h> that is needed. The library comes with apitrace, and is loaded only
// for a recording in that format.
typedef struct brotli {
    void *(*create)(void *allocate, void *release, void *context);
    int (*decode)(void *state, size_t *input_size, const uint8_t **input, size_t *output_size,
                  uint8_t **output, size_t *total);
    void (*destroy)(void *state);
} brotli;
enum {
    BROTLI_DONE = 1,
    BROTLI_NEEDS_INPUT,
    BROTLI_NEEDS_OUTPUT
};

static bool brotli_load(brotli *library)
{
    void *handle = dlopen("libbrotlidec.so.1", RTLD_NOW);
    if (!handle)
        return false;
    *(void **)&library->create = dlsym(handle, "BrotliDecoderCreateInstance");
    *(void **)&library->decode = dlsym(handle, "BrotliDecoderDecompressStream");
    *(void **)&library->destroy = dlsym(handle, "BrotliDecoderDestroyInstance");
    return library->create && library->decode && library->destroy;
}

static bool brotli_is_whole(const brotli *library, FILE *file)
{
    void *state = library->create(NULL, NULL, NULL);
    if (!state)
        return false;
    uint8_t packed[CHUNK_SIZE], unpacked[CHUNK_SIZE];
    const uint8_t *input = packed;
    size_t input_size = 0;
    int result = BROTLI_NEEDS_INPUT;
    while (result == BROTLI_NEEDS_OUTPUT ||
           (result == BROTLI_NEEDS_INPUT && (input_size = fread(packed, 1, sizeof packed, file)))) {
        input = result == BROTLI_NEEDS_INPUT ? packed : input;
        uint8_t *output = unpacked;
        size_t output_size = sizeof unpacked;
        result = library->decode(state, &input_size, &input, &output_size, &output, NULL);
    }
    library->destroy(state);
    return result == BROTLI_DONE;
}

bool trace_check_whole(const char *path, pxi_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return pxi_fail_errno(error, "%s", path);
    char signature[5] = "";
    bool whole = fread(signature, 1, sizeof signature - 1, file) > 0, known = true;
    brotli library; // Brotli has no signature, so it is tried last.
    if (memcmp(signature, "at", 2) == 0)
        whole = snappy_is_whole(file);
    else if (memcmp(signature, "\x1f\x8b", 2) == 0)
        whole = gzip_is_whole(path);
    else if (strcmp(signature, "\x28\xb5\x2f\xfd") != 0 && brotli_load(&library)) // not Zstandard
        whole = whole && fseek(file, 0, SEEK_SET) == 0 && brotli_is_whole(&library, file);
    else
        known = false;
    fclose(file);
    if (!known)
        return pxi_fail(
            error,
            "%s: in this compression a cut cannot be told from the end; convert it with "
            "`apitrace repack --snappy`, or name the last frame",
            path);
    return whole || pxi_fail(error, "%s: the recording is cut short", path);
}
