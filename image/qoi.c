// Reads QOI, in which each pixel is a colour, a recent colour, or a small step from the one before.
#include "base/size.h"
#include "image/bytes.h"
#include "image/image.h"

#include <stdlib.h>
#include <string.h>

enum {
    HEADER_SIZE = 14,
    LONGEST_RUN = 62,
    // The top two bits of a code.
    RECENT = 0,
    SMALL_STEP = 1,
    LARGE_STEP = 2,
    RUN = 3,
    // Two codes that would be the longest runs.
    NEW_RGB = 0xfe,
    NEW_RGBA = 0xff,
};

static const uint8_t end_marker[8] = {[7] = 1};

typedef struct qoi_reader {
    pxi_reader base;
    FILE *stream;
    uint32_t width, height;
    bool has_alpha, linear;
    uint8_t pixel[4], recent[64][4];
    unsigned repeats_left;
} qoi_reader;

// The caller closes the stream whatever this returns.
static bool parse_header(qoi_reader *self, const pxi_image *image, pxi_error *error)
{
    uint8_t head[HEADER_SIZE];
    if (!(self->stream = pxi_image_stream(image, error)) ||
        !pxi_image_read(image, self->stream, head, sizeof head, error))
        return false;
    self->width = pxi_big32(head + 4);
    self->height = pxi_big32(head + 8);
    self->has_alpha = head[12] == 4;
    self->linear = head[13] == 1;
    return ((head[12] == 3 || head[12] == 4) && head[13] <= 1) ||
           pxi_image_fail_damaged(image, "its channels or its colour space are invalid", error);
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    qoi_reader self = {0};
    bool sound = parse_header(&self, image, error) &&
                 pxi_image_set_size(image, self.width, self.height, error) &&
                 pxi_image_check_holds(image, HEADER_SIZE,
                                       (uint64_t)self.width * self.height / LONGEST_RUN, error);
    image->format = PXI_FORMAT_RGBA8;
    image->metadata.colour = (pxi_colour_tags){.srgb = !self.linear, .gamma = self.linear};
    if (self.has_alpha)
        pxi_metadata_state(&image->metadata, PXI_METADATA_ALPHA, PXI_ALPHA_STRAIGHT);
    if (self.stream)
        fclose(self.stream);
    return sound;
}

// Past the end of the file this makes up pixels, so the caller checks the stream.
static void read_code(qoi_reader *self)
{
    uint8_t *pixel = self->pixel;
    unsigned code = (uint8_t)getc_unlocked(self->stream), rest = code & 0x3f;
    if (code >= NEW_RGB) {
        for (int channel = 0; channel < (code == NEW_RGBA ? 4 : 3); channel++)
            pixel[channel] = (uint8_t)getc_unlocked(self->stream);
    } else if (code >> 6 == RECENT) {
        memcpy(pixel, self->recent[rest], 4);
    } else if (code >> 6 == SMALL_STEP) {
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] += (rest >> (4 - 2 * channel) & 3) - 2;
    } else if (code >> 6 == LARGE_STEP) {
        unsigned green = rest - 32, red_and_blue = (uint8_t)getc_unlocked(self->stream);
        pixel[0] += green + (red_and_blue >> 4) - 8;
        pixel[1] += green;
        pixel[2] += green + (red_and_blue & 15) - 8;
    } else {
        self->repeats_left = rest;
    }
    memcpy(self->recent[(pixel[0] * 3 + pixel[1] * 5 + pixel[2] * 7 + pixel[3] * 11) % 64], pixel,
           4);
}

static bool check_end(const qoi_reader *self, pxi_error *error)
{
    const pxi_image *image = self->base.image;
    uint8_t end[sizeof end_marker];
    if (!pxi_image_read(image, self->stream, end, sizeof end, error))
        return false;
    if (self->repeats_left || memcmp(end, end_marker, sizeof end) != 0)
        return pxi_image_fail_damaged(image, "its data does not end with its last pixel", error);
    return pxi_image_check_no_second(image, (uint64_t)ftello(self->stream), error);
}

static bool read_band(pxi_reader *base, const pxi_pixels *band, pxi_error *error)
{
    qoi_reader *self = (qoi_reader *)base;
    for (uint32_t y = 0; y < band->height; y++) {
        uint8_t *row = pxi_pixels_row(band, y), every_alpha = 255;
        for (size_t x = 0; x < band->width; x++) {
            if (self->repeats_left)
                self->repeats_left--;
            else
                read_code(self);
            memcpy(row + 4 * x, self->pixel, 4);
            every_alpha &= self->pixel[3];
        }
        if (feof(self->stream) || ferror(self->stream))
            return pxi_fail_short_read(base->image, self->stream, error);
        // Some decoders would show such a pixel as opaque, and others would not.
        if (!self->has_alpha && every_alpha != 255)
            return pxi_image_fail_damaged(base->image, "it has alpha but declares none", error);
    }
    return base->next_row + band->height < self->height || check_end(self, error);
}

static void close_reader(pxi_reader *base)
{
    qoi_reader *self = (qoi_reader *)base;
    if (self->stream)
        fclose(self->stream);
    free(self);
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    qoi_reader *self = pxi_allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    *self = (qoi_reader){{.read = read_band, .close = close_reader}, .pixel = {0, 0, 0, 255}};
    if (parse_header(self, image, error) &&
        pxi_image_still_is(image, self->width, self->height, image->format, error))
        return &self->base;
    close_reader(&self->base);
    return NULL;
}

const pxi_codec pxi_qoi_codec = {.read_header = read_header, .open_reader = open_reader};
