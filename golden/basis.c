#include "golden/basis.h"

#include "base/size.h"
#include "image/image.h"
#include "image/png/metadata.h"
#include "image/tga.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <isa-l/crc64.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// A PNG has the record as a text chunk with this keyword. Other files have it as a line after the
// image's data, where their readers do not look; only a TGA's footer must follow it.
#define KEYWORD "pixinspect basis"
#define TRAILER_START "\n" KEYWORD " "
#define PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

enum {
    DIGITS = sizeof(pxi_basis) - 1,
    TEXT_SIZE = sizeof KEYWORD + DIGITS,
    TRAILER_SIZE = sizeof TRAILER_START + DIGITS,
    PNG_HEADER_END = 33,
};
_Static_assert(PXI_BASIS_CHUNK_SIZE == TEXT_SIZE + 12, "a chunk adds a length, a type and a CRC");

// Where the image's own data ends. Of several records, the last one counts.
static off_t read_trailers(FILE *stream, pxi_basis *basis)
{
    char trailer[TRAILER_SIZE];
    size_t start = strlen(TRAILER_START);
    off_t end = fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) : -1;
    char last[PXI_TGA_FOOTER_SIZE];
    if (fseeko(stream, -PXI_TGA_FOOTER_SIZE, SEEK_END) == 0 &&
        fread(last, sizeof last, 1, stream) == 1)
        end -= (off_t)pxi_tga_footer_size(last);
    for (; fseeko(stream, end - TRAILER_SIZE, SEEK_SET) == 0 &&
           fread(trailer, sizeof trailer, 1, stream) == 1 &&
           memcmp(trailer, TRAILER_START, start) == 0;
         end -= TRAILER_SIZE)
        if (!*basis->text)
            memcpy(basis->text, trailer + start, DIGITS);
    return end;
}

static bool sum_bytes(const char *path, uint64_t *sum, pxi_error *error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return pxi_fail_errno(error, "%s: cannot open", path);
    off_t left = read_trailers(stream, &(pxi_basis){""});
    rewind(stream);
    uint8_t buffer[1 << 14];
    for (size_t size;
         left > 0 && (size = fread(buffer, 1, PXI_MIN(sizeof buffer, (size_t)left), stream)) > 0;
         left -= (off_t)size)
        *sum = crc64_ecma_refl(*sum, buffer, size);
    bool whole = left == 0 || pxi_fail_errno(error, "%s: cannot read", path);
    fclose(stream);
    return whole;
}

typedef struct picture_sum {
    uint64_t *sum;
    pxi_format wide;
    uint8_t *row;
} picture_sum;

// The samples are widened first, so that a palette or a dropped alpha channel changes nothing.
static bool sum_band(void *context, const pxi_pixels *band, uint32_t top)
{
    (void)top;
    const picture_sum *self = context;
    for (uint32_t y = 0; y < band->height; y++) {
        pxi_convert_row(self->row, self->wide, pxi_pixels_row(band, y), band->format, band->width);
        *self->sum =
            crc64_ecma_refl(*self->sum, self->row, band->width * pxi_format_size(self->wide));
    }
    return true;
}

// How the file says to show them is part of the picture. Stored records depend on this very order.
static uint64_t sum_metadata(const pxi_image *image)
{
    const pxi_metadata *declared = &image->metadata;
    const pxi_colour_tags *tags = &declared->colour;
    int64_t numbers[13] = {image->width, declared->orientation,
                           llround(1e3 * declared->pixel_width / declared->pixel_height),
                           tags->srgb, llround(1e5 * tags->gamma)};
    for (size_t index = 0; index < 8; index++)
        numbers[5 + index] = llround(1e5 * tags->chromaticities[index]);
    uint64_t sum = crc64_ecma_refl(0, (const uint8_t *)numbers, sizeof numbers);
    sum = crc64_ecma_refl(sum, tags->code_points, sizeof tags->code_points);
    sum = tags->profile ? crc64_ecma_refl(sum, tags->profile, tags->profile_size) : sum;
    const char *texts[] = {tags->unknown, declared->stated[PXI_METADATA_MASTERING_DISPLAY],
                           declared->stated[PXI_METADATA_LIGHT_LEVEL]};
    for (size_t index = 0; index < PXI_COUNT(texts); index++)
        sum = crc64_ecma_refl(sum, (const uint8_t *)texts[index], strlen(texts[index]));
    return sum;
}

bool pxi_sum_picture(const char *path, uint64_t *sum, pxi_error *error)
{
    pxi_image *image = pxi_image_open(path, error);
    *sum = image ? sum_metadata(image) : 0;
    if (!image)
        return false;
    picture_sum rows = {sum, pxi_format_common(image->format, PXI_FORMAT_RGBA16), NULL};
    rows.row = pxi_allocate(image->width, pxi_format_size(rows.wide), error);
    bool sound = rows.row && pxi_image_read_bands(image, sum_band, &rows, error);
    free(rows.row);
    pxi_image_close(image);
    return sound;
}

bool pxi_basis_of(const char *folder, const pxi_golden *golden, pxi_basis *basis, pxi_error *error)
{
    uint64_t sum = 0;
    char *path = golden ? pxi_format_text(error, "%s/%s", folder, golden->file) : NULL;
    // Goldens of other formats are stored as they came, and may hold more than one picture.
    bool by_pixels = path && strcasecmp(pxi_image_extension(path), ".png") == 0;
    bool sound = !golden || (path && (by_pixels ? pxi_sum_picture : sum_bytes)(path, &sum, error));
    snprintf(basis->text, sizeof basis->text, "%016" PRIx64, sum);
    free(path);
    return sound;
}

static bool is_png(const char *start, size_t size)
{
    return size >= strlen(PNG_SIGNATURE) &&
           memcmp(start, PNG_SIGNATURE, strlen(PNG_SIGNATURE)) == 0;
}

pxi_png_text pxi_basis_as_text(const pxi_basis *basis)
{
    return (pxi_png_text){KEYWORD, basis->text};
}

bool pxi_basis_copy_file(const pxi_basis *basis, const pxi_image *image, FILE *to, pxi_error *error)
{
    bool in_chunk = image->codec == &pxi_png_codec;
    uint64_t size = image->file_size, place = in_chunk ? PNG_HEADER_END : size;
    char last[PXI_TGA_FOOTER_SIZE], text[TEXT_SIZE] = KEYWORD;
    if (!in_chunk && size >= sizeof last) {
        if (!pxi_image_read_at(image, size - sizeof last, last, sizeof last, error))
            return false;
        place -= pxi_tga_footer_size(last);
    }
    if (!pxi_image_copy_part(image, 0, place, to, error))
        return false;
    memcpy(text + sizeof KEYWORD, basis->text, DIGITS);
    if (in_chunk)
        pxi_png_write_chunk(to, "tEXt", text, sizeof text);
    else
        fprintf(to, TRAILER_START "%s\n", basis->text);
    return pxi_image_copy_part(image, place, size, to, error);
}

// An optimiser may have moved the chunk, so all are looked at. The first one counts.
static void read_chunks(FILE *stream, pxi_basis *basis)
{
    struct {
        uint32_t length;
        char type[4];
    } chunk;
    char text[TEXT_SIZE];
    while (!*basis->text && fread(&chunk, sizeof chunk, 1, stream) == 1) {
        off_t next = ftello(stream) + ntohl(chunk.length) + 4;
        if (ntohl(chunk.length) == TEXT_SIZE && memcmp(chunk.type, "tEXt", 4) == 0 &&
            fread(text, sizeof text, 1, stream) == 1 && memcmp(text, KEYWORD, sizeof KEYWORD) == 0)
            memcpy(basis->text, text + sizeof KEYWORD, DIGITS);
        if (fseeko(stream, next, SEEK_SET) != 0)
            return;
    }
}

// Leaves the text empty if the file has no record.
static bool read_basis(const char *path, pxi_basis *basis, pxi_error *error)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return pxi_fail_errno(error, "%s: cannot open", path);
    char start[sizeof PNG_SIGNATURE - 1];
    if (is_png(start, fread(start, 1, sizeof start, stream)))
        read_chunks(stream, basis);
    else
        read_trailers(stream, basis);
    bool whole = !ferror(stream) || pxi_fail_errno(error, "%s: cannot read", path);
    fclose(stream);
    return whole;
}

bool pxi_basis_is_lost(const char *folder, const pxi_golden *golden, const pxi_golden *base,
                       bool *lost, pxi_error *error)
{
    pxi_basis recorded = {""}, present = {""};
    char *path = pxi_format_text(error, "%s/%s", folder, golden->file);
    bool sound = path && read_basis(path, &recorded, error) &&
                 (!*recorded.text || pxi_basis_of(folder, base, &present, error));
    *lost = strcmp(recorded.text, present.text) != 0;
    free(path);
    return sound;
}

bool pxi_alternative_has_lapsed(const char *folder, pxi_goldens set, const pxi_golden *golden,
                                bool *lapsed, pxi_error *error)
{
    *lapsed = false;
    return golden->alternative == 0 ||
           pxi_basis_is_lost(folder, golden, golden == set.items ? NULL : set.items, lapsed, error);
}
