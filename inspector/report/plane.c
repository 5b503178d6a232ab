// To pack well, each byte is stored as its difference from the byte above it, less the same
// difference in the base plane. The result is a zlib stream, written in base64.
#include "inspector/report/plane.h"

#include <isa-l/igzip_lib.h>
#include <nettle/base64.h>

enum {
    BASE64_PIECE = 3 * 4096,
    BAND_BYTES = 1 << 18
};

plane plane_of(const pxi_pixels *pixels)
{
    return (plane){pixels->data, pixels->width, pixels->height, pxi_format_channels(pixels->format),
                   pxi_format_depth(pixels->format)};
}

static void print_base64(FILE *stream, const uint8_t *data, size_t size)
{
    char text[BASE64_ENCODE_RAW_LENGTH(BASE64_PIECE)];
    for (size_t done = 0; done < size; done += BASE64_PIECE) {
        size_t piece = PXI_MIN(size - done, BASE64_PIECE);
        base64_encode_raw(text, piece, data + done);
        fwrite(text, 1, BASE64_ENCODE_RAW_LENGTH(piece), stream);
    }
}

static void subtract(uint8_t *to, const uint8_t *from, const uint8_t *amount, size_t size)
{
    typedef uint8_t vector __attribute__((vector_size(16), aligned(1), may_alias));
    size_t at = 0;
    for (; at + sizeof(vector) <= size; at += sizeof(vector))
        *(vector *)(to + at) = *(const vector *)(from + at) - *(const vector *)(amount + at);
    for (; at < size; at++)
        to[at] = from[at] - amount[at];
}

static void predict_row(uint8_t *to, const plane *samples, const plane *base, size_t y,
                        uint8_t *spare, size_t size)
{
    const uint8_t *row = samples->data + y * size;
    if (y)
        subtract(to, row, row - size, size);
    else
        memcpy(to, row, size);
    if (base) {
        predict_row(spare, base, NULL, y, NULL, size);
        subtract(to, to, spare, size);
    }
}

static void print_compressed(FILE *stream, const plane *samples, const plane *base)
{
    size_t row_size = (size_t)samples->width * samples->channels * samples->depth / 8;
    size_t band_height = pxi_divide_up(BAND_BYTES, row_size);
    uint8_t *band = must_allocate(band_height, row_size), *spare = must_allocate(1, row_size);
    uint8_t output[BASE64_PIECE];
    struct isal_zstream *zip = must_allocate(1, sizeof *zip);
    isal_deflate_init(zip);
    zip->gzip_flag = IGZIP_ZLIB;
    zip->level = 1;
    zip->level_buf_size = ISAL_DEF_LVL1_DEFAULT;
    zip->level_buf = must_allocate(1, zip->level_buf_size);
    zip->next_out = output;
    zip->avail_out = sizeof output;
    for (size_t y = 0; zip->internal_state.state != ZSTATE_END;) {
        if (zip->avail_in == 0) {
            zip->next_in = band;
            for (size_t row = 0; row < band_height && y < samples->height; row++, y++) {
                predict_row(band + zip->avail_in, samples, base, y, spare, row_size);
                zip->avail_in += row_size;
            }
            zip->end_of_stream = y == samples->height;
        }
        isal_deflate(zip);
        // Only whole buffers are printed before the end, so that base64 needs no padding there.
        if (zip->avail_out == 0 || zip->internal_state.state == ZSTATE_END) {
            print_base64(stream, output, sizeof output - zip->avail_out);
            zip->next_out = output;
            zip->avail_out = sizeof output;
        }
    }
    free(zip->level_buf);
    free(zip);
    free(spare);
    free(band);
}

void plane_print(FILE *stream, const char *name, const plane *samples, const plane *base)
{
    if (base && (!base->data || base->width != samples->width || base->height != samples->height))
        base = NULL;
    fprintf(stream,
            "\n\"%s\":{\"width\":%u,\"height\":%u,\"channels\":%u,\"depth\":%u,\"relative\":%s,"
            "\"data\":\"",
            name, samples->width, samples->height, samples->channels, samples->depth,
            base ? "true" : "false");
    print_compressed(stream, samples, base);
    fputs("\"},", stream);
}
