// libpng is not asked for these chunks: its releases differ in which they know, and in which they
// drop or rewrite when two of them disagree.
#include "image/png/metadata.h"

#include "base/size.h"
#include "image/bytes.h"

#include <arpa/inet.h>
#include <isa-l/crc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define FIXED_POINT 100000.0
#define LARGEST_PROFILE (64 << 20)

enum {
    SIGNATURE_SIZE = 8,
    CHUNK_FRAME_SIZE = 12, // length, name and checksum
    PROFILE_MODEL_AT = 16,
};

typedef struct chunk {
    const uint8_t *data;
    size_t size;
    pxi_metadata *metadata;
    bool out_of_memory;
} chunk;

static void read_code_points(chunk *self)
{
    self->metadata->colour.has_code_points = true;
    memcpy(self->metadata->colour.code_points, self->data, 4);
}

// The chunk holds a name, a zero, the method of compression, and the compressed profile.
static void read_profile(chunk *self)
{
    size_t skipped = PXI_MIN(strnlen((const char *)self->data, self->size) + 2, self->size);
    const uint8_t *packed = self->data + skipped;
    size_t packed_size = self->size - skipped;
    uint8_t *profile = NULL;
    uLongf size = 0;
    int status = Z_BUF_ERROR;
    for (size_t room = 4 << 10; status == Z_BUF_ERROR && room <= LARGEST_PROFILE; room *= 4) {
        free(profile);
        profile = malloc(size = room);
        status = profile ? uncompress(profile, &size, packed, packed_size) : Z_MEM_ERROR;
    }
    self->out_of_memory = status == Z_MEM_ERROR;
    if (status != Z_OK) {
        free(profile);
        pxi_metadata_set_unknown_colour(self->metadata, "damaged ICC profile", packed, packed_size);
        return;
    }
    self->metadata->colour.profile = profile;
    self->metadata->colour.profile_size = size;
    // A grey profile does not suit the colour files that we write.
    self->metadata->needs_own_file |=
        size >= PROFILE_MODEL_AT + 4 && memcmp(profile + PROFILE_MODEL_AT, "GRAY", 4) == 0;
}

static void read_srgb(chunk *self)
{
    self->metadata->colour.srgb = true;
}

static void read_gamma(chunk *self)
{
    self->metadata->colour.gamma = pxi_big32(self->data) / FIXED_POINT;
}

static void read_chromaticities(chunk *self)
{
    for (size_t index = 0; index < 8; index++)
        self->metadata->colour.chromaticities[index] =
            (int32_t)pxi_big32(self->data + 4 * index) / FIXED_POINT;
}

// The chunk counts pixels in a length, so the denser direction has the shorter side.
static void read_density(chunk *self)
{
    pxi_metadata_set_pixel_shape(self->metadata, pxi_big32(self->data + 4), pxi_big32(self->data));
}

static void read_exif(chunk *self)
{
    pxi_metadata_read_exif(self->metadata, self->data, self->size);
}

// ImageMagick's own chunk holds an EXIF orientation and nothing else.
static void read_orientation(chunk *self)
{
    if (self->metadata->orientation == 1 && *self->data >= 1 && *self->data <= 8)
        self->metadata->orientation = *self->data;
}

static void read_mastering_display(chunk *self)
{
    double xy[8];
    for (size_t index = 0; index < 8; index++)
        xy[index] = pxi_big16(self->data + 2 * index) / 50000.0;
    pxi_metadata_state(
        self->metadata, PXI_METADATA_MASTERING_DISPLAY,
        "%g to %g nits, red %.3f,%.3f green %.3f,%.3f blue %.3f,%.3f white %.3f,%.3f",
        pxi_big32(self->data + 20) / 1e4, pxi_big32(self->data + 16) / 1e4, xy[0], xy[1], xy[2],
        xy[3], xy[4], xy[5], xy[6], xy[7]);
    self->metadata->needs_own_file = true;
}

static void read_light_level(chunk *self)
{
    pxi_metadata_state(self->metadata, PXI_METADATA_LIGHT_LEVEL, "peak %g nits, average %g nits",
                       pxi_big32(self->data) / 1e4, pxi_big32(self->data + 4) / 1e4);
    self->metadata->needs_own_file = true;
}

static const struct {
    void (*read)(chunk *self);
    const char *name;
    size_t least_size;
    bool may_follow_pixels; // viewers ignore the others there
} kinds[] = {
    {read_code_points, "cICP", 4, false},
    {read_profile, "iCCP", 0, false},
    {read_srgb, "sRGB", 1, false},
    {read_gamma, "gAMA", 4, false},
    {read_chromaticities, "cHRM", 32, false},
    {read_density, "pHYs", 9, false},
    {read_exif, "eXIf", 0, true},
    {read_orientation, "orNT", 1, false},
    {read_mastering_display, "mDCV", 24, false},
    {read_light_level, "cLLI", 8, false},
};

static bool read_chunk(pxi_image *image, size_t kind, uint64_t start, size_t size, pxi_error *error)
{
    uint8_t *data = pxi_image_read_part(image, start, size, error);
    if (!data)
        return false;
    chunk found = {data, size, &image->metadata, false};
    kinds[kind].read(&found);
    free(data);
    return !found.out_of_memory || pxi_fail_memory(error);
}

// Damage ends the walk quietly, because the readers of the pixels name it better.
bool pxi_png_read_metadata(pxi_image *image, pxi_error *error)
{
    bool seen[PXI_COUNT(kinds)] = {0}, past_pixels = false;
    uint8_t head[8];
    for (uint64_t at = SIGNATURE_SIZE;
         pread(image->file, head, sizeof head, (off_t)at) == sizeof head;) {
        uint64_t size = pxi_big32(head), start = at + sizeof head;
        at += size + CHUNK_FRAME_SIZE;
        if (at > image->file_size)
            break;
        if (memcmp(head + 4, "IEND", 4) == 0)
            return pxi_image_check_no_second(image, at, error);
        past_pixels |= memcmp(head + 4, "IDAT", 4) == 0;
        for (size_t kind = 0; kind < PXI_COUNT(kinds); kind++) {
            if (memcmp(head + 4, kinds[kind].name, 4) != 0 || seen[kind] ||
                size < kinds[kind].least_size || (past_pixels && !kinds[kind].may_follow_pixels))
                continue;
            seen[kind] = true;
            if (!read_chunk(image, kind, start, size, error))
                return false;
        }
    }
    return true;
}

void pxi_png_write_chunk(FILE *stream, const char *name, const void *data, size_t size)
{
    uint32_t length = htonl((uint32_t)size);
    uint32_t checksum =
        htonl(crc32_gzip_refl(crc32_gzip_refl(0, (const uint8_t *)name, 4), data, size));
    fwrite(&length, 4, 1, stream);
    fwrite(name, 4, 1, stream);
    fwrite(data, 1, size, stream);
    fwrite(&checksum, 4, 1, stream);
}

static uint32_t big_endian(double value)
{
    return htonl((uint32_t)llround(value));
}

static bool write_profile(const pxi_colour_tags *tags, FILE *stream, pxi_error *error)
{
    static const char name_and_method[] = "ICC profile\0";
    uLongf size = compressBound(tags->profile_size);
    uint8_t *data = malloc(sizeof name_and_method + size);
    if (data)
        memcpy(data, name_and_method, sizeof name_and_method);
    bool packed = data && compress2(data + sizeof name_and_method, &size, tags->profile,
                                    tags->profile_size, 9) == Z_OK;
    if (packed)
        pxi_png_write_chunk(stream, "iCCP", data, sizeof name_and_method + size);
    free(data);
    return packed || pxi_fail_memory(error);
}

bool pxi_png_write_metadata(const pxi_metadata *metadata, FILE *stream, pxi_error *error)
{
    const pxi_colour_tags *tags = &metadata->colour;
    if (tags->has_code_points)
        pxi_png_write_chunk(stream, "cICP", tags->code_points, sizeof tags->code_points);
    if (tags->srgb && !tags->profile)
        pxi_png_write_chunk(stream, "sRGB", "", 1);
    if (tags->gamma > 0)
        pxi_png_write_chunk(stream, "gAMA", &(uint32_t){big_endian(tags->gamma * FIXED_POINT)}, 4);
    uint32_t xy[8];
    for (size_t index = 0; index < 8; index++)
        xy[index] = big_endian(tags->chromaticities[index] * FIXED_POINT);
    if (pxi_has_chromaticities(tags))
        pxi_png_write_chunk(stream, "cHRM", xy, sizeof xy);
    const uint32_t density_and_unit[3] = {big_endian(metadata->pixel_height),
                                          big_endian(metadata->pixel_width)};
    if (metadata->pixel_width != metadata->pixel_height)
        pxi_png_write_chunk(stream, "pHYs", density_and_unit, 9);
    // This is a TIFF header and one directory with one entry.
    uint8_t exif[26] = "MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1";
    exif[19] = (uint8_t)metadata->orientation;
    if (metadata->orientation != 1)
        pxi_png_write_chunk(stream, "eXIf", exif, sizeof exif);
    return !tags->profile || write_profile(tags, stream, error);
}
