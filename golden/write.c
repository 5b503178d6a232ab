// Writes an image as a golden.
#include "golden/store.h"

#include "base/file.h"
#include "image/exr.h"
#include "image/png/write.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    PNG_SIGNATURE_SIZE = 8,
    CHUNK_FRAME_SIZE = 12, // length, type and checksum
    PNG_HEADER_END = PNG_SIGNATURE_SIZE + CHUNK_FRAME_SIZE + 13,
    COLOUR_TYPE_AT = 25,
    HAS_COLOUR = 2,
};

const char *pxi_golden_extension(const pxi_image *image)
{
    if (image->codec == &pxi_jpeg_codec)
        return ".jpg";
    if (image->codec == &pxi_hdr_codec)
        return ".hdr";
    return image->format == PXI_FORMAT_RGBA_FLOAT ? ".exr" : ".png";
}

static bool read_at(const pxi_image *image, uint64_t start, void *data, size_t size,
                    pxi_error *error)
{
    return pread(image->file, data, size, (off_t)start) == (ssize_t)size ||
           pxi_fail(error, "%s: the file changed, or cannot be read", image->name);
}

static bool copy_bytes(const pxi_image *image, uint64_t start, uint64_t size, FILE *to,
                       pxi_error *error)
{
    char buffer[1 << 14];
    for (size_t part; size; size -= part, start += part) {
        part = size < sizeof buffer ? (size_t)size : sizeof buffer;
        if (!read_at(image, start, buffer, part, error))
            return false;
        fwrite(buffer, 1, part, to);
    }
    return true;
}

// The chunks that say how the samples are to be shown. A grey profile does not suit the colour
// file that we write, so it alone is left behind.
static bool copy_colour_chunks(const pxi_image *image, FILE *to, pxi_error *error)
{
    uint8_t colour_type;
    if (!read_at(image, COLOUR_TYPE_AT, &colour_type, 1, error))
        return false;
    const char *wanted =
        colour_type & HAS_COLOUR ? "gAMA cHRM sRGB cICP iCCP" : "gAMA cHRM sRGB cICP";
    struct {
        uint32_t length;
        char type[5];
    } chunk = {0};
    for (uint64_t at = PNG_HEADER_END, size; read_at(image, at, &chunk, 8, error); at += size) {
        if (strcmp(chunk.type, "IDAT") == 0)
            return true;
        size = (uint64_t)be32toh(chunk.length) + CHUNK_FRAME_SIZE;
        if (strstr(wanted, chunk.type) && !copy_bytes(image, at, size, to, error))
            break;
    }
    return false;
}

static bool is_opaque(const pxi_pixels *pixels)
{
    if (pxi_format_channels(pixels->format) < 4)
        return true;
    size_t size = pxi_format_size(pixels->format);
    for (uint32_t y = 0; y < pixels->height; y++)
        for (size_t x = 1; x <= pixels->width; x++)
            if (memcmp(pxi_pixels_row(pixels, y) + x * size - size / 4, "\xff\xff", size / 4) != 0)
                return false;
    return true;
}

static bool encode(const pxi_image *image, const char *renderer, char **bytes, size_t *size,
                   pxi_error *error)
{
    FILE *memory = open_memstream(bytes, size);
    if (!memory)
        return pxi_fail_memory(error);
    pxi_pixels pixels;
    pxi_png_options options = {.renderer = renderer, .for_keeping = true};
    bool sound = pxi_image_load(image, NULL, image->format, &pixels, error);
    options.drop_alpha = sound && is_opaque(&pixels);
    sound = sound && pxi_png_write_stream(&pixels, memory, &options, error);
    free(pixels.data);
    bool whole = !ferror(memory);
    whole &= fclose(memory) == 0 && *bytes;
    return sound && (whole || pxi_fail_memory(error));
}

static bool write_png(const pxi_image *image, const char *renderer, FILE *to, pxi_error *error)
{
    char *bytes = NULL;
    size_t size = 0;
    bool from_png = image->codec == &pxi_png_codec;
    bool sound = encode(image, renderer, &bytes, &size, error);
    // A file that is already smaller, such as one with a palette, is kept as it is.
    if (sound && from_png && image->file_size <= size && strcmp(renderer, image->renderer) == 0) {
        sound = copy_bytes(image, 0, image->file_size, to, error);
    } else if (sound) {
        fwrite(bytes, 1, PNG_HEADER_END, to);
        sound = !from_png || copy_colour_chunks(image, to, error);
        fwrite(bytes + PNG_HEADER_END, 1, size - PNG_HEADER_END, to);
    }
    free(bytes);
    return sound;
}

bool pxi_golden_write(const pxi_image *image, const char *renderer, const char *path,
                      pxi_error *error)
{
    bool as_png = strcasecmp(pxi_image_extension(path), ".png") == 0 &&
                  image->format != PXI_FORMAT_RGBA_FLOAT;
    if (!pxi_make_parent_directories(path, error))
        return false;
    if (!as_png && !image->codec)
        return pxi_exr_write(&image->borrowed, path,
                             &(pxi_exr_options){.renderer = renderer, .for_keeping = true}, error);
    pxi_output output;
    if (!pxi_output_open_own(&output, path, error))
        return false;
    output.durable = true;
    bool written = (as_png ? write_png(image, renderer, output.stream, error)
                           : copy_bytes(image, 0, image->file_size, output.stream, error)) &&
                   pxi_output_commit(&output, error);
    pxi_output_discard(&output);
    return written;
}

bool pxi_image_is_blank(const pxi_image *image, bool *blank, pxi_error *error)
{
    pxi_pixels pixels;
    bool loaded = pxi_image_load(image, NULL, image->format, &pixels, error);
    size_t size = pxi_format_size(image->format);
    // The rows are packed, so one colour means that they equal themselves moved along by a pixel.
    *blank = loaded && memcmp(pixels.data, pixels.data + size,
                              ((size_t)pixels.width * pixels.height - 1) * size) == 0;
    free(pixels.data);
    return loaded;
}
