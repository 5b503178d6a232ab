// Reads PBM, PGM and PPM, plain and raw, at any maxval.
#include "base/size.h"
#include "image/image.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct pnm_reader {
    pxi_reader base;
    FILE *stream;
    uint64_t width, height, maxval;
    unsigned channels;
    bool raw, bitmap;
    int after_number; // the character that ended the last number
    int bits;         // the byte of a raw bitmap that is being read
} pnm_reader;

static bool fail_damaged(const pnm_reader *reader, const char *cause, pxi_error *error)
{
    if (feof(reader->stream) || ferror(reader->stream))
        pxi_fail_short_read(reader->base.image, reader->stream, error);
    else
        pxi_fail(error, "%s: damaged PNM: %s", reader->base.image->name, cause);
    return false;
}

// A comment reads as the line break that ends it.
static int next_character(pnm_reader *reader)
{
    int character = getc(reader->stream);
    if (character == '#')
        while (character != '\n' && character != '\r' && character != EOF)
            character = getc(reader->stream);
    return character;
}

static int next_visible(pnm_reader *reader)
{
    int character;
    while (isspace(character = next_character(reader)))
        continue;
    return character;
}

static bool read_number(pnm_reader *reader, uint64_t *number, pxi_error *error)
{
    int character = next_visible(reader);
    if (!isdigit(character))
        return fail_damaged(reader, "expected a number", error);
    for (*number = 0; isdigit(character); character = next_character(reader))
        *number = PXI_MIN(*number * 10 + (uint64_t)(character - '0'), UINT32_MAX);
    reader->after_number = character;
    // Without this, a file cut inside its last number would pass as whole.
    if (character == EOF && *number * 10 <= reader->maxval && *number != 0)
        return pxi_fail(error, "%s: the PNM file is truncated, or lacks its final line break",
                        reader->base.image->name);
    return isspace(character) || character == EOF ||
           fail_damaged(reader, "expected a number", error);
}

static bool parse_header(pnm_reader *reader, const pxi_image *image, pxi_error *error)
{
    *reader = (pnm_reader){.base.image = image, .stream = pxi_image_stream(image, error)};
    if (!reader->stream)
        return false;
    getc(reader->stream);
    int kind = getc(reader->stream) - '1';
    reader->raw = kind >= 3;
    reader->bitmap = kind % 3 == 0;
    reader->channels = kind % 3 == 2 ? 3 : 1;
    uint64_t maxval = 1;
    if (!read_number(reader, &reader->width, error) ||
        !read_number(reader, &reader->height, error) ||
        (!reader->bitmap && !read_number(reader, &maxval, error)))
        return false;
    if (maxval < 1 || maxval > 65535)
        return pxi_fail(error, "%s: damaged PNM: maxval must be from 1 to 65535", image->name);
    reader->maxval = maxval;
    return true;
}

// A header written on Windows ends in CR LF, though the format allows only one byte there.
static void skip_windows_line_feed(pnm_reader *reader)
{
    if (reader->after_number != '\r')
        return;
    int character = getc(reader->stream);
    if (character != '\n')
        ungetc(character, reader->stream);
}

static bool read_sample(pnm_reader *reader, size_t index, uint64_t *sample, pxi_error *error)
{
    if (reader->bitmap) {
        if (!reader->raw)
            reader->bits = next_visible(reader);
        else if (index % 8 == 0)
            reader->bits = getc(reader->stream);
        if (reader->bits == EOF || !(reader->raw || reader->bits == '0' || reader->bits == '1'))
            return fail_damaged(reader, "expected 0 or 1", error);
        bool black = reader->raw ? reader->bits & 0x80 >> index % 8 : reader->bits == '1';
        *sample = !black;
        return true;
    }
    if (reader->raw) {
        int high = reader->maxval > 255 ? getc(reader->stream) : 0, low = getc(reader->stream);
        if (high == EOF || low == EOF)
            return pxi_fail_short_read(reader->base.image, reader->stream, error);
        *sample = (uint64_t)high << 8 | (uint64_t)low;
    } else if (!read_number(reader, sample, error)) {
        return false;
    }
    return *sample <= reader->maxval ||
           pxi_fail(error, "%s: damaged PNM: a sample is over maxval", reader->base.image->name);
}

static bool read_row(pnm_reader *reader, uint8_t *row, unsigned depth, pxi_error *error)
{
    size_t count = reader->width * reader->channels;
    if (reader->raw && reader->maxval == 255)
        return fread(row, 1, count, reader->stream) == count ||
               pxi_fail_short_read(reader->base.image, reader->stream, error);
    for (size_t index = 0; index < count; index++) {
        uint64_t sample = 0;
        if (!read_sample(reader, index, &sample, error))
            return false;
        if (depth == 8)
            row[index] = (uint8_t)(sample * 255 / reader->maxval);
        else
            ((uint16_t *)row)[index] =
                (uint16_t)((sample * 65535 + reader->maxval / 2) / reader->maxval);
    }
    return true;
}

static bool read_band(pxi_reader *base, const pxi_pixels *band, pxi_error *error)
{
    pnm_reader *reader = (pnm_reader *)base;
    for (uint32_t y = 0; y < band->height; y++)
        if (!read_row(reader, pxi_pixels_row(band, y), pxi_format_depth(band->format), error))
            return false;
    // A second image in the file would otherwise pass without having been compared.
    return base->next_row + band->height < base->image->height || next_visible(reader) == EOF ||
           fail_damaged(reader, "there is more data than one image of its size holds", error);
}

static pxi_format format_of(const pnm_reader *reader)
{
    // 8 bits are used only where they hold every sample exactly.
    if (255 % reader->maxval == 0)
        return reader->channels == 3 ? PXI_FORMAT_RGB8 : PXI_FORMAT_GREY8;
    return reader->channels == 3 ? PXI_FORMAT_RGB16 : PXI_FORMAT_GREY16;
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    pnm_reader reader;
    bool sound = parse_header(&reader, image, error) &&
                 pxi_image_set_size(image, reader.width, reader.height, error);
    if (sound)
        image->format = format_of(&reader);
    if (reader.stream)
        fclose(reader.stream);
    return sound;
}

static void close_reader(pxi_reader *base)
{
    pnm_reader *reader = (pnm_reader *)base;
    if (reader->stream)
        fclose(reader->stream);
    free(reader);
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    pnm_reader *reader = pxi_allocate(1, sizeof *reader, error);
    if (!reader)
        return NULL;
    if (!parse_header(reader, image, error) ||
        !pxi_image_still_is(image, reader->width, reader->height, format_of(reader), error)) {
        close_reader(&reader->base);
        return NULL;
    }
    if (reader->raw)
        skip_windows_line_feed(reader);
    reader->base.read = read_band;
    reader->base.close = close_reader;
    return &reader->base;
}

const pxi_codec pxi_pnm_codec = {.read_header = read_header, .open_reader = open_reader};
