// Reads JPEG through libjpeg-turbo. It fills in what a damaged file lacks and only warns, so here
// every warning is an error.
#include "base/optional.h"
#include "base/size.h"
#include "image/image.h"
#include "image/library.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#define FUNCTIONS(EACH)          \
    EACH(jpeg_std_error)         \
    EACH(jpeg_CreateDecompress)  \
    EACH(jpeg_stdio_src)         \
    EACH(jpeg_save_markers)      \
    EACH(jpeg_read_header)       \
    EACH(jpeg_read_icc_profile)  \
    EACH(jpeg_start_decompress)  \
    EACH(jpeg_read_scanlines)    \
    EACH(jpeg_finish_decompress) \
    EACH(jpeg_destroy_decompress)

// Encoders write about ten. Each costs a pass over the image, however few bytes it has.
#define MOST_SCANS 1000

typedef struct jpeg_reader {
    pxi_reader base;
    struct {
        FUNCTIONS(PXI_POINTER_TO)
    } library;
    struct jpeg_decompress_struct decoder;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    FILE *stream;
    // Set both before each use of the library.
    jmp_buf on_failure;
    pxi_error *error;
} jpeg_reader;

static _Noreturn void give_up(jpeg_reader *self, const char *cause)
{
    pxi_image_fail_damaged(self->base.image, cause, self->error);
    longjmp(self->on_failure, 1);
}

static void on_error(j_common_ptr decoder)
{
    jpeg_reader *self = decoder->client_data;
    int code = self->errors.msg_code;
    char message[JMSG_LENGTH_MAX];
    self->errors.format_message(decoder, message);
    if (code == JERR_OUT_OF_MEMORY)
        pxi_fail_memory(self->error);
    else if (code == JWRN_JPEG_EOF)
        pxi_fail_short_read(self->base.image, self->stream, self->error);
    else if (code == JWRN_HIT_MARKER)
        give_up(self, "a scan is truncated");
    else
        pxi_fail(self->error, "%s: damaged or unsupported JPEG: %s", self->base.image->name,
                 message);
    longjmp(self->on_failure, 1);
}

// Negative levels are warnings, and the others are tracing.
static void on_message(j_common_ptr decoder, int level)
{
    if (level < 0)
        on_error(decoder);
}

static void on_progress(j_common_ptr decoder)
{
    jpeg_reader *self = decoder->client_data;
    if (self->decoder.input_scan_number > MOST_SCANS)
        give_up(self, "it has too many scans");
}

static bool open_decoder(jpeg_reader *self, const pxi_image *image, pxi_error *error)
{
    self->base.image = image;
    self->error = error;
    if (!pxi_load_library(PXI_LIBRARY_OF_JPEG, FUNCTIONS(PXI_NAME_OF), &self->library, image->name,
                          error) ||
        !(self->stream = pxi_image_stream(image, error)))
        return false;
    struct jpeg_decompress_struct *decoder = &self->decoder;
    decoder->err = self->library.jpeg_std_error(&self->errors);
    decoder->client_data = self;
    self->errors.error_exit = on_error;
    self->errors.emit_message = on_message;
    self->progress.progress_monitor = on_progress;
    if (setjmp(self->on_failure))
        return false;
    self->library.jpeg_CreateDecompress(decoder, JPEG_LIB_VERSION, sizeof *decoder);
    decoder->progress = &self->progress;
    self->library.jpeg_stdio_src(decoder, self->stream);
    self->library.jpeg_save_markers(decoder, JPEG_APP0 + 1, 0xffff); // EXIF
    self->library.jpeg_save_markers(decoder, JPEG_APP0 + 2, 0xffff); // ICC
    self->library.jpeg_read_header(decoder, TRUE);
    // Such a scan may end anywhere, so one that was cut short cannot be told from a whole one.
    return !decoder->arith_code ||
           pxi_fail(error, "%s: JPEG with arithmetic coding is not supported", image->name);
}

static void close_decoder(jpeg_reader *self)
{
    if (self->decoder.mem)
        self->library.jpeg_destroy_decompress(&self->decoder);
    if (self->stream)
        fclose(self->stream);
}

static pxi_format format_of(const jpeg_reader *self)
{
    J_COLOR_SPACE space = self->decoder.out_color_space;
    return space == JCS_GRAYSCALE ? PXI_FORMAT_GREY8
           : space == JCS_CMYK    ? PXI_FORMAT_RGBA8
                                  : PXI_FORMAT_RGB8;
}

static bool read_metadata(jpeg_reader *self, pxi_metadata *metadata)
{
    pxi_metadata_set_pixel_shape(metadata, self->decoder.Y_density, self->decoder.X_density);
    for (jpeg_saved_marker_ptr marker = self->decoder.marker_list; marker; marker = marker->next)
        if (marker->marker == JPEG_APP0 + 1 && metadata->orientation == 1)
            pxi_metadata_read_exif(metadata, marker->data, marker->data_length);
    if (setjmp(self->on_failure))
        return false;
    unsigned size = 0;
    self->library.jpeg_read_icc_profile(&self->decoder, &metadata->colour.profile, &size);
    metadata->colour.profile_size = size;
    return true;
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    jpeg_reader self = {0};
    bool sound =
        open_decoder(&self, image, error) &&
        pxi_image_set_size(image, self.decoder.image_width, self.decoder.image_height, error) &&
        (self.decoder.out_color_space != JCS_UNKNOWN ||
         pxi_image_fail_damaged(image, "it is neither grey, RGB nor CMYK", error)) &&
        read_metadata(&self, &image->metadata);
    image->format = format_of(&self);
    image->lossy = true;
    close_decoder(&self);
    return sound;
}

// A file of several scans has been read whole by now. The library does not mind if some are absent.
static bool has_every_scan(const struct jpeg_decompress_struct *decoder)
{
    for (int component = 0; component < decoder->num_components; component++) {
        if (!decoder->comp_info[component].quant_table)
            return false;
        for (int index = 0; decoder->progressive_mode && index < DCTSIZE2; index++)
            if (decoder->coef_bits[component][index] != 0)
                return false;
    }
    return true;
}

static bool start_decoding(jpeg_reader *self)
{
    if (setjmp(self->on_failure))
        return false;
    self->library.jpeg_start_decompress(&self->decoder);
    if (!has_every_scan(&self->decoder))
        give_up(self, "it is truncated: its last scans are missing");
    return true;
}

// JPEG files store inks inverted, so that 255 is no ink.
static void inks_to_rgba(uint8_t *row, size_t width)
{
    for (uint8_t *pixel = row; pixel < row + 4 * width; pixel += 4) {
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static bool decode_rows(jpeg_reader *self, const pxi_pixels *band)
{
    for (uint32_t y = 0; y < band->height; y++) {
        uint8_t *row = pxi_pixels_row(band, y);
        self->library.jpeg_read_scanlines(&self->decoder, &row, 1);
        if (self->decoder.out_color_space == JCS_CMYK)
            inks_to_rgba(row, band->width);
    }
    if (self->decoder.output_scanline < self->decoder.output_height)
        return true;
    self->library.jpeg_finish_decompress(&self->decoder);
    uint64_t end = (uint64_t)ftello(self->stream) - self->decoder.src->bytes_in_buffer;
    return pxi_image_check_no_second(self->base.image, end, self->error);
}

static bool read_band(pxi_reader *base, const pxi_pixels *band, pxi_error *error)
{
    jpeg_reader *self = (jpeg_reader *)base;
    self->error = error;
    if (setjmp(self->on_failure))
        return false;
    return decode_rows(self, band);
}

static void close_reader(pxi_reader *base)
{
    close_decoder((jpeg_reader *)base);
    free(base);
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    jpeg_reader *self = pxi_allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->base = (pxi_reader){.read = read_band, .close = close_reader};
    if (open_decoder(self, image, error) &&
        pxi_image_still_is(image, self->decoder.image_width, self->decoder.image_height,
                           format_of(self), error) &&
        (self->decoder.out_color_space != JCS_UNKNOWN || pxi_image_fail_changed(image, error)) &&
        start_decoding(self))
        return &self->base;
    close_reader(&self->base);
    return NULL;
}

const pxi_codec pxi_jpeg_codec = {.read_header = read_header, .open_reader = open_reader};
