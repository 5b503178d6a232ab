// Reads PBM, PGM and PPM, plain and raw, and PAM, at any maxval.
#include "image/netpbm/file.h"
#include "image/samples.h"

#include "base/size.h"

#include <stdlib.h>

typedef struct pnm_reader {
    pxi_reader base;
    pxi_netpbm file;
    int bits; // the byte of a raw bitmap that is being read
} pnm_reader;

static bool read_bit(pnm_reader *reader, size_t index, uint64_t *sample, pxi_error *error)
{
    pxi_netpbm *file = &reader->file;
    if (file->plain)
        reader->bits = pxi_netpbm_next_visible(file);
    else if (index % 8 == 0)
        reader->bits = getc(file->stream);
    if (reader->bits == EOF || (file->plain && reader->bits != '0' && reader->bits != '1'))
        return pxi_netpbm_fail(file, "expected 0 or 1", error);
    bool black = file->plain ? reader->bits == '1' : reader->bits & 0x80 >> index % 8;
    *sample = !black;
    return true;
}

static bool read_sample(pxi_netpbm *file, uint64_t *sample, pxi_error *error)
{
    if (!file->plain) {
        int high = file->maxval > 255 ? getc(file->stream) : 0, low = getc(file->stream);
        if (high == EOF || low == EOF)
            return pxi_fail_short_read(file->image, file->stream, error);
        *sample = (uint64_t)high << 8 | (uint64_t)low;
    } else if (!pxi_netpbm_read_number(file, sample, error)) {
        return false;
    }
    return *sample <= file->maxval ||
           pxi_image_fail_damaged(file->image, "a sample is over maxval", error);
}

static bool read_row(pnm_reader *reader, uint8_t *row, unsigned depth, pxi_error *error)
{
    pxi_netpbm *file = &reader->file;
    size_t count = file->width * file->channels;
    if (!file->plain && file->maxval == 255)
        return pxi_image_read(file->image, file->stream, row, count, error);
    for (size_t index = 0; index < count; index++) {
        uint64_t sample = 0;
        if (!(file->bitmap ? read_bit(reader, index, &sample, error)
                           : read_sample(file, &sample, error)))
            return false;
        pxi_put_sample(row, depth, index, (uint32_t)sample, (uint32_t)file->maxval);
    }
    return true;
}

static bool read_band(pxi_reader *base, const pxi_pixels *band, pxi_error *error)
{
    pnm_reader *reader = (pnm_reader *)base;
    for (uint32_t y = 0; y < band->height; y++) {
        uint8_t *row = pxi_pixels_row(band, y);
        if (!read_row(reader, row, pxi_format_depth(band->format), error))
            return false;
        pxi_spread_channels(row, band->width, reader->file.channels, band->format);
    }
    // A second image in the file would otherwise pass without having been compared.
    return base->next_row + band->height < base->image->height ||
           pxi_netpbm_next_visible(&reader->file) == EOF ||
           pxi_netpbm_fail(&reader->file, "there is more data than one image of its size holds",
                           error);
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    pxi_netpbm file;
    bool sound = pxi_netpbm_open(&file, image, error) &&
                 pxi_image_set_size(image, file.width, file.height, error);
    image->format = pxi_netpbm_format(&file);
    if (file.channels % 2 == 0)
        pxi_metadata_state(&image->metadata, PXI_METADATA_ALPHA, PXI_ALPHA_STRAIGHT);
    pxi_netpbm_close(&file);
    return sound;
}

static void close_reader(pxi_reader *base)
{
    pxi_netpbm_close(&((pnm_reader *)base)->file);
    free(base);
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    pnm_reader *reader = pxi_allocate(1, sizeof *reader, error);
    if (!reader)
        return NULL;
    reader->base = (pxi_reader){.read = read_band, .close = close_reader};
    pxi_netpbm *file = &reader->file;
    if (pxi_netpbm_open(file, image, error) &&
        pxi_image_still_is(image, file->width, file->height, pxi_netpbm_format(file), error))
        return &reader->base;
    close_reader(&reader->base);
    return NULL;
}

const pxi_codec pxi_pnm_codec = {.read_header = read_header, .open_reader = open_reader};
