#include "image/png/pack.h"

#include "base/os/memory.h"
#include "base/size.h"
#include "image/png/deflate.h"
#include "image/png/filter.h"
#include "image/png/metadata.h"

#include <arpa/inet.h>
#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

// libdeflate takes whole buffers, so a larger image is cut into pieces. A 4K frame is one piece.
#define PIECE_BYTES ((size_t)32 << 20)
#define SMALL_BYTES ((size_t)2 << 20)
#define STRIP_BYTES ((size_t)48 << 10)
#define ZLIB_HEADER "\x78\x9c"

enum {
    USUAL_LEVEL = 6,
    THOROUGH_LEVEL = 8,
    FLAT_RATIO = 16, // of compression, from which a picture counts as flat
    STRIP_SPACING = 16,
    HEADER_SIZE = 2,
    TRAILER_SIZE = 5, // the larger of an Adler-32 and an empty stored block
};

typedef struct packer {
    const pxi_image *image;
    pxi_png_rows rows;
    pxi_png_filter filter;
    struct libdeflate_compressor *usual, *thorough;
    uint8_t *piece, *packed;
    size_t filled, piece_size, packed_size;
    uint32_t adler;
    bool has_header, sound;
    FILE *stream;
    pxi_error *error;
} packer;

// libdeflate marks its last block as final. This finds that mark and clears it, and adds an empty
// stored block, after which another piece can start on a whole byte.
static bool leave_open(packer *self, uint8_t *data, size_t *size)
{
    enum {
        UNUSED_BITS = 7,
        IN_FINAL_BLOCK = 64,
        AT_END_OF_BLOCK = 128
    };
    z_stream walk = {.next_in = data, .avail_in = (uInt)*size};
    int status = inflateInit2(&walk, -MAX_WBITS);
    size_t block_bit = 0, end_bit = 0;
    while (status == Z_OK && !end_bit) {
        walk.next_out = self->piece;
        walk.avail_out = (uInt)self->piece_size;
        status = inflate(&walk, Z_BLOCK);
        if (walk.data_type & AT_END_OF_BLOCK)
            *(walk.data_type & IN_FINAL_BLOCK ? &end_bit : &block_bit) =
                8 * walk.total_in - (walk.data_type & UNUSED_BITS);
    }
    inflateEnd(&walk);
    if (status != Z_OK)
        return pxi_fail_memory(self->error);
    data[block_bit / 8] &= (uint8_t) ~(1 << block_bit % 8);
    // The block is three zero bits, padding up to a byte, a length of 0 and its complement.
    data[end_bit / 8] = end_bit % 8 ? data[end_bit / 8] & ((1 << end_bit % 8) - 1) : 0;
    data[end_bit / 8 + 1] = 0;
    *size = pxi_divide_up(end_bit + 3, 8);
    memcpy(data + *size, (const uint8_t[]){0, 0, 0xff, 0xff}, 4);
    *size += 4;
    return true;
}

// The thorough level takes several times as long. It saves up to a third on some flat drawings and
// nothing on others, so on a large one it is first tried on a few strips.
static bool thorough_pays(const packer *self)
{
    uint8_t scratch[STRIP_BYTES];
    size_t usual = 0, thorough = 0;
    for (size_t at = STRIP_SPACING / 2 * STRIP_BYTES; at + STRIP_BYTES <= self->filled;
         at += STRIP_SPACING * STRIP_BYTES) {
        usual += libdeflate_deflate_compress(self->usual, self->piece + at, STRIP_BYTES, scratch,
                                             sizeof scratch);
        thorough += libdeflate_deflate_compress(self->thorough, self->piece + at, STRIP_BYTES,
                                                scratch, sizeof scratch);
    }
    return thorough < usual - usual / 20;
}

static size_t compress_piece(const packer *self, uint8_t *to)
{
    size_t size =
        libdeflate_deflate_compress(self->usual, self->piece, self->filled, to, self->packed_size);
    if (size > self->filled / FLAT_RATIO || (self->filled > SMALL_BYTES && !thorough_pays(self)))
        return size;
    return libdeflate_deflate_compress(self->thorough, self->piece, self->filled, to,
                                       self->packed_size);
}

static bool write_piece(packer *self, bool is_last)
{
    uint8_t *data = self->packed + HEADER_SIZE;
    self->adler = libdeflate_adler32(self->adler, self->piece, self->filled);
    size_t size = compress_piece(self, data);
    if (is_last) {
        memcpy(data + size, &(uint32_t){htonl(self->adler)}, 4);
        size += 4;
    } else if (!leave_open(self, data, &size)) {
        return false;
    }
    size_t header = self->has_header ? 0 : HEADER_SIZE;
    memcpy(self->packed, ZLIB_HEADER, HEADER_SIZE);
    pxi_png_write_chunk(self->stream, "IDAT", data - header, header + size);
    self->has_header = true;
    self->filled = 0;
    return true;
}

static bool take_band(void *context, const pxi_pixels *band, uint32_t top)
{
    packer *self = context;
    self->rows.pixels = band;
    for (uint32_t y = 0; self->sound && y < band->height; y++) {
        uint8_t *room = self->filter.row;
        memmove(room, pxi_png_pack_row(&self->rows, y, room), self->rows.size);
        pxi_png_filter_row(&self->filter, self->piece + self->filled);
        self->filled += self->rows.size + 1;
        bool is_last = top + y + 1 == self->image->height;
        if (is_last || self->filled == self->piece_size)
            self->sound = write_piece(self, is_last);
    }
    return self->sound;
}

static bool prepare(packer *self, size_t pixel_size, size_t piece_size)
{
    size_t row_size = self->rows.size + 1;
    self->piece_size = row_size * PXI_MIN(pxi_divide_up(piece_size, row_size), self->image->height);
    self->usual = libdeflate_alloc_compressor(USUAL_LEVEL);
    self->thorough = libdeflate_alloc_compressor(THOROUGH_LEVEL);
    self->packed_size = libdeflate_deflate_compress_bound(NULL, self->piece_size);
    self->piece = malloc(self->piece_size);
    self->packed = malloc(HEADER_SIZE + self->packed_size + TRAILER_SIZE);
    if (!self->usual || !self->thorough || !self->piece || !self->packed)
        return pxi_fail_memory(self->error);
    pxi_prefer_huge_pages(self->piece, self->piece_size);
    return pxi_png_filter_open(&self->filter, self->rows.size, pixel_size, self->error);
}

bool pxi_png_pack(const pxi_image *image, unsigned channels, size_t piece_size, FILE *stream,
                  pxi_error *error)
{
    size_t pixel_size = channels * pxi_format_depth(image->format) / 8;
    packer self = {.image = image,
                   .rows = {.channels = channels, .size = image->width * pixel_size},
                   .adler = 1,
                   .sound = true,
                   .stream = stream,
                   .error = error};
    bool written = prepare(&self, pixel_size, piece_size ? piece_size : PIECE_BYTES) &&
                   pxi_image_read_bands(image, take_band, &self, error) && self.sound;
    pxi_png_filter_close(&self.filter);
    libdeflate_free_compressor(self.usual);
    libdeflate_free_compressor(self.thorough);
    free(self.packed);
    free(self.piece);
    return written;
}
