// Reads TIFF through libtiff, a strip or a row of tiles at a time.
#include "image/tiff/tags.h"

#include "base/size.h"
#include "image/samples.h"

#include <isa-l/igzip_lib.h>
#include <stdlib.h>

// A block gets this much memory on the word of the header, and more only once it has filled that.
#define TRUSTED_SIZE (64 << 20)

typedef struct tiff_reader {
    pxi_reader base;
    pxi_tiff file;
    pxi_tiff_layout layout;
    size_t row_size;  // of a block
    uint8_t **blocks; // those that the current row lies in, plane after plane
} tiff_reader;

static bool measure_inflated(const tiff_reader *self, uint8_t *packed, size_t size,
                             uint64_t *inflated, pxi_error *error)
{
    struct {
        struct inflate_state state;
        uint8_t unused[64 << 10];
    } *work = malloc(sizeof *work);
    if (!work)
        return pxi_fail_memory(error);
    struct inflate_state *state = &work->state;
    isal_inflate_init(state);
    state->crc_flag = ISAL_ZLIB;
    state->next_in = packed;
    state->avail_in = (uint32_t)PXI_MIN(size, UINT32_MAX);
    bool sound = true;
    while (sound && state->block_state != ISAL_BLOCK_FINISH) {
        state->next_out = work->unused;
        state->avail_out = sizeof work->unused;
        sound = isal_inflate(state) == ISAL_DECOMP_OK &&
                (state->avail_out == 0 || state->block_state == ISAL_BLOCK_FINISH);
        *inflated += sizeof work->unused - state->avail_out;
        sound &= *inflated <= (uint64_t)self->row_size * self->layout.block_height;
    }
    free(work);
    return sound || pxi_image_fail_damaged(self->file.image, "its deflated data is invalid", error);
}

// libtiff stops inflating when it has enough bytes, and so may never reach the checksum. With
// libdeflate it may also stop too soon, if the block goes on below the image.
static bool check_deflated(tiff_reader *self, uint32_t number, size_t height, pxi_error *error)
{
    pxi_tiff *file = &self->file;
    const pxi_tiff_layout *layout = &self->layout;
    if (layout->compression != COMPRESSION_ADOBE_DEFLATE &&
        layout->compression != COMPRESSION_DEFLATE)
        return true;
    pxi_tiff_enter(file);
    uint64_t start = file->library.TIFFGetStrileOffset(file->handle, number);
    size_t size = file->library.TIFFGetStrileByteCount(file->handle, number);
    uint8_t *packed = pxi_image_read_part(file->image, start, size, error);
    if (packed && layout->fill_order == FILLORDER_LSB2MSB)
        file->library.TIFFReverseBits(packed, (tmsize_t)size);
    uint64_t inflated = 0;
    bool sound = packed && measure_inflated(self, packed, size, &inflated, error);
    free(packed);
#ifdef TIFFTAG_DEFLATE_SUBCODEC
    if (sound && inflated > height * self->row_size)
        file->library.TIFFSetField(file->handle, TIFFTAG_DEFLATE_SUBCODEC, DEFLATE_SUBCODEC_ZLIB);
#endif
    return pxi_tiff_leave(file, true, error) && sound;
}

static bool decode(tiff_reader *self, uint32_t number, uint8_t *block, size_t size,
                   pxi_error *error)
{
    pxi_tiff *file = &self->file;
    pxi_tiff_enter(file);
    tmsize_t decoded = (self->layout.tiled ? file->library.TIFFReadEncodedTile
                                           : file->library.TIFFReadEncodedStrip)(
        file->handle, number, block, (tmsize_t)size);
    return pxi_tiff_leave(file, decoded == (tmsize_t)size, error);
}

static bool load_block(tiff_reader *self, uint32_t number, size_t height, uint8_t **block,
                       pxi_error *error)
{
    bool sound = check_deflated(self, number, height, error);
    for (size_t rows = 0; sound && rows < height;) {
        rows = PXI_MIN(rows ? 4 * rows : pxi_divide_up(TRUSTED_SIZE, self->row_size), height);
        free(*block);
        sound = (*block = pxi_allocate(rows, self->row_size, error)) &&
                decode(self, number, *block, rows * self->row_size, error);
    }
    return sound;
}

static bool load_blocks(tiff_reader *self, uint32_t top, pxi_error *error)
{
    const pxi_tiff_layout *layout = &self->layout;
    uint32_t height =
        layout->tiled ? layout->block_height : PXI_MIN(layout->block_height, layout->height - top);
    uint8_t **block = self->blocks;
    for (uint32_t plane = 0; plane < layout->planes; plane++) {
        uint32_t first =
            (plane * layout->blocks_down + top / layout->block_height) * layout->blocks_across;
        for (uint32_t column = 0; column < layout->blocks_across; column++)
            if (!load_block(self, first + column, height, block++, error))
                return false;
    }
    return true;
}

// The library has put samples of 16 and 32 bits in our byte order. Others start at the high bits.
static uint32_t stored_sample(const uint8_t *row, size_t index, unsigned bits)
{
    if (bits == 8)
        return row[index];
    if (bits == 16)
        return ((const uint16_t *)row)[index];
    if (bits == 32)
        return ((const uint32_t *)row)[index];
    uint32_t sample = 0;
    for (size_t bit = index * bits; bit < (index + 1) * bits; bit++)
        sample = sample << 1 | (row[bit / 8] >> (7 - bit % 8) & 1);
    return sample;
}

// Fills in one channel of `width` pixels. Its samples lie `step` apart in the stored row.
static void unpack_channel(const pxi_tiff_layout *layout, unsigned channel, const uint8_t *stored,
                           size_t step, uint8_t *row, size_t width)
{
    unsigned depth = pxi_format_depth(layout->format), shift = layout->palette_shift;
    uint32_t maximum = UINT32_MAX >> (32 - layout->bits);
    bool indexed = channel == 0 && layout->palette[0];
    bool inverted = channel == 0 && layout->photometric == PHOTOMETRIC_MINISWHITE;
    size_t place = channel > 0 && layout->palette[0] ? 3 : channel;
    for (size_t x = 0; x < width; x++, place += layout->shown_channels) {
        uint32_t sample = stored_sample(stored, x * step + channel % step, layout->bits);
        if (depth == 32)
            ((float *)row)[place] = layout->bits == 16 ? pxi_float_from_half((uint16_t)sample)
                                                       : pxi_float_from_bits(sample);
        else if (!indexed)
            pxi_put_sample(row, depth, place, inverted ? maximum - sample : sample, maximum);
        for (size_t colour = 0; indexed && colour < 3; colour++)
            pxi_put_sample(row, depth, place + colour, layout->palette[colour][sample] >> shift,
                           UINT16_MAX >> shift);
    }
}

static void unpack_row(const tiff_reader *self, size_t row_in_block, uint8_t *row)
{
    const pxi_tiff_layout *layout = &self->layout;
    unsigned depth = pxi_format_depth(layout->format);
    size_t pixel_size = layout->shown_channels * depth / 8, offset = row_in_block * self->row_size;
    bool as_stored = layout->planes == 1 && layout->bits == depth && !layout->palette[0] &&
                     layout->photometric != PHOTOMETRIC_MINISWHITE;
    for (size_t column = 0; column < layout->blocks_across; column++) {
        size_t left = column * layout->block_width;
        size_t width = PXI_MIN(layout->block_width, layout->width - left);
        if (as_stored)
            memcpy(row + left * pixel_size, self->blocks[column] + offset, width * pixel_size);
        for (unsigned channel = 0; !as_stored && channel < layout->channels; channel++) {
            size_t plane = channel % layout->planes;
            unpack_channel(layout, channel,
                           self->blocks[plane * layout->blocks_across + column] + offset,
                           layout->channels / layout->planes, row + left * pixel_size, width);
        }
    }
    pxi_spread_channels(row, layout->width, layout->shown_channels, layout->format);
}

static bool read_band(pxi_reader *base, const pxi_pixels *band, pxi_error *error)
{
    tiff_reader *self = (tiff_reader *)base;
    for (uint32_t y = 0; y < band->height; y++) {
        uint32_t row_in_block = (base->next_row + y) % self->layout.block_height;
        if (row_in_block == 0 && !load_blocks(self, base->next_row + y, error))
            return false;
        unpack_row(self, row_in_block, pxi_pixels_row(band, y));
    }
    return true;
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    pxi_tiff file;
    pxi_tiff_layout layout = {0};
    bool sound = pxi_tiff_open(&file, image, error) &&
                 pxi_tiff_read_layout(&file, &layout, error) &&
                 pxi_image_set_size(image, layout.width, layout.height, error) &&
                 pxi_tiff_read_metadata(&file, &layout, &image->metadata, error);
    image->format = layout.format;
    image->lossy = layout.compression == COMPRESSION_JPEG;
    pxi_tiff_close(&file);
    return sound;
}

static size_t blocks_in_a_row(const pxi_tiff_layout *layout)
{
    return (size_t)layout->planes * layout->blocks_across;
}

static void close_reader(pxi_reader *base)
{
    tiff_reader *self = (tiff_reader *)base;
    for (size_t index = 0; self->blocks && index < blocks_in_a_row(&self->layout); index++)
        free(self->blocks[index]);
    free(self->blocks);
    pxi_tiff_close(&self->file);
    free(self);
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    tiff_reader *self = pxi_allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->base = (pxi_reader){.read = read_band, .close = close_reader};
    pxi_tiff_layout *layout = &self->layout;
    if (pxi_tiff_open(&self->file, image, error) &&
        pxi_tiff_read_layout(&self->file, layout, error) &&
        pxi_image_still_is(image, layout->width, layout->height, layout->format, error) &&
        (self->blocks = pxi_allocate(blocks_in_a_row(layout), sizeof *self->blocks, error))) {
        size_t samples = (size_t)layout->block_width * layout->channels / layout->planes;
        self->row_size = pxi_divide_up(samples * layout->bits, 8);
        return &self->base;
    }
    close_reader(&self->base);
    return NULL;
}

const pxi_codec pxi_tiff_codec = {.read_header = read_header, .open_reader = open_reader};
