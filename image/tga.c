// Reads Truevision TGA: grey, colour or with a palette, each plain or run-length coded.
#include "image/tga.h"

#include "base/size.h"
#include "image/bytes.h"
#include "image/image.h"

#include <stdlib.h>
#include <string.h>

#define FOOTER_SIGNATURE "TRUEVISION-XFILE."

enum {
    HEADER_SIZE = 18,
    EXTENSION_SIZE = 495,
    CORRECTION_TABLE_SIZE = 2048,
    LONGEST_RUN = 128,
    // The kind of image.
    INDEXED = 1,
    GREY = 3,
    RUN_LENGTH_CODED = 8,
    // The last byte of the header.
    ALPHA_BITS = 0x0f,
    RIGHT_TO_LEFT = 0x10,
    TOP_DOWN = 0x20,
    INTERLEAVED = 0xc0,
    // The last byte of the extension area.
    PREMULTIPLIED = 4,
};

static const pxi_conversion to_png = PXI_MAGICK("tga", " -auto-orient"), from_1_bit = PXI_PILLOW;

typedef struct targa {
    const pxi_image *image;
    FILE *stream;
    uint32_t width, height;
    unsigned kind, flags;
    bool has_runs;
    unsigned pixel_bits, colour_bits; // which differ if a pixel is an index
    unsigned first_index, palette_size;
    uint8_t (*palette)[4];
} targa;

// Close the file whatever this returns.
static bool parse_header(targa *self, const pxi_image *image, pxi_error *error)
{
    *self = (targa){.image = image, .stream = pxi_image_stream(image, error)};
    uint8_t head[HEADER_SIZE], identifier[255];
    if (!self->stream || !pxi_image_read(image, self->stream, head, sizeof head, error))
        return false;
    self->kind = head[2] & ~RUN_LENGTH_CODED;
    self->has_runs = head[2] & RUN_LENGTH_CODED;
    self->first_index = pxi_little16(head + 3);
    self->palette_size = self->kind == INDEXED ? pxi_little16(head + 5) : 0;
    self->width = pxi_little16(head + 12);
    self->height = pxi_little16(head + 14);
    self->pixel_bits = head[16];
    self->flags = head[17];
    unsigned bits = self->colour_bits = head[self->kind == INDEXED ? 7 : 16];
    if ((bits != 15 && (bits % 8 || !bits || bits > 32)) || self->flags & INTERLEAVED ||
        (self->kind == INDEXED && self->pixel_bits != 8 && self->pixel_bits != 16))
        return pxi_image_refuse(image, bits == 1 ? &from_1_bit : &to_png, error,
                                "%s TGA with %u-bit colours",
                                self->flags & INTERLEAVED ? "interleaved" : "this kind of", bits);
    // Writers disagree on whether that bit means opaque or transparent.
    if (bits == 16 && self->kind != GREY && self->flags & ALPHA_BITS)
        return pxi_image_refuse(image, &to_png, error, "16-bit TGA with an alpha bit");
    return pxi_image_read(image, self->stream, identifier, head[0], error);
}

static void close_file(targa *self)
{
    if (self->stream)
        fclose(self->stream);
    free(self->palette);
}

static bool read_extension_area(pxi_image *image, uint32_t start, pxi_error *error)
{
    pxi_metadata *metadata = &image->metadata;
    uint8_t *area = pxi_image_read_part(image, start, EXTENSION_SIZE, error);
    if (!area)
        return false;
    pxi_metadata_set_pixel_shape(metadata, pxi_little16(area + 474), pxi_little16(area + 476));
    if (pxi_little16(area + 478))
        metadata->colour.gamma = (double)pxi_little16(area + 480) / pxi_little16(area + 478);
    if (area[494] == PREMULTIPLIED) {
        pxi_metadata_state(metadata, PXI_METADATA_ALPHA, PXI_ALPHA_PREMULTIPLIED);
        metadata->needs_own_file = true;
    }
    uint32_t table_start = pxi_little32(area + 482);
    free(area);
    if (!table_start)
        return true;
    uint8_t *table = pxi_image_read_part(image, table_start, CORRECTION_TABLE_SIZE, error);
    if (!table)
        return false;
    pxi_metadata_set_unknown_colour(metadata, "colour correction table", table,
                                    CORRECTION_TABLE_SIZE);
    free(table);
    return true;
}

size_t pxi_tga_footer_size(const void *last)
{
    const char *signature = (const char *)last + PXI_TGA_FOOTER_SIZE - sizeof FOOTER_SIGNATURE;
    bool is_footer = memcmp(signature, FOOTER_SIGNATURE, sizeof FOOTER_SIGNATURE) == 0;
    return is_footer ? PXI_TGA_FOOTER_SIZE : 0;
}

static bool read_footer(pxi_image *image, pxi_error *error)
{
    if (image->file_size < HEADER_SIZE + PXI_TGA_FOOTER_SIZE)
        return true;
    uint8_t *footer = pxi_image_read_part(image, image->file_size - PXI_TGA_FOOTER_SIZE,
                                          PXI_TGA_FOOTER_SIZE, error);
    if (!footer)
        return false;
    uint32_t extension_start = pxi_tga_footer_size(footer) ? pxi_little32(footer) : 0;
    free(footer);
    return !extension_start || read_extension_area(image, extension_start, error);
}

// Checked before any memory is taken for the pixels.
static uint64_t least_size(const targa *self)
{
    return (uint64_t)self->width * self->height / (self->has_runs ? LONGEST_RUN : 1);
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    targa self;
    bool sound = parse_header(&self, image, error) &&
                 pxi_image_set_size(image, self.width, self.height, error) &&
                 pxi_image_check_holds(image, HEADER_SIZE, least_size(&self), error);
    close_file(&self);
    image->format = PXI_FORMAT_RGBA8;
    if (self.colour_bits == 32 || (self.colour_bits == 16 && self.kind == GREY))
        pxi_metadata_state(&image->metadata, PXI_METADATA_ALPHA, PXI_ALPHA_STRAIGHT);
    return sound && read_footer(image, error);
}

// A number of so many bits, in as many whole bytes, the lowest first.
static bool read_number(const targa *self, unsigned bits, uint32_t *number, pxi_error *error)
{
    *number = 0;
    for (unsigned shift = 0; shift < bits; shift += 8) {
        int byte = getc_unlocked(self->stream);
        if (byte == EOF)
            return pxi_fail_short_read(self->image, self->stream, error);
        *number |= (uint32_t)byte << shift;
    }
    return true;
}

static bool read_colour(const targa *self, uint8_t rgba[4], pxi_error *error)
{
    uint32_t stored;
    unsigned bits = self->colour_bits;
    if (!read_number(self, bits, &stored, error))
        return false;
    bool grey = bits == 8 || (bits == 16 && self->kind == GREY);
    for (unsigned channel = 0; channel < 3; channel++)
        rgba[channel] = (uint8_t)(grey         ? stored
                                  : bits <= 16 ? (stored >> (10 - 5 * channel) & 31) * 255 / 31
                                               : stored >> (16 - 8 * channel));
    rgba[3] = (uint8_t)(bits == 32 ? stored >> 24 : grey && bits == 16 ? stored >> 8 : 255);
    return true;
}

static bool read_palette(targa *self, pxi_error *error)
{
    bool sound = (self->palette = pxi_allocate(self->palette_size + 1, 4, error)) != NULL;
    for (unsigned index = 0; sound && index < self->palette_size; index++)
        sound = read_colour(self, self->palette[index], error);
    return sound;
}

static bool read_pixel(const targa *self, uint8_t rgba[4], pxi_error *error)
{
    if (self->kind != INDEXED)
        return read_colour(self, rgba, error);
    uint32_t index;
    if (!read_number(self, self->pixel_bits, &index, error))
        return false;
    if (index - self->first_index >= self->palette_size)
        return pxi_image_fail_damaged(self->image, "a pixel is not in the palette", error);
    memcpy(rgba, self->palette[index - self->first_index], 4);
    return true;
}

// A packet is one pixel repeated, or several different ones, and may go on in the next row.
static bool read_pixels(const targa *self, const pxi_pixels *pixels, pxi_error *error)
{
    uint32_t packet = 0, left_in_packet = 0;
    uint8_t rgba[4] = {0};
    for (uint32_t y = 0; y < self->height; y++)
        for (size_t x = 0; x < self->width; x++) {
            bool starts = left_in_packet == 0;
            if (starts && self->has_runs && !read_number(self, 8, &packet, error))
                return false;
            left_in_packet = starts ? packet & 0x7f : left_in_packet - 1;
            if ((starts || !(packet & 0x80)) && !read_pixel(self, rgba, error))
                return false;
            size_t column = self->flags & RIGHT_TO_LEFT ? self->width - 1 - x : x;
            memcpy(pxi_pixels_row(pixels, y) + 4 * column, rgba, 4);
        }
    return !left_in_packet ||
           pxi_image_fail_damaged(self->image, "a run lies outside the image", error);
}

// The common case is read a row at a time, and spread out in place from its end.
static bool read_plain_rows(const targa *self, const pxi_pixels *pixels, pxi_error *error)
{
    size_t size = self->pixel_bits / 8;
    for (uint32_t y = 0; y < self->height; y++) {
        uint8_t *row = pxi_pixels_row(pixels, y);
        if (!pxi_image_read(self->image, self->stream, row, size * self->width, error))
            return false;
        for (size_t x = self->width; x-- > 0;) {
            const uint8_t *bgra = row + size * x;
            memcpy(row + 4 * x, (uint8_t[]){bgra[2], bgra[1], bgra[0], size == 4 ? bgra[3] : 255},
                   4);
        }
    }
    return true;
}

// A second image would start right behind the pixels, or behind their footer.
static bool check_rest(const targa *self, pxi_error *error)
{
    uint64_t end = (uint64_t)ftello(self->stream);
    uint8_t footer[PXI_TGA_FOOTER_SIZE];
    if (fread(footer, sizeof footer, 1, self->stream))
        end += pxi_tga_footer_size(footer);
    return pxi_image_check_no_second(self->image, end, error);
}

static bool decode(const pxi_image *image, const pxi_pixels *pixels, pxi_error *error)
{
    targa self;
    bool sound = parse_header(&self, image, error) &&
                 pxi_image_still_is(image, self.width, self.height, image->format, error) &&
                 read_palette(&self, error);
    const pxi_pixels in_file_order =
        self.flags & TOP_DOWN ? *pixels : pxi_pixels_upside_down(pixels);
    bool plain = self.pixel_bits >= 24 && !self.has_runs && !(self.flags & RIGHT_TO_LEFT);
    sound = sound && (plain ? read_plain_rows : read_pixels)(&self, &in_file_order, error) &&
            check_rest(&self, error);
    close_file(&self);
    return sound;
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    return pxi_reader_of_whole(image, decode, error);
}

const pxi_codec pxi_tga_codec = {.read_header = read_header, .open_reader = open_reader};
