// libpng writes the chunks. The image data is its own for keeping, and otherwise ours, for speed.
#include "image/png/write.h"

#include "base/file.h"
#include "base/size.h"
#include "image/image.h"
#include "image/png/chunks.h"
#include "image/png/deflate.h"
#include "image/png/metadata.h"

#include <png.h>
#include <stdlib.h>

typedef struct writer {
    png_structp png;
    png_infop info;
    pxi_png_rows rows;
    pxi_png_data data;
    uint8_t *row_buffer;
} writer;

static void on_error(png_structp png, const char *message)
{
    pxi_fail(png_get_error_ptr(png), "cannot encode a PNG: %s", message);
    png_longjmp(png, 1);
}

static void write_bytes(png_structp png, png_bytep data, size_t size)
{
    fwrite(data, 1, size, png_get_io_ptr(png));
}

static void write_header(writer *self, const pxi_png_options *options)
{
    static const int types[] = {
        [1] = PNG_COLOR_TYPE_GRAY, [3] = PNG_COLOR_TYPE_RGB, [4] = PNG_COLOR_TYPE_RGBA};
    const pxi_pixels *pixels = self->rows.pixels;
    png_set_user_limits(self->png, PXI_MAX_SIDE, PXI_MAX_SIDE);
    png_set_IHDR(self->png, self->info, pixels->width, pixels->height,
                 (int)pxi_format_depth(pixels->format),
                 options->palette ? PNG_COLOR_TYPE_PALETTE : types[self->rows.channels],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    if (options->palette)
        png_set_PLTE(self->png, self->info, (png_const_colorp)options->palette,
                     (int)options->palette_size);
    if (options->renderer && *options->renderer) {
        png_text text = {.compression = PNG_ITXT_COMPRESSION_NONE,
                         .key = PXI_PNG_RENDERER_KEY,
                         .text = (char *)options->renderer};
        png_set_text(self->png, self->info, &text, 1);
    }
    png_write_info(self->png, self->info);
}

static void write_image(writer *self, const pxi_png_options *options)
{
    if (options->for_keeping) {
        png_set_compression_level(self->png, 9);
        png_set_compression_buffer_size(self->png, 1 << 18);
        for (uint32_t y = 0; y < self->rows.pixels->height; y++)
            png_write_row(self->png, pxi_png_pack_row(&self->rows, y, self->row_buffer));
    }
    for (size_t index = 0; index < self->data.count; index++)
        png_write_chunk(self->png, (png_const_bytep) "IDAT", self->data.pieces[index].data,
                        self->data.pieces[index].size);
    png_write_chunk(self->png, (png_const_bytep) "IEND", NULL, 0);
}

static bool write_chunks(writer *self, FILE *stream, const pxi_png_options *options,
                         pxi_error *error)
{
    if (setjmp(png_jmpbuf(self->png)))
        return false;
    png_set_error_fn(self->png, error, on_error, on_error);
    png_set_write_fn(self->png, stream, write_bytes, NULL);
    write_header(self, options);
    if (options->metadata && !pxi_png_write_metadata(options->metadata, stream, error))
        return false;
    write_image(self, options);
    return true;
}

bool pxi_png_write_stream(const pxi_pixels *pixels, FILE *stream, const pxi_png_options *options,
                          pxi_error *error)
{
    const pxi_png_options chosen = options ? *options : (pxi_png_options){0};
    unsigned depth = pxi_format_depth(pixels->format);
    unsigned channels = pxi_format_channels(pixels->format);
    if (depth > 16)
        return pxi_fail(error, "a PNG cannot hold a float image");
    if (channels == 4 && chosen.drop_alpha)
        channels = 3;
    writer self = {
        .png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL),
        .rows = {pixels, channels, (size_t)pixels->width * channels * depth / 8, chosen.palette},
    };
    self.info = png_create_info_struct(self.png);
    self.row_buffer = malloc(self.rows.size + 1);
    bool written =
        ((self.info && self.row_buffer) || pxi_fail_memory(error)) &&
        (chosen.for_keeping || pxi_png_deflate(&self.rows, chosen.threads, &self.data, error)) &&
        write_chunks(&self, stream, &chosen, error);
    pxi_png_data_release(&self.data);
    free(self.row_buffer);
    png_destroy_write_struct(&self.png, &self.info);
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

static bool save_copy(const pxi_image *image, const char *path, pxi_error *error)
{
    pxi_output output;
    if (!pxi_output_open(&output, path, error))
        return false;
    output.durable = true;
    bool saved =
        pxi_image_copy_file(image, output.stream, error) && pxi_output_commit(&output, error);
    pxi_output_discard(&output);
    return saved;
}

bool pxi_image_save_png(const pxi_image *image, const char *path, pxi_error *error)
{
    if (!image || !path)
        return pxi_fail(error, "the image or the path to save it at is NULL");
    pxi_pixels pixels;
    const pxi_png_options options = {
        .renderer = image->renderer, .metadata = &image->metadata, .for_keeping = true};
    bool as_it_is = image->codec == &pxi_png_codec && image->metadata.needs_own_file;
    bool saved =
        pxi_image_load(image, NULL, image->format, &pixels, error) &&
        (as_it_is ? save_copy(image, path, error) : pxi_png_write(&pixels, path, &options, error));
    free(pixels.data);
    return saved;
}
