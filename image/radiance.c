// Reads Radiance HDR pictures, whose pixels are three mantissas and a shared exponent.
#include "base/size.h"
#include "image/bytes.h"
#include "image/image.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LINE_SIZE 512

typedef struct radiance_reader {
    pxi_reader base;
    FILE *stream;
    uint64_t width, height;
    uint8_t (*rgbe)[4]; // one row
} radiance_reader;

// The end of a longer line is dropped. Only comments and command lines are so long.
static bool read_line(const radiance_reader *self, char line[LINE_SIZE], pxi_error *error)
{
    size_t length = 0;
    for (int letter; (letter = getc(self->stream)) != '\n';) {
        if (letter == EOF)
            return pxi_fail_short_read(self->base.image, self->stream, error);
        if (length < LINE_SIZE - 1)
            line[length++] = (char)letter;
    }
    line[length] = '\0';
    return true;
}

// What follows `key` in the line, or NULL.
static const char *value_of(const char *line, const char *key)
{
    return strncmp(line, key, strlen(key)) == 0 ? line + strlen(key) : NULL;
}

// Whether the line sets `key`. A number that is missing or not finite reads as 0.
static bool read_numbers(const char *line, const char *key, size_t count, double *numbers)
{
    char *rest = (char *)value_of(line, key);
    for (size_t index = 0; rest && index < count; index++) {
        double number = strtod(rest, &rest);
        numbers[index] = isfinite(number) ? number : 0;
    }
    return rest != NULL;
}

// Each program that has worked on the picture may have added a line, so the factors multiply.
static void read_variable(const char *line, pxi_metadata *metadata)
{
    double numbers[8];
    bool for_all = read_numbers(line, "EXPOSURE=", 1, numbers);
    if (for_all || read_numbers(line, "COLORCORR=", 3, numbers))
        for (int channel = 0; channel < 3; channel++)
            metadata->exposure[channel] *= numbers[for_all ? 0 : channel];
    if (read_numbers(line, "PIXASPECT=", 1, numbers))
        pxi_metadata_set_pixel_shape(metadata, 1, metadata->pixel_height * numbers[0]);
    // ImageMagick writes 0.45 where others write 2.2.
    if (read_numbers(line, "GAMMA=", 1, numbers) && numbers[0] > 0)
        metadata->colour.gamma = fmin(numbers[0], 1 / numbers[0]);
    // White comes last here, and first in the tags.
    if (read_numbers(line, "PRIMARIES=", 8, numbers))
        for (int index = 0; index < 8; index++)
            metadata->colour.chromaticities[(index + 2) % 8] = numbers[index];
}

static bool read_variables(const radiance_reader *self, pxi_metadata *metadata, pxi_error *error)
{
    char line[LINE_SIZE] = "";
    while (read_line(self, line, error)) {
        if (!*line)
            return true;
        const char *format = value_of(line, "FORMAT=");
        if (format && !strstr(format, "32-bit_rle_rgbe"))
            return pxi_fail(error, "%s: only RGB Radiance pictures are supported",
                            self->base.image->name);
        read_variable(line, metadata);
    }
    return false;
}

static bool read_size(radiance_reader *self, pxi_error *error)
{
    char line[LINE_SIZE] = "", *rest = NULL;
    if (!read_line(self, line, error))
        return false;
    const char *height = value_of(line, "-Y "), *width = NULL;
    if (height) {
        self->height = strtoull(height, &rest, 10);
        width = value_of(rest + strspn(rest, " "), "+X ");
    }
    if (width)
        self->width = strtoull(width, NULL, 10);
    return width || pxi_fail(error, "%s: only Radiance pictures stored as -Y +X are supported",
                             self->base.image->name);
}

// The caller closes the stream whatever this returns.
static bool parse_header(radiance_reader *self, const pxi_image *image, pxi_metadata *metadata,
                         pxi_error *error)
{
    self->base.image = image;
    // The program's own locale may write numbers with a comma.
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return pxi_fail_memory(error);
    locale_t previous = uselocale(plain);
    bool sound = (self->stream = pxi_image_stream(image, error)) &&
                 read_variables(self, metadata, error) && read_size(self, error);
    uselocale(previous);
    freelocale(plain);
    return sound;
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    radiance_reader self = {0};
    image->format = PXI_FORMAT_RGBA_FLOAT;
    bool sound = parse_header(&self, image, &image->metadata, error) &&
                 pxi_image_set_size(image, self.width, self.height, error);
    if (self.stream)
        fclose(self.stream);
    return sound;
}

static bool read_bytes(const radiance_reader *self, void *data, size_t size, pxi_error *error)
{
    return pxi_image_read(self->base.image, self->stream, data, size, error);
}

// A code over 128 repeats one byte, and any other counts the different bytes that follow.
static bool read_runs(const radiance_reader *self, int component, pxi_error *error)
{
    for (size_t x = 0; x < self->width;) {
        uint8_t code, bytes[128];
        if (!read_bytes(self, &code, 1, error))
            return false;
        bool repeats = code > 128;
        size_t count = repeats ? code - 128U : code;
        if (count == 0 || count > self->width - x)
            return pxi_image_fail_damaged(self->base.image, "a run does not fit its row", error);
        if (!read_bytes(self, bytes, repeats ? 1 : count, error))
            return false;
        for (size_t at = 0; at < count; at++)
            self->rgbe[x++][component] = bytes[repeats ? 0 : at];
    }
    return true;
}

static bool read_row(const radiance_reader *self, pxi_error *error)
{
    const pxi_image *image = self->base.image;
    const uint8_t *start = self->rgbe[0];
    if (!read_bytes(self, self->rgbe, 4, error))
        return false;
    if (self->width >= 8 && self->width < 0x8000 && start[0] == 2 && start[1] == 2 &&
        start[2] < 0x80) {
        bool sound = pxi_big16(start + 2) == self->width ||
                     pxi_image_fail_damaged(image, "a row has the wrong length", error);
        for (int component = 0; sound && component < 4; component++)
            sound = read_runs(self, component, error);
        return sound;
    }
    return read_bytes(self, self->rgbe + 1, 4 * (self->width - 1), error);
}

static bool read_band(pxi_reader *base, const pxi_pixels *band, pxi_error *error)
{
    const radiance_reader *self = (radiance_reader *)base;
    for (uint32_t y = 0; y < band->height; y++) {
        if (!read_row(self, error))
            return false;
        float *rgba = (float *)pxi_pixels_row(band, y);
        for (size_t x = 0; x < self->width; x++, rgba += 4) {
            const uint8_t *rgbe = self->rgbe[x];
            float scale = rgbe[3] ? ldexpf(1, rgbe[3] - 136) : 0;
            for (int channel = 0; channel < 3; channel++)
                rgba[channel] = (float)rgbe[channel] * scale;
            rgba[3] = 1;
        }
    }
    return base->next_row + band->height < self->height ||
           pxi_image_check_no_second(base->image, (uint64_t)ftello(self->stream), error);
}

static void close_reader(pxi_reader *base)
{
    radiance_reader *self = (radiance_reader *)base;
    if (self->stream)
        fclose(self->stream);
    free(self->rgbe);
    free(self);
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    radiance_reader *self = pxi_allocate(1, sizeof *self, error);
    if (!self)
        return NULL;
    self->base = (pxi_reader){.read = read_band, .close = close_reader};
    if (parse_header(self, image, &PXI_NO_METADATA, error) &&
        pxi_image_still_is(image, self->width, self->height, image->format, error) &&
        (self->rgbe = pxi_allocate(self->width, sizeof *self->rgbe, error)))
        return &self->base;
    close_reader(&self->base);
    return NULL;
}

const pxi_codec pxi_hdr_codec = {.read_header = read_header, .open_reader = open_reader};
