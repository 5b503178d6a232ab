#include "image/exr.h"

#include "base/file.h"
#include "base/size.h"
#include "image/exr/file.h"

#include <stdlib.h>
#include <string.h>

typedef struct writer {
    const pxi_pixels *pixels;
    const pxi_exr_options *options;
    exr_context_t context;
    int part;
    // The table of chunks is written last, and a pipe cannot go back for it.
    uint8_t *bytes;
    size_t size, capacity;
    bool out_of_memory;
} writer;

static int64_t keep_bytes(exr_const_context_t context, void *data, const void *buffer,
                          uint64_t size, uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context, (void)report;
    writer *self = data;
    size_t end = offset + size;
    if (end > self->capacity) {
        uint8_t *grown = realloc(self->bytes, 2 * end);
        self->out_of_memory |= !grown;
        if (!grown)
            return -1;
        self->bytes = grown;
        self->capacity = 2 * end;
    }
    memcpy(self->bytes + offset, buffer, size);
    self->size = PXI_MAX(self->size, end);
    return (int64_t)size;
}

void pxi_exr_keep_quiet(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context, (void)code, (void)message;
}

static exr_result_t write_header(writer *self)
{
    const pxi_exr_options *options = self->options;
    exr_result_t result = exr_add_part(self->context, NULL, EXR_STORAGE_SCANLINE, &self->part);
    if (result == EXR_ERR_SUCCESS)
        result = exr_initialize_required_attr_simple(
            self->context, self->part, (int32_t)self->pixels->width, (int32_t)self->pixels->height,
            EXR_COMPRESSION_ZIP);
    if (result == EXR_ERR_SUCCESS)
        result =
            exr_set_zip_compression_level(self->context, self->part, options->for_keeping ? 6 : 1);
    for (size_t place = 0; result == EXR_ERR_SUCCESS && place < 4U - options->drop_alpha; place++)
        result = exr_add_channel(self->context, self->part, (char[]){"RGBA"[place], 0},
                                 EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    if (result == EXR_ERR_SUCCESS && options->renderer && *options->renderer)
        result =
            exr_attr_set_string(self->context, self->part, PXI_EXR_RENDERER_KEY, options->renderer);
    return result == EXR_ERR_SUCCESS ? exr_write_header(self->context) : result;
}

static exr_result_t write_chunk(const writer *self, uint32_t top, uint32_t *height)
{
    exr_chunk_info_t chunk = {0};
    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t result =
        exr_write_scanline_chunk_info(self->context, self->part, (int)top, &chunk);
    if (result == EXR_ERR_SUCCESS)
        result = exr_encoding_initialize(self->context, self->part, &chunk, &encoder);
    // A copy, since the library takes neither negative strides nor unaligned samples.
    size_t row_size = self->pixels->width * pxi_format_size(PXI_FORMAT_RGBA_FLOAT);
    *height = (uint32_t)chunk.height;
    uint8_t *rows = pxi_allocate(*height, row_size, NULL);
    if (result == EXR_ERR_SUCCESS && !rows)
        result = EXR_ERR_OUT_OF_MEMORY;
    for (uint32_t y = 0; result == EXR_ERR_SUCCESS && y < *height; y++)
        memcpy(rows + y * row_size, pxi_pixels_row(self->pixels, top + y), row_size);
    for (int index = 0; result == EXR_ERR_SUCCESS && index < encoder.channel_count; index++) {
        exr_coding_channel_info_t *channel = &encoder.channels[index];
        channel->encode_from_ptr = rows + strcspn("RGBA", channel->channel_name) * sizeof(float);
        channel->user_pixel_stride = 4 * sizeof(float);
        channel->user_line_stride = (int32_t)row_size;
    }
    if (result == EXR_ERR_SUCCESS)
        result = exr_encoding_choose_default_routines(self->context, self->part, &encoder);
    if (result == EXR_ERR_SUCCESS)
        result = exr_encoding_run(self->context, self->part, &encoder);
    exr_encoding_destroy(self->context, &encoder);
    free(rows);
    return result;
}

static bool encode(writer *self, const char *path, pxi_error *error)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = self;
    setup.error_handler_fn = pxi_exr_keep_quiet;
    setup.write_fn = keep_bytes;
    exr_result_t result = exr_start_write(&self->context, path, EXR_WRITE_FILE_DIRECTLY, &setup);
    if (result == EXR_ERR_SUCCESS)
        result = write_header(self);
    for (uint32_t top = 0, height; result == EXR_ERR_SUCCESS && top < self->pixels->height;
         top += height)
        result = write_chunk(self, top, &height);
    exr_result_t finished = self->context ? exr_finish(&self->context) : EXR_ERR_SUCCESS;
    result = result == EXR_ERR_SUCCESS ? finished : result;
    if (self->out_of_memory || result == EXR_ERR_OUT_OF_MEMORY)
        return pxi_fail_memory(error);
    return result == EXR_ERR_SUCCESS ||
           pxi_fail(error, "%s: cannot encode: %s", path, exr_get_default_error_message(result));
}

bool pxi_exr_write(const pxi_pixels *pixels, const char *path, const pxi_exr_options *options,
                   pxi_error *error)
{
    if (pixels->format != PXI_FORMAT_RGBA_FLOAT)
        return pxi_fail(error, "%s: only float images are written as EXR", path);
    writer self = {pixels, options ? options : &(pxi_exr_options){0}, .part = 0};
    pxi_output output;
    bool written = pxi_check_dimensions(path, pixels->width, pixels->height, error) &&
                   encode(&self, path, error) && pxi_output_open(&output, path, error);
    if (written) {
        output.durable = self.options->for_keeping;
        fwrite(self.bytes, 1, self.size, output.stream);
        written = pxi_output_commit(&output, error);
    }
    free(self.bytes);
    return written;
}
