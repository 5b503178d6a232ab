// libpng writes the header. The image data comes from deflate.c, or from pack.c for keeping.
#include "image/png/write.h"

#include "base/file.h"
#include "base/size.h"
#include "image/image.h"
#include "image/png/chunks.h"
#include "image/png/deflate.h"
#include "image/png/metadata.h"
#include "image/png/pack.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

static void on_error(png_structp png, const char *message)
{
    pxi_fail(png_get_error_ptr(png), "cannot encode a PNG: %s", message);
    png_longjmp(png, 1);
}

static void write_bytes(png_structp png, png_bytep data, size_t size)
{
    fwrite(data, 1, size, png_get_io_ptr(png));
}

static unsigned channels_in_file(pxi_format format, const pxi_png_options *options)
{
    unsigned channels = pxi_format_channels(format);
    return channels == 4 && options->drop_alpha ? 3 : channels;
}

// One zero ends the keyword. In an iTXt chunk, four more say that the text is not compressed and
// has no language.
static bool write_text(FILE *stream, bool is_utf8, const char *keyword, const char *value,
                       pxi_error *error)
{
    if (!value || !*value)
        return true;
    size_t start = strlen(keyword) + (is_utf8 ? 5 : 1), length = strlen(value);
    char *data = pxi_allocate(start + length + 1, 1, error);
    if (!data)
        return false;
    memcpy(data, keyword, strlen(keyword) + 1);
    memcpy(data + start, value, length + 1);
    pxi_png_write_chunk(stream, is_utf8 ? "iTXt" : "tEXt", data, start + length);
    free(data);
    return true;
}

// Of `shape`, only the size and the format count.
static void describe(png_structp png, png_infop info, const pxi_pixels *shape,
                     const pxi_png_options *options)
{
    static const int types[] = {
        [1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
    png_set_user_limits(png, PXI_MAX_SIDE, PXI_MAX_SIDE);
    png_set_IHDR(png, info, shape->width, shape->height, (int)pxi_format_depth(shape->format),
                 options->palette ? PNG_COLOR_TYPE_PALETTE
                                  : types[channels_in_file(shape->format, options)],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (options->palette)
        png_set_PLTE(png, info, (png_const_colorp)options->palette, (int)options->palette_size);
}

static bool write_described(png_structp png, png_infop info, const pxi_pixels *shape, FILE *stream,
                            const pxi_png_options *options, pxi_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    png_set_error_fn(png, error, on_error, on_error);
    png_set_write_fn(png, stream, write_bytes, NULL);
    describe(png, info, shape, options);
    png_write_info(png, info);
    return true;
}

// Writes all that comes before the image data.
static bool write_header(const pxi_pixels *shape, FILE *stream, const pxi_png_options *options,
                         pxi_error *error)
{
    if (pxi_format_depth(shape->format) > 16)
        return pxi_fail(error, "a PNG cannot hold a float image");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    bool written = (info || pxi_fail_memory(error)) &&
                   write_described(png, info, shape, stream, options, error);
    png_destroy_write_struct(&png, &info);
    return written && write_text(stream, true, PXI_PNG_RENDERER_KEY, options->renderer, error) &&
           write_text(stream, false, options->text.keyword, options->text.value, error) &&
           (!options->metadata || pxi_png_write_metadata(options->metadata, stream, error));
}

bool pxi_png_write_image(const pxi_image *image, FILE *stream, const pxi_png_options *options,
                         pxi_error *error)
{
    const pxi_pixels shape = {NULL, image->width, image->height, 0, image->format};
    bool written = write_header(&shape, stream, options, error) &&
                   pxi_png_pack(image, channels_in_file(image->format, options),
                                options->piece_size, stream, error);
    if (written)
        pxi_png_write_chunk(stream, "IEND", "", 0);
    return written;
}

bool pxi_png_write_stream(const pxi_pixels *pixels, FILE *stream, const pxi_png_options *options,
                          pxi_error *error)
{
    const pxi_png_options chosen = options ? *options : (pxi_png_options){0};
    if (chosen.for_keeping) {
        pxi_image *image = pxi_image_wrap(pixels->data, pixels->width, pixels->height,
                                          pixels->stride, pixels->format, error);
        bool written = image && pxi_png_write_image(image, stream, &chosen, error);
        pxi_image_close(image);
        return written;
    }
    pxi_png_rows rows = pxi_png_rows_of(pixels, channels_in_file(pixels->format, &chosen));
    rows.indexed = chosen.palette;
    pxi_png_data data = {0};
    bool written = write_header(pixels, stream, &chosen, error) &&
                   pxi_png_deflate(&rows, chosen.threads, &data, error);
    for (size_t index = 0; written && index < data.count; index++)
        pxi_png_write_chunk(stream, "IDAT", data.pieces[index].data, data.pieces[index].size);
    if (written)
        pxi_png_write_chunk(stream, "IEND", "", 0);
    pxi_png_data_release(&data);
    return written;
}

bool pxi_png_write(const pxi_pixels *pixels, const char *path, const pxi_png_options *options,
                   pxi_error *error)
{
    pxi_output output;
    if (!pxi_output_open(&output, path, error))
        return false;
    output.durable = options && options->for_keeping;
    bool written = pxi_png_write_stream(pixels, output.stream, options, error) &&
                   pxi_output_commit(&output, error);
    pxi_output_discard(&output);
    return written;
}

static bool ignore_band(void *context, const pxi_pixels *band, uint32_t top)
{
    (void)context, (void)band, (void)top;
    return true;
}

bool pxi_image_save_png(const pxi_image *image, const char *path, pxi_error *error)
{
    if (!image || !path)
        return pxi_fail(error, "the image or the path to save it at is NULL");
    const pxi_png_options options = {.renderer = image->renderer, .metadata = &image->metadata};
    pxi_output output;
    if (!pxi_output_open(&output, path, error))
        return false;
    output.durable = true;
    // A file that is copied is decoded first, so that a damaged one is refused either way.
    bool saved = (image->codec == &pxi_png_codec && image->metadata.needs_own_file
                      ? pxi_image_read_bands(image, ignore_band, NULL, error) &&
                            pxi_image_copy_file(image, output.stream, error)
                      : pxi_png_write_image(image, output.stream, &options, error)) &&
                 pxi_output_commit(&output, error);
    pxi_output_discard(&output);
    return saved;
}
