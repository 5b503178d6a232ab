// Reads JPEG, BMP, TGA and Radiance HDR through stb_image.
//
// Left alone, it loads a truncated file as if whole, or hangs on it. So a read past the end jumps
// out of the decoder, which is compiled here with an allocator that can then free what it held.
#include "base/size.h"
#include "image/jpeg_tables.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// stb_image declares the functions of the decoders that are left out, too.
#pragma GCC diagnostic ignored "-Wunused-function"

#define MOST_BLOCKS 64

typedef struct decoding {
    FILE *stream;
    const char *read_ahead_buffer;
    jmp_buf on_failure;
    void *blocks[MOST_BLOCKS];
    int width, height;
    void *pixels;
    bool out_of_memory;
} decoding;

static _Thread_local decoding *current;

static void **slot_of(const void *block)
{
    for (size_t index = 0; index < MOST_BLOCKS; index++)
        if (current->blocks[index] == block)
            return &current->blocks[index];
    return NULL;
}

// Zeroed, because some damaged files leave pixels or palette entries unwritten.
static void *allocate_block(size_t size)
{
    void **slot = slot_of(NULL);
    void *block = slot ? *slot = pxi_allocate(size, 1, NULL) : NULL;
    // The decoder would report this as a file of an unknown type.
    if (!block) {
        current->out_of_memory = true;
        longjmp(current->on_failure, 1);
    }
    return block;
}

static void free_block(void *block)
{
    if (block)
        *slot_of(block) = NULL;
    free(block);
}

#define STBI_MALLOC allocate_block
#define STBI_FREE free_block
#define STBI_REALLOC(block, size) NULL // only its PNG and GIF decoders use this
#define STBI_ONLY_JPEG
#define STBI_ONLY_BMP
#define STBI_ONLY_TGA
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#define STBI_FAILURE_USERMSG
#define STBI_ASSERT(condition) ((void)0)
#define STBI_MAX_DIMENSIONS INT32_MAX // our own limit applies, with a clearer message
#define STB_IMAGE_STATIC
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

// The first read fills the decoder's read-ahead buffer, and reads into that may come up short.
// Any other read is for bytes that the image needs.
static int read_bytes(void *user, char *data, int size)
{
    decoding *state = user;
    if (!state->read_ahead_buffer)
        state->read_ahead_buffer = data;
    size_t count = fread(data, 1, (size_t)size, state->stream);
    if (count < (size_t)size && (count == 0 || data != state->read_ahead_buffer))
        longjmp(state->on_failure, 1);
    return (int)count;
}

static void skip_bytes(void *user, int count)
{
    decoding *state = user;
    while (count-- > 0)
        if (getc(state->stream) == EOF)
            longjmp(state->on_failure, 1);
}

// Never admitting the end makes the decoder read on, into the jump, instead of making do.
static int at_end(void *user)
{
    (void)user;
    return 0;
}

static bool run_decoder(decoding *state, const pxi_image *image, bool header_only, pxi_error *error)
{
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
    if (setjmp(state->on_failure))
        return state->out_of_memory ? pxi_fail_memory(error)
                                    : pxi_fail_short_read(image, state->stream, error);
    int *width = &state->width, *height = &state->height, channels;
    if (header_only && stbi_info_from_callbacks(&callbacks, state, width, height, &channels))
        return true;
    if (!header_only && image->codec == &pxi_hdr_codec)
        state->pixels = stbi_loadf_from_callbacks(&callbacks, state, width, height, &channels, 4);
    else if (!header_only)
        state->pixels = stbi_load_from_callbacks(&callbacks, state, width, height, &channels, 4);
    return state->pixels || pxi_fail(error, "%s: damaged or unsupported %s file: %s", image->name,
                                     image->type->name, stbi_failure_reason());
}

static bool decode(decoding *state, const pxi_image *image, bool header_only, pxi_error *error)
{
    if (image->codec == &pxi_jpeg_codec && !pxi_jpeg_check_tables(image, error))
        return false;
    *state = (decoding){.stream = pxi_image_stream(image, error)};
    if (!state->stream)
        return false;
    current = state;
    bool decoded = run_decoder(state, image, header_only, error);
    current = NULL;
    for (size_t index = 0; index < MOST_BLOCKS; index++)
        if (state->blocks[index] != state->pixels)
            free(state->blocks[index]);
    fclose(state->stream);
    return decoded;
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    decoding state;
    image->format = image->codec == &pxi_hdr_codec ? PXI_FORMAT_RGBA_FLOAT : PXI_FORMAT_RGBA8;
    // A BMP whose rows run from the top has a negative height.
    return decode(&state, image, true, error) &&
           pxi_image_set_size(image, (uint32_t)state.width, (uint64_t)llabs(state.height), error);
}

// stb_image drops that bit, so a transparent picture would equal an opaque one.
static bool read_tga_header(pxi_image *image, pxi_error *error)
{
    uint8_t head[18] = {0};
    if (pread(image->file, head, sizeof head, 0) < 0)
        return pxi_fail_errno(error, "%s: cannot read", image->name);
    if (head[17] & 0xd0)
        return pxi_fail(error, "%s: TGA with mirrored or interleaved rows is not supported",
                        image->name);
    bool grey = (head[2] & ~8U) == 3, declares_alpha = head[17] & 0x0f;
    if (!grey && declares_alpha && head[head[1] ? 7 : 16] == 16)
        return pxi_fail(error,
                        "%s: 16-bit TGA with an alpha bit is not supported; save it with 32 bits",
                        image->name);
    return read_header(image, error);
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    decoding state;
    if (!decode(&state, image, false, error))
        return NULL;
    if (!pxi_image_still_is(image, (uint64_t)state.width, (uint64_t)state.height, image->format,
                            error)) {
        free(state.pixels);
        return NULL;
    }
    pxi_pixels pixels = {state.pixels, image->width, image->height,
                         (ptrdiff_t)(image->width * pxi_format_size(image->format)), image->format};
    return pxi_reader_of_pixels(&pixels, state.pixels, error);
}

const pxi_codec pxi_jpeg_codec = {read_header, open_reader};
const pxi_codec pxi_bmp_codec = {read_header, open_reader};
const pxi_codec pxi_hdr_codec = {read_header, open_reader};
const pxi_codec pxi_tga_codec = {read_tga_header, open_reader};
