// Reads plain PNGs with ISA-L and vector unfiltering, in memory that stays in the cache.
#include "base/size.h"
#include "image/kernels/kernels.h"
#include "image/png/chunks.h"
#include "image/png/readers.h"

#include <arpa/inet.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

// Each call to ISA-L copies its history, so it is given much more than one small IDAT at a time.
#define INPUT_SIZE (128 << 10)

typedef struct fast_reader {
    pxi_reader base;
    pxi_png_chunks chunks;
    size_t row_size;
    uint32_t adler;      // ours to keep, because ISA-L's can be slower than inflating
    pxi_pixels filtered; // its memory holds a band's rows as the file does, without gaps
    pxi_pixels last_row;
    struct inflate_state inflater;
    uint8_t input[INPUT_SIZE];
} fast_reader;

static bool refill(fast_reader *reader, pxi_error *error)
{
    size_t size;
    if (!pxi_png_chunks_read(&reader->chunks, reader->input, INPUT_SIZE, &size, error))
        return false;
    reader->inflater.next_in = reader->input;
    reader->inflater.avail_in = (uint32_t)size;
    return true;
}

// Stops when `size` bytes are made or the stream ends; inflater.avail_out tells which.
static bool inflate_some(fast_reader *reader, uint8_t *data, size_t size, pxi_error *error)
{
    struct inflate_state *inflater = &reader->inflater;
    const pxi_image *image = reader->base.image;
    inflater->next_out = data;
    inflater->avail_out = (uint32_t)size;
    while (inflater->avail_out && inflater->block_state != ISAL_BLOCK_FINISH) {
        if (!inflater->avail_in && !refill(reader, error))
            return false;
        uint32_t input_before = inflater->avail_in, room_before = inflater->avail_out;
        int status = isal_inflate(inflater);
        // A chunk's checksum names the cause better, if it is wrong too.
        if (status != ISAL_DECOMP_OK)
            return pxi_png_chunks_finish(&reader->chunks, error) &&
                   pxi_png_fail(image, "the compressed image data is invalid", error);
        if (inflater->avail_in == input_before && inflater->avail_out == room_before &&
            inflater->block_state != ISAL_BLOCK_FINISH)
            return pxi_png_fail(image, "the image data is truncated", error);
    }
    return true;
}

// Up to `capacity` of the bytes after the deflate stream. ISA-L has already taken some of them in.
static bool read_leftovers(fast_reader *reader, uint8_t *data, size_t capacity, size_t *size,
                           pxi_error *error)
{
    const struct inflate_state *inflater = &reader->inflater;
    size_t count = 0;
    for (int bit = inflater->read_in_length % 8; bit + 8 <= inflater->read_in_length; bit += 8)
        if (count < capacity)
            data[count++] = (uint8_t)(inflater->read_in >> bit);
    for (uint32_t at = 0; at < inflater->avail_in && count < capacity; at++)
        data[count++] = inflater->next_in[at];
    bool sound = pxi_png_chunks_read(&reader->chunks, data + count, capacity - count, size, error);
    *size += count;
    return sound;
}

static bool check_end(fast_reader *reader, pxi_error *error)
{
    const pxi_image *image = reader->base.image;
    const uint32_t expected = htonl(reader->adler);
    uint8_t rest[sizeof expected + 1];
    size_t size;
    if (!inflate_some(reader, rest, 1, error) ||
        !read_leftovers(reader, rest, sizeof rest, &size, error) ||
        !pxi_png_chunks_finish(&reader->chunks, error))
        return false;
    if (reader->inflater.avail_out == 0 || size > sizeof expected)
        return pxi_png_fail(image, "it has more image data than its size allows", error);
    if (size < sizeof expected)
        return pxi_png_fail(image, "the image data is truncated", error);
    return memcmp(rest, &expected, sizeof expected) == 0 ||
           pxi_png_fail(image, "bad checksum (Adler-32) of the image data", error);
}

static bool check_zlib_header(fast_reader *reader, pxi_error *error)
{
    enum {
        DEFLATE = 8,
        PRESET_DICTIONARY = 0x20
    };
    uint8_t header[2];
    size_t size;
    if (!pxi_png_chunks_read(&reader->chunks, header, sizeof header, &size, error))
        return false;
    return (size == sizeof header && (header[0] & 0x8f) == DEFLATE &&
            (header[0] << 8 | header[1]) % 31 == 0 && !(header[1] & PRESET_DICTIONARY)) ||
           pxi_png_fail(reader->base.image, "the image data has no valid zlib header", error);
}

static bool read_rows(fast_reader *reader, uint8_t *rows, ptrdiff_t stride, uint32_t count,
                      pxi_error *error)
{
    const pxi_image *image = reader->base.image;
    uint8_t *filtered = reader->filtered.data;
    size_t size = reader->row_size;
    if (!inflate_some(reader, filtered, count * (size + 1), error))
        return false;
    if (reader->inflater.avail_out)
        return pxi_png_fail(image, "the image data is truncated", error);
    for (uint32_t y = 0; y < count; y++)
        if (filtered[y * (size + 1)] >= PXI_FILTER_COUNT)
            return pxi_png_chunks_finish(&reader->chunks, error) &&
                   pxi_png_fail(image, "a row has an unknown filter type", error);
    const pxi_image_kernels *kernels = pxi_image_kernels_in_use();
    reader->adler = kernels->adler32 ? kernels->adler32(reader->adler, filtered, count * (size + 1))
                                     : isal_adler32(reader->adler, filtered, count * (size + 1));
    pxi_unfilter_rows(kernels, rows, stride, filtered, reader->last_row.data, size,
                      pxi_format_size(image->format), count);
    memcpy(reader->last_row.data, rows + (count - 1) * stride, size);
    return true;
}

static bool read_band(pxi_reader *base, const pxi_pixels *band, pxi_error *error)
{
    fast_reader *reader = (fast_reader *)base;
    for (uint32_t y = 0; y < band->height; y += reader->filtered.height)
        if (!read_rows(reader, pxi_pixels_row(band, y), band->stride,
                       PXI_MIN(reader->filtered.height, band->height - y), error))
            return false;
    return base->next_row + band->height < base->image->height || check_end(reader, error);
}

static void close_reader(pxi_reader *base)
{
    fast_reader *reader = (fast_reader *)base;
    pxi_png_chunks_close(&reader->chunks);
    pxi_band_free(&reader->filtered);
    pxi_band_free(&reader->last_row);
    free(reader);
}

pxi_reader *pxi_png_open_fast(const pxi_image *image, pxi_error *error)
{
    fast_reader *reader = pxi_allocate(1, sizeof *reader, error);
    if (!reader)
        return NULL;
    reader->base = (pxi_reader){.image = image, .read = read_band, .close = close_reader};
    reader->row_size = image->width * pxi_format_size(image->format);
    if (!pxi_png_chunks_open(&reader->chunks, image, error) || !check_zlib_header(reader, error) ||
        !pxi_band_allocate(&reader->filtered, image, pxi_band_height(image), error) ||
        !pxi_band_allocate(&reader->last_row, image, 1, error)) {
        close_reader(&reader->base);
        return NULL;
    }
    memset(reader->last_row.data, 0, reader->row_size);
    isal_inflate_init(&reader->inflater);
    reader->adler = 1;
    return &reader->base;
}
