#include "image/png/chunks.h"

#include "base/size.h"

#include <arpa/inet.h>
#include <isa-l/crc.h>
#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

bool pxi_png_fail(const pxi_image *image, const char *cause, pxi_error *error)
{
    return pxi_image_fail_damaged(image, cause, error);
}

static bool read_bytes(pxi_png_chunks *chunks, void *data, size_t size, pxi_error *error)
{
    return pxi_image_read(chunks->image, chunks->stream, data, size, error);
}

static bool is(const pxi_png_chunks *chunks, const char *type)
{
    return memcmp(chunks->type, type, 4) == 0;
}

static bool begin_chunk(pxi_png_chunks *chunks, pxi_error *error)
{
    uint32_t length;
    if (!read_bytes(chunks, &length, 4, error) || !read_bytes(chunks, chunks->type, 4, error))
        return false;
    chunks->remaining = ntohl(length);
    chunks->checksum = crc32_gzip_refl(0, (const uint8_t *)chunks->type, 4);
    if (strspn(chunks->type, LETTERS) != 4 || chunks->remaining > INT32_MAX)
        return pxi_png_fail(chunks->image, "a chunk has an invalid name or length", error);
    return true;
}

static bool read_data(pxi_png_chunks *chunks, uint8_t *data, size_t size, pxi_error *error)
{
    if (!read_bytes(chunks, data, size, error))
        return false;
    chunks->checksum = crc32_gzip_refl(chunks->checksum, data, size);
    chunks->remaining -= (uint32_t)size;
    return true;
}

static bool end_chunk(pxi_png_chunks *chunks, pxi_error *error)
{
    uint8_t skipped[8192];
    while (chunks->remaining)
        if (!read_data(chunks, skipped, PXI_MIN(sizeof skipped, chunks->remaining), error))
            return false;
    uint32_t stored;
    if (!read_bytes(chunks, &stored, 4, error))
        return false;
    return ntohl(stored) == chunks->checksum ||
           pxi_fail(error, "%s: damaged PNG: bad checksum (CRC) in the %s chunk",
                    chunks->image->name, chunks->type);
}

static bool next_chunk(pxi_png_chunks *chunks, pxi_error *error)
{
    return end_chunk(chunks, error) && begin_chunk(chunks, error);
}

static bool check_signature(pxi_png_chunks *chunks, pxi_error *error)
{
    uint8_t signature[8];
    return read_bytes(chunks, signature, sizeof signature, error) &&
           (memcmp(signature, "\x89PNG\r\n\x1a\n", sizeof signature) == 0 ||
            pxi_fail(error,
                     "%s: the PNG's signature was altered by a conversion of line endings; in "
                     "git, mark images as binary",
                     chunks->image->name));
}

static const pxi_conversion to_frames = {
    "FFmpeg", "ffmpeg -f apng -i FILE -vsync passthrough converted-%d.png"};

bool pxi_png_chunks_open(pxi_png_chunks *chunks, const pxi_image *image, pxi_error *error)
{
    *chunks = (pxi_png_chunks){.image = image, .stream = pxi_image_stream(image, error)};
    bool sound = chunks->stream && check_signature(chunks, error) && begin_chunk(chunks, error);
    if (sound && !is(chunks, "IHDR"))
        return pxi_png_fail(image, "it does not start with an IHDR chunk", error);
    while (sound && !is(chunks, "IDAT")) {
        if (is(chunks, "IEND"))
            return pxi_png_fail(image, "it has no image data", error);
        // Comparing only the still image of an animation would pass the other frames unseen.
        if (is(chunks, "acTL"))
            return pxi_image_refuse(image, &to_frames, error, "animated PNG");
        chunks->has_palette |= is(chunks, "PLTE");
        sound = next_chunk(chunks, error);
    }
    return sound;
}

bool pxi_png_chunks_read(pxi_png_chunks *chunks, uint8_t *data, size_t capacity, size_t *size,
                         pxi_error *error)
{
    for (*size = 0; *size < capacity && is(chunks, "IDAT");) {
        size_t part = PXI_MIN(capacity - *size, chunks->remaining);
        if (!(part ? read_data(chunks, data + *size, part, error) : next_chunk(chunks, error)))
            return false;
        *size += part;
    }
    return true;
}

bool pxi_png_chunks_finish(pxi_png_chunks *chunks, pxi_error *error)
{
    while (is(chunks, "IDAT"))
        if (!next_chunk(chunks, error))
            return false;
    while (!is(chunks, "IEND")) {
        // A palette that the pixels did without is only a suggestion.
        bool is_suggestion = is(chunks, "PLTE") && !chunks->has_palette;
        if (chunks->type[0] <= 'Z' && !is_suggestion)
            return pxi_fail(error, "%s: damaged PNG: unexpected %s chunk after the image data",
                            chunks->image->name, chunks->type);
        if (!next_chunk(chunks, error))
            return false;
    }
    return end_chunk(chunks, error);
}

void pxi_png_chunks_close(pxi_png_chunks *chunks)
{
    if (chunks->stream)
        fclose(chunks->stream);
}

bool pxi_png_chunk_ends_at(const pxi_image *image, uint64_t offset)
{
    pxi_png_chunks chunks;
    uint64_t end = 0;
    for (bool sound = pxi_png_chunks_open(&chunks, image, NULL);
         sound && end < offset && is(&chunks, "IDAT"); sound = next_chunk(&chunks, NULL))
        end += chunks.remaining;
    pxi_png_chunks_close(&chunks);
    return end == offset;
}

bool pxi_png_check_structure(const pxi_image *image, pxi_error *error)
{
    pxi_png_chunks chunks;
    bool sound = pxi_png_chunks_open(&chunks, image, error);
    if (sound) {
        // The shortest zlib stream is 8 bytes.
        uint8_t start[8];
        size_t size;
        sound = pxi_png_chunks_read(&chunks, start, sizeof start, &size, error) &&
                (size == sizeof start || pxi_png_fail(image, "it has no image data", error)) &&
                pxi_png_chunks_finish(&chunks, error);
    }
    pxi_png_chunks_close(&chunks);
    return sound;
}
