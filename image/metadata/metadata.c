#include "image/metadata/metadata.h"

#include "base/size.h"
#include "image/bytes.h"

#include <isa-l/crc.h>
#include <stdio.h>
#include <string.h>

enum {
    EXIF_ORIENTATION = 0x0112,
    EXIF_LONG = 4,
    EXIF_ENTRY_SIZE = 12,
    PROFILE_MODEL_AT = 16,
};

bool pxi_has_chromaticities(const pxi_colour_tags *tags)
{
    for (int index = 0; index < 8; index++)
        if (tags->chromaticities[index] != 0)
            return true;
    return false;
}

bool pxi_has_colour_tags(const pxi_colour_tags *tags)
{
    return tags->has_code_points || tags->profile || *tags->unknown || tags->srgb ||
           tags->gamma > 0 || pxi_has_chromaticities(tags);
}

bool pxi_metadata_is_plain(const pxi_metadata *metadata)
{
    bool plain = !pxi_has_colour_tags(&metadata->colour) && metadata->orientation == 1 &&
                 metadata->pixel_width == metadata->pixel_height && !metadata->needs_own_file;
    for (size_t channel = 0; channel < 3; channel++)
        plain &= metadata->exposure[channel] == 1;
    for (size_t kind = 0; kind < PXI_METADATA_KINDS; kind++)
        plain &= kind == PXI_METADATA_ALPHA || !*metadata->stated[kind];
    return plain;
}

void pxi_metadata_read_exif(pxi_metadata *metadata, const uint8_t *data, size_t size)
{
    if (size >= 6 && memcmp(data, "Exif", 5) == 0) {
        data += 6;
        size -= 6;
    }
    if (size < 8 || (memcmp(data, "II*", 4) != 0 && memcmp(data, "MM\0*", 4) != 0))
        return;
    uint32_t (*read16)(const uint8_t *) = *data == 'I' ? pxi_little16 : pxi_big16;
    uint32_t (*read32)(const uint8_t *) = *data == 'I' ? pxi_little32 : pxi_big32;
    size_t at = read32(data + 4);
    if (at > size - 2)
        return;
    uint32_t count = read16(data + at);
    for (at += 2; count > 0 && size - at >= EXIF_ENTRY_SIZE; count--, at += EXIF_ENTRY_SIZE) {
        const uint8_t *entry = data + at;
        uint32_t value = read16(entry + 2) == EXIF_LONG ? read32(entry + 8) : read16(entry + 8);
        // Viewers show an image upright if its orientation is none of the eight.
        if (read16(entry) == EXIF_ORIENTATION && value >= 1 && value <= 8) {
            metadata->orientation = value;
            return;
        }
    }
}

bool pxi_metadata_copy_profile(pxi_metadata *metadata, const void *profile, size_t size,
                               pxi_error *error)
{
    pxi_colour_tags *tags = &metadata->colour;
    if (size == 0 || tags->profile)
        return true;
    if (!(tags->profile = pxi_allocate(size, 1, error)))
        return false;
    memcpy(tags->profile, profile, tags->profile_size = size);
    // No other kind of profile suits every PNG that we write.
    metadata->needs_own_file |=
        size < PROFILE_MODEL_AT + 4 || memcmp(tags->profile + PROFILE_MODEL_AT, "RGB ", 4) != 0;
    return true;
}

void pxi_metadata_set_pixel_shape(pxi_metadata *metadata, double width, double height)
{
    if (width > 0 && height > 0) {
        metadata->pixel_width = width;
        metadata->pixel_height = height;
    }
}

void pxi_metadata_set_unknown_colour(pxi_metadata *metadata, const char *what, const void *data,
                                     size_t size)
{
    snprintf(metadata->colour.unknown, sizeof metadata->colour.unknown, "%s %08x", what,
             crc32_gzip_refl(0, data, size));
    metadata->needs_own_file = true;
}
