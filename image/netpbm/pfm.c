// Reads PFM, which holds floats with the bottom row first, and PHM, which holds halves.
#include "image/bytes.h"
#include "image/netpbm/file.h"
#include "image/samples.h"

#include "base/size.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

typedef struct pfm_reader {
    pxi_reader base;
    pxi_netpbm file;
    uint64_t start;  // of the samples
    uint8_t *stored; // one row
} pfm_reader;

static uint64_t row_size(const pxi_netpbm *file)
{
    return file->width * file->channels * file->float_size;
}

static float sample_at(const pxi_netpbm *file, const uint8_t *at)
{
    bool little = file->scale < 0;
    if (file->float_size == 2)
        return pxi_float_from_half((uint16_t)(little ? pxi_little16(at) : pxi_big16(at)));
    return pxi_float_from_bits(little ? pxi_little32(at) : pxi_big32(at));
}

static bool read_band(pxi_reader *base, const pxi_pixels *band, pxi_error *error)
{
    const pfm_reader *self = (pfm_reader *)base;
    const pxi_netpbm *file = &self->file;
    for (uint32_t y = 0; y < band->height; y++) {
        uint64_t rows_below = file->height - 1 - base->next_row - y;
        if (!pxi_image_read_at(base->image, self->start + rows_below * row_size(file), self->stored,
                               row_size(file), error))
            return false;
        uint8_t *row = pxi_pixels_row(band, y);
        for (size_t index = 0; index < file->width * file->channels; index++)
            ((float *)row)[index] = sample_at(file, self->stored + index * file->float_size);
        pxi_spread_channels(row, band->width, file->channels, band->format);
    }
    return true;
}

// Only lines of text may follow the samples, such as the one that a golden records its basis in.
static bool check_length(const pxi_netpbm *file, pxi_error *error)
{
    uint64_t start = (uint64_t)ftello(file->stream), size = file->height * row_size(file);
    if (!pxi_image_check_holds(file->image, start, size, error))
        return false;
    if (fseeko(file->stream, (off_t)(start + size), SEEK_SET) != 0)
        return pxi_fail_errno(error, "%s: cannot read", file->image->name);
    int character = getc(file->stream);
    if (isspace(character))
        while (isspace(character) || (character > ' ' && character <= '~'))
            character = getc(file->stream);
    return (character == EOF && !ferror(file->stream)) ||
           pxi_netpbm_fail(file, "there is more data than one image of its size holds", error);
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    pxi_netpbm file;
    bool sound = pxi_netpbm_open(&file, image, error) &&
                 pxi_image_set_size(image, file.width, file.height, error) &&
                 check_length(&file, error);
    image->format = PXI_FORMAT_RGBA_FLOAT;
    for (int channel = 0; channel < 3; channel++)
        image->metadata.exposure[channel] = fabs(file.scale);
    pxi_netpbm_close(&file);
    return sound;
}

static void close_reader(pxi_reader *base)
{
    pfm_reader *self = (pfm_reader *)base;
    pxi_netpbm_close(&self->file);
    free(self->stored);
    free(self);
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    pfm_reader *self = pxi_allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->base = (pxi_reader){.read = read_band, .close = close_reader};
    pxi_netpbm *file = &self->file;
    if (pxi_netpbm_open(file, image, error) &&
        pxi_image_still_is(image, file->width, file->height, pxi_netpbm_format(file), error) &&
        (self->stored = pxi_allocate(row_size(file), 1, error))) {
        self->start = (uint64_t)ftello(file->stream);
        return &self->base;
    }
    close_reader(&self->base);
    return NULL;
}

const pxi_codec pxi_pfm_codec = {.read_header = read_header, .open_reader = open_reader};
