// The fast PNG reader against libpng: never different pixels, and never a file that libpng
// rejects. Checksums are made right, or nearly every mutation would stop at one.
//
// The first byte says what the rest is: all the chunks, or after the width and the split of the
// IDAT chunks, either a deflate stream or the filtered rows themselves.
#include "base/size.h"
#include "tests/fuzz/support.h"

#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define LARGEST (1 << 18)

enum {
    CHUNKS,
    DEFLATE_STREAM,
    FILTERED_ROWS,
    KINDS
};

static uint8_t file[16 * LARGEST], rows[LARGEST], stream[LARGEST];
static size_t file_size;

// libpng and zlib are not instrumented, so their messages stand in for their coverage.
__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t messages[1024];

static void append(const void *data, size_t size)
{
    memcpy(file + file_size, data, size);
    file_size += size;
}

static void append_chunk(const char *type, const void *data, size_t size)
{
    append(&(uint32_t){htobe32((uint32_t)size)}, 4);
    append(type, 4);
    append(data, size);
    append("CRC ", 4);
}

static void mend_crcs(void)
{
    for (size_t at = 8; at + 12 <= file_size;) {
        uint32_t word;
        memcpy(&word, file + at, 4);
        size_t length = be32toh(word);
        if (length > file_size - at - 12)
            return;
        word = htobe32((uint32_t)crc32(0, file + at + 4, (uInt)length + 4));
        memcpy(file + at + 8 + length, &word, 4);
        at += length + 12;
    }
}

// Gives the size of the rows. The Adler-32 is of what ISA-L makes of the stream. It forgives more
// than zlib, so the checksum does not hide a stream that our inflater should have refused.
static size_t wrap_deflate(const uint8_t *data, size_t size, size_t *stream_size)
{
    static struct inflate_state inflater;
    isal_inflate_init(&inflater);
    inflater.next_in = memcpy(stream + 2, data, size);
    inflater.avail_in = (uint32_t)size;
    inflater.next_out = rows;
    inflater.avail_out = sizeof rows;
    isal_inflate(&inflater);
    size_t made = sizeof rows - inflater.avail_out;
    if (inflater.block_state == ISAL_BLOCK_FINISH)
        size -= PXI_MIN(size, inflater.avail_in + (size_t)inflater.read_in_length / 8);
    stream[0] = 0x78;
    stream[1] = 0x01;
    memcpy(stream + 2 + size, &(uint32_t){htobe32((uint32_t)adler32(1, rows, (uInt)made))}, 4);
    *stream_size = size + 6;
    return made;
}

static size_t compress_rows(const uint8_t *data, size_t size, size_t row_size, size_t *stream_size)
{
    size -= size % row_size;
    memcpy(rows, data, size);
    for (size_t at = 0; at < size; at += row_size)
        rows[at] %= 5;
    uLongf length = sizeof stream;
    REQUIRE(compress2(stream, &length, rows, size, 1) == Z_OK);
    *stream_size = length;
    return size;
}

// Grey, palette and colour, with pixels of every size.
static const struct {
    uint8_t depth, type, bits;
} storages[] = {{8, 2, 24}, {8, 6, 32}, {16, 2, 48}, {16, 6, 64}, {8, 0, 8}, {16, 0, 16},
                {2, 0, 2},  {8, 4, 16}, {16, 4, 32}, {8, 3, 8},   {4, 3, 4}};

static void build_file(int kind, size_t storage, const uint8_t *data, size_t size)
{
    uint32_t width = data[0] + 1U;
    size_t piece = data[1] ? data[1] : LARGEST, stream_size;
    size_t row_size = 1 + pxi_divide_up((size_t)width * storages[storage].bits, 8);
    size_t made = kind == DEFLATE_STREAM
                      ? wrap_deflate(data + 2, size - 2, &stream_size)
                      : compress_rows(data + 2, size - 2, row_size, &stream_size);
    uint32_t header[4] = {htobe32(width), htobe32((uint32_t)(made / row_size)),
                          htobe32(storages[storage].depth << 24 | storages[storage].type << 16)};
    append_chunk("IHDR", header, 13);
    if (storages[storage].type == 3)
        append_chunk("PLTE", rows, (size_t)3 << storages[storage].depth);
    for (size_t at = 0; at < stream_size; at += piece)
        append_chunk("IDAT", stream + at, PXI_MIN(piece, stream_size - at));
    append_chunk("IEND", "", 0);
}

static void compare_readers(pxi_image *image, bool known_sound)
{
    pxi_pixels fast, general;
    pxi_error fast_error, general_error;
    bool fast_accepts = fuzz_decode(image, &fast, &fast_error);
    image->plain_png = false;
    bool libpng_accepts = fuzz_decode(image, &general, &general_error);
    messages[crc32(0, (uint8_t *)general_error.message, (uInt)strlen(general_error.message)) %
             sizeof messages] = 1;
    if (fast_accepts && !libpng_accepts)
        fuzz_fail(general_error.message, __FILE__, __LINE__);
    REQUIRE(fast_accepts || !known_sound);
    REQUIRE(!fast_accepts || !libpng_accepts ||
            memcmp(fast.data, general.data, (size_t)fast.stride * fast.height) == 0);
    free(fast.data);
    free(general.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 4 || size > LARGEST / 2)
        return 0;
    int kind = data[0] / 2 % KINDS;
    file_size = 0;
    append("\x89PNG\r\n\x1a\n", 8);
    if (kind == CHUNKS)
        append(data + 1, size - 1);
    else
        build_file(kind, (data[0] / (2 * KINDS) * 2 + data[0] % 2) % PXI_COUNT(storages), data + 1,
                   size - 1);
    mend_crcs();
    pxi_image *image = fuzz_open_image(file, file_size, NULL);
    if (image)
        compare_readers(image, kind == FILTERED_ROWS);
    pxi_image_close(image);
    return 0;
}
