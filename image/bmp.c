// Reads Windows and OS/2 bitmaps: with a palette, run-length coded, or with masks for the channels.
#include "base/size.h"
#include "image/bytes.h"
#include "image/image.h"

#include <stdlib.h>
#include <string.h>

enum {
    FILE_HEADER_SIZE = 14,
    OS2_HEADER_SIZE = 12,
    PLAIN_HEADER_SIZE = 40,
    OS2_LONG_HEADER_SIZE = 64,
    V4_HEADER_SIZE = 108,
    V5_HEADER_SIZE = 124,
};

enum {
    UNCOMPRESSED = 0,
    RUNS_OF_8_BITS = 1,
    RUNS_OF_4_BITS = 2,
    MASKS = 3,
    HOLDS_JPEG = 4,
    HOLDS_PNG = 5,
    MASKS_WITH_ALPHA = 6,
};

typedef struct bitmap {
    const pxi_image *image;
    FILE *stream;
    uint8_t info[V5_HEADER_SIZE]; // the second header, with zeros for the fields that it lacks
    uint32_t info_at, info_size, declared_size, pixels_at;
    uint64_t width, height;
    bool top_down;
    unsigned bits, compression;
    uint32_t masks[4];
    bool alpha_undeclared; // the pixels have a fourth byte, and the header does not say what it is
    unsigned palette_size;
    uint8_t palette[256][4];
} bitmap;

static bool read_bytes(const bitmap *self, void *data, size_t size, pxi_error *error)
{
    return pxi_image_read(self->image, self->stream, data, size, error);
}

static bool read_palette(bitmap *self, pxi_error *error)
{
    uint32_t entry_size = self->info_size == OS2_HEADER_SIZE ? 3 : 4;
    uint32_t room = (self->pixels_at - self->info_at - self->info_size) / entry_size;
    uint32_t used = pxi_little32(self->info + 32), most = 1U << self->bits;
    self->palette_size = PXI_MIN(used && used < most ? used : most, room);
    for (unsigned index = 0; index < self->palette_size; index++) {
        uint8_t bgr[4];
        if (!read_bytes(self, bgr, entry_size, error))
            return false;
        memcpy(self->palette[index], (uint8_t[]){bgr[2], bgr[1], bgr[0], 255}, 4);
    }
    return true;
}

static bool read_masks(bitmap *self, pxi_error *error)
{
    uint8_t *stored = self->info + PLAIN_HEADER_SIZE;
    if (self->compression == UNCOMPRESSED) {
        static const uint32_t of_5_bits[4] = {0x7c00, 0x3e0, 0x1f},
                              of_8[4] = {0xff0000, 0xff00, 0xff};
        memcpy(self->masks, self->bits == 16 ? of_5_bits : of_8, sizeof self->masks);
        self->masks[3] = self->bits == 32 ? 0xff000000 : 0;
        self->alpha_undeclared = self->bits == 32 && pxi_little32(stored + 12) != 0xff000000;
        return true;
    }
    if (self->info_size == PLAIN_HEADER_SIZE &&
        !read_bytes(self, stored, self->compression == MASKS ? 12 : 16, error))
        return false;
    for (size_t channel = 0; channel < 4; channel++) {
        uint32_t mask = self->masks[channel] = pxi_little32(stored + 4 * channel);
        bool has_gap = (mask + (mask & -mask)) & mask;
        if (has_gap || __builtin_popcount(mask) > 16)
            return pxi_image_fail_damaged(self->image, "a channel's mask is invalid", error);
    }
    // Some writers give 16-bit pixels an alpha mask that lies outside them.
    self->masks[3] &= UINT32_MAX >> (32 - self->bits);
    return (self->masks[0] | self->masks[1] | self->masks[2]) ||
           pxi_image_fail_damaged(self->image, "the channels' masks are empty", error);
}

static bool is_supported(const bitmap *self)
{
    unsigned bits = self->bits;
    switch (self->compression) {
    case UNCOMPRESSED:
        return (bits && 32 % bits == 0) || bits == 24;
    case RUNS_OF_8_BITS:
        return bits == 8;
    case RUNS_OF_4_BITS:
        return bits == 4;
    case MASKS:
    case MASKS_WITH_ALPHA:
        return (bits == 16 || bits == 32) && self->info_size != OS2_LONG_HEADER_SIZE;
    default:
        return false;
    }
}

static bool refuse(const bitmap *self, pxi_error *error)
{
    bool png = self->compression == HOLDS_PNG;
    if (self->info_size == OS2_LONG_HEADER_SIZE || (!png && self->compression != HOLDS_JPEG))
        return pxi_image_refuse(self->image, &(pxi_conversion)PXI_MAGICK("bmp", ""), error,
                                "BMP with %u bits a pixel and compression %u", self->bits,
                                self->compression);
    char command[64];
    snprintf(command, sizeof command, "tail -c +%llu FILE > converted.%s", self->pixels_at + 1ULL,
             png ? "png" : "jpg");
    return pxi_image_refuse(self->image, &(pxi_conversion){"coreutils", command}, error,
                            "BMP with an embedded %s", png ? "PNG" : "JPEG");
}

// A DIB file lacks the first header, and so its pixels lie right behind the masks and the palette.
static bool read_first_header(bitmap *self, pxi_error *error)
{
    uint8_t start[FILE_HEADER_SIZE];
    if (!read_bytes(self, start, 4, error))
        return false;
    if (*start != 'B') {
        self->pixels_at = self->info_size = pxi_little32(start);
        return true;
    }
    if (!read_bytes(self, start + 4, sizeof start - 4, error) ||
        !read_bytes(self, self->info, 4, error))
        return false;
    self->declared_size = pxi_little32(start + 2);
    self->pixels_at = pxi_little32(start + 10);
    self->info_at = FILE_HEADER_SIZE;
    self->info_size = pxi_little32(self->info);
    return true;
}

static uint32_t size_of_masks_and_palette(const bitmap *self)
{
    uint32_t used = PXI_MIN(pxi_little32(self->info + 32), 1U << 16);
    bool has_masks = self->compression == MASKS && self->info_size == PLAIN_HEADER_SIZE;
    return 4 * (3 * has_masks + (used || self->bits > 8 ? used : 1U << self->bits));
}

// The caller closes the stream whatever this returns.
static bool parse_header(bitmap *self, const pxi_image *image, pxi_error *error)
{
    *self = (bitmap){.image = image, .stream = pxi_image_stream(image, error)};
    uint8_t *info = self->info;
    if (!self->stream || !read_first_header(self, error))
        return false;
    if (self->info_size < OS2_HEADER_SIZE || self->info_size > V5_HEADER_SIZE ||
        self->pixels_at < self->info_at + self->info_size)
        return pxi_image_fail_damaged(image, "its header has an invalid size", error);
    if (!read_bytes(self, info + 4, self->info_size - 4, error))
        return false;
    bool os2 = self->info_size == OS2_HEADER_SIZE;
    int64_t height = os2 ? (int32_t)pxi_little16(info + 6) : (int32_t)pxi_little32(info + 8);
    self->width = os2 ? pxi_little16(info + 4) : pxi_little32(info + 4);
    self->height = (uint64_t)llabs(height);
    self->top_down = height < 0;
    self->bits = pxi_little16(info + (os2 ? 10 : 14));
    self->compression = pxi_little32(info + 16);
    if (self->info_size == OS2_LONG_HEADER_SIZE)
        memset(info + PLAIN_HEADER_SIZE, 0, OS2_LONG_HEADER_SIZE - PLAIN_HEADER_SIZE);
    if (!is_supported(self))
        return refuse(self, error);
    if (!self->info_at)
        self->pixels_at += size_of_masks_and_palette(self);
    return (self->bits <= 8 ? read_palette : read_masks)(self, error) &&
           fseeko(self->stream, self->pixels_at, SEEK_SET) == 0;
}

static pxi_format format_of(const bitmap *self)
{
    for (int channel = 0; channel < 4; channel++)
        if (__builtin_popcount(self->masks[channel]) > 8)
            return PXI_FORMAT_RGBA16;
    return PXI_FORMAT_RGBA8;
}

// Most writers leave an undeclared fourth byte at 0 and mean nothing by it. Others store alpha
// there.
static bool uses_fourth_byte(const bitmap *self)
{
    uint8_t pixel[4];
    for (uint64_t left = self->width * self->height; left && fread(pixel, 4, 1, self->stream);
         left--)
        if (pixel[3])
            return true;
    return false;
}

static void read_calibration(const uint8_t *fields, pxi_metadata *metadata)
{
    const uint8_t *gammas = fields + 36;
    if (memcmp(gammas, gammas + 4, 8) != 0) {
        pxi_metadata_set_unknown_colour(metadata, "a gamma for each channel", fields, 48);
        return;
    }
    if (pxi_little32(gammas))
        metadata->colour.gamma = 65536.0 / pxi_little32(gammas);
    // Each primary is given as X, Y and Z, and together they make white.
    double xy[8] = {0}, total = 0;
    bool only_chromaticities = true;
    for (size_t colour = 0; colour < 3; colour++) {
        double xyz[3], sum = 0;
        for (size_t axis = 0; axis < 3; axis++)
            sum += xyz[axis] = (int32_t)pxi_little32(fields + 12 * colour + 4 * axis) / 0x1p30;
        if (sum < 0.001)
            return;
        for (size_t axis = 0; axis < 2; axis++) {
            xy[2 + 2 * colour + axis] = xyz[axis] / sum;
            xy[axis] += xyz[axis];
        }
        total += sum;
        only_chromaticities &= sum > 0.99 && sum < 1.01;
    }
    // Many writers store x, y and z instead, which leaves white unsaid. That is taken to be D65.
    xy[0] = only_chromaticities ? 0.3127 : xy[0] / total;
    xy[1] = only_chromaticities ? 0.329 : xy[1] / total;
    memcpy(metadata->colour.chromaticities, xy, sizeof xy);
}

static bool read_colour_space(const bitmap *self, pxi_metadata *metadata, pxi_error *error)
{
    // The four letters of the kind are stored backwards.
    const uint8_t *kind = self->info + 56;
    metadata->colour.srgb = memcmp(kind, "BGRs", 4) == 0 || memcmp(kind, " niW", 4) == 0;
    if (pxi_little32(kind) == 0)
        read_calibration(kind + 4, metadata);
    bool embedded = memcmp(kind, "DEBM", 4) == 0, linked = memcmp(kind, "KNIL", 4) == 0;
    size_t size = pxi_little32(self->info + 116);
    if ((!embedded && !linked) || size == 0)
        return true;
    uint64_t start = (uint64_t)self->info_at + pxi_little32(self->info + 112);
    uint8_t *profile = pxi_image_read_part(self->image, start, size, error);
    if (profile && linked) {
        pxi_metadata_set_unknown_colour(metadata, "linked ICC profile", profile, size);
        free(profile);
        return true;
    }
    metadata->colour.profile = profile;
    metadata->colour.profile_size = size;
    return profile != NULL;
}

static bool read_metadata(const bitmap *self, pxi_metadata *metadata, pxi_error *error)
{
    pxi_metadata_set_pixel_shape(metadata, (int32_t)pxi_little32(self->info + 28),
                                 (int32_t)pxi_little32(self->info + 24));
    if (self->masks[3])
        pxi_metadata_state(metadata, PXI_METADATA_ALPHA, "%s",
                           !self->alpha_undeclared || uses_fourth_byte(self) ? PXI_ALPHA_STRAIGHT
                                                                             : PXI_ALPHA_UNUSED);
    return self->info_size < V4_HEADER_SIZE || read_colour_space(self, metadata, error);
}

static bool has_runs(const bitmap *self)
{
    return self->compression == RUNS_OF_8_BITS || self->compression == RUNS_OF_4_BITS;
}

static size_t row_size(const bitmap *self)
{
    return pxi_divide_up(self->width * self->bits, 32) * 4;
}

// Checked before any memory is taken for the pixels. Runs may skip any number of them.
static bool check_length(const bitmap *self, pxi_error *error)
{
    uint64_t size = has_runs(self) ? 0 : row_size(self) * self->height;
    uint64_t end = self->info_at ? PXI_MAX(self->declared_size, 1) : self->pixels_at + size;
    return pxi_image_check_holds(self->image, self->pixels_at, size, error) &&
           pxi_image_check_no_second(self->image, end, error);
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    bitmap self;
    bool sound = parse_header(&self, image, error) &&
                 pxi_image_set_size(image, self.width, self.height, error) &&
                 check_length(&self, error) && read_metadata(&self, &image->metadata, error);
    image->format = format_of(&self);
    if (self.stream)
        fclose(self.stream);
    return sound;
}

// The pixel at `x` in a row of indices, which start at the high bits of each byte.
static unsigned index_at(const uint8_t *indices, size_t x, unsigned bits)
{
    return indices[x * bits / 8] >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
}

static bool put_indexed(const bitmap *self, unsigned index, uint8_t *rgba, pxi_error *error)
{
    if (index >= self->palette_size)
        return pxi_image_fail_damaged(self->image, "a pixel is not in the palette", error);
    memcpy(rgba, self->palette[index], 4);
    return true;
}

static void unpack_channel(const bitmap *self, const uint8_t *stored, size_t channel,
                           const pxi_pixels *pixels, uint8_t *row)
{
    uint32_t mask = self->masks[channel], absent = channel == 3 ? 0xffff : 0;
    unsigned shift = mask ? (unsigned)__builtin_ctz(mask) : 0;
    unsigned bits = (unsigned)__builtin_popcount(mask);
    for (size_t x = 0; x < pixels->width; x++) {
        uint32_t pixel = pxi_little32(stored + x * (self->bits / 8));
        uint32_t sample = mask ? (pixel & mask) >> shift << (16 - bits) : absent;
        // Repeating the bits takes the largest value to the largest.
        for (unsigned filled = bits; mask && filled < 16; filled *= 2)
            sample |= sample >> filled;
        if (pixels->format == PXI_FORMAT_RGBA16)
            ((uint16_t *)row)[4 * x + channel] = (uint16_t)sample;
        else
            row[4 * x + channel] = (uint8_t)(sample >> 8);
    }
}

static bool read_rows(const bitmap *self, const pxi_pixels *pixels, pxi_error *error)
{
    size_t size = row_size(self);
    // Pixels of any size are fetched four bytes at a time, hence the room behind the last.
    uint8_t *stored = pxi_allocate(size + 4, 1, error);
    bool sound = stored != NULL;
    for (uint32_t y = 0; sound && y < pixels->height; y++) {
        uint8_t *row = pxi_pixels_row(pixels, y);
        sound = read_bytes(self, stored, size, error);
        for (size_t x = 0; sound && self->bits <= 8 && x < pixels->width; x++)
            sound = put_indexed(self, index_at(stored, x, self->bits), row + 4 * x, error);
        for (size_t channel = 0; self->bits > 8 && channel < 4; channel++)
            unpack_channel(self, stored, channel, pixels, row);
    }
    free(stored);
    return sound;
}

// Some writers code a row's padding too, which is dropped.
static bool put_run(const bitmap *self, const uint8_t *indices, size_t count,
                    const pxi_pixels *pixels, uint64_t x, uint64_t y, pxi_error *error)
{
    size_t padded_width = row_size(self) * 8 / self->bits;
    if (y >= pixels->height || x + count > padded_width)
        return pxi_image_fail_damaged(self->image, "a run lies outside the image", error);
    for (size_t at = 0; at < count && x + at < pixels->width; at++)
        if (!put_indexed(self, index_at(indices, at, self->bits),
                         pxi_pixels_row(pixels, (uint32_t)y) + 4 * (x + at), error))
            return false;
    return true;
}

// Pixels that the runs skip stay transparent, as browsers show them.
static bool read_runs(const bitmap *self, const pxi_pixels *pixels, pxi_error *error)
{
    enum {
        END_OF_ROW,
        END_OF_IMAGE,
        MOVE
    };
    uint8_t code[2], indices[256];
    for (uint64_t x = 0, y = 0; read_bytes(self, code, 2, error);) {
        size_t count = code[0] ? code[0] : code[1];
        if (code[0]) {
            memset(indices, code[1], count);
        } else if (code[1] == END_OF_IMAGE) {
            return true;
        } else if (code[1] == END_OF_ROW) {
            x = 0;
            y++;
            continue;
        } else if (code[1] == MOVE) {
            if (!read_bytes(self, code, 2, error))
                return false;
            x += code[0];
            y += code[1];
            continue;
        } else if (!read_bytes(self, indices, pxi_divide_up(count * self->bits, 16) * 2, error)) {
            return false;
        }
        if (!put_run(self, indices, count, pixels, x, y, error))
            return false;
        x += count;
    }
    return false;
}

static bool decode(const pxi_image *image, const pxi_pixels *pixels, pxi_error *error)
{
    bitmap self;
    bool sound = parse_header(&self, image, error) &&
                 pxi_image_still_is(image, self.width, self.height, format_of(&self), error);
    if (strcmp(image->metadata.stated[PXI_METADATA_ALPHA], PXI_ALPHA_UNUSED) == 0)
        self.masks[3] = 0;
    const pxi_pixels in_file_order = self.top_down ? *pixels : pxi_pixels_upside_down(pixels);
    sound = sound && (has_runs(&self) ? read_runs : read_rows)(&self, &in_file_order, error);
    if (self.stream)
        fclose(self.stream);
    return sound;
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    return pxi_reader_of_whole(image, decode, error);
}

const pxi_codec pxi_bmp_codec = {.read_header = read_header, .open_reader = open_reader};
