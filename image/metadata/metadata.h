// What a file declares about how its samples are to be shown. None of it is ever applied to them.
#pragma once

#include "base/error.h"

#define PXI_METADATA_KINDS (PXI_METADATA_LIGHT_LEVEL + 1)
#define PXI_SHORT_TEXT_SIZE 112

// The colour tags as the file holds them, in PNG's order of precedence. Zero means absent.
typedef struct pxi_colour_tags {
    bool has_code_points;
    uint8_t code_points[4]; // as in cICP: primaries, transfer, matrix, and 1 for full range
    uint8_t *profile;       // an ICC profile, which the image owns
    size_t profile_size;
    // Names a description of colour whose meaning is out of reach, and which equals only itself.
    char unknown[48];
    bool srgb;
    double gamma;             // the encoding exponent, such as 0.45455
    double chromaticities[8]; // x and y of white, red, green and blue
} pxi_colour_tags;

typedef struct pxi_metadata {
    pxi_colour_tags colour;
    unsigned orientation;             // as in EXIF, from 1 to 8
    double exposure[3];               // the factors that R, G and B have been multiplied by
    double pixel_width, pixel_height; // of which only the ratio counts
    // Facts that differ only if both files state them, by kind. "" is for one that is not stated.
    char stated[PXI_METADATA_KINDS][PXI_SHORT_TEXT_SIZE];
    // A PNG of our own writing could not say all this, so a golden has to be the file itself.
    bool needs_own_file;
} pxi_metadata;

// What holds for a file that declares nothing.
#define PXI_NO_METADATA \
    ((pxi_metadata){.orientation = 1, .exposure = {1, 1, 1}, .pixel_width = 1, .pixel_height = 1})

// The values of stated[PXI_METADATA_ALPHA].
#define PXI_ALPHA_STRAIGHT "straight"
#define PXI_ALPHA_PREMULTIPLIED "premultiplied"
#define PXI_ALPHA_OTHER_DATA "an extra channel that is not declared to be alpha"
#define PXI_ALPHA_UNUSED "0 everywhere and so taken as opaque"

#define pxi_metadata_state(metadata, kind, ...) \
    snprintf((metadata)->stated[kind], PXI_SHORT_TEXT_SIZE, __VA_ARGS__)

// Whether the file declares nothing, apart from the kind of its alpha.
bool pxi_metadata_is_plain(const pxi_metadata *metadata);
bool pxi_has_colour_tags(const pxi_colour_tags *tags);
bool pxi_has_chromaticities(const pxi_colour_tags *tags);

// Takes the orientation from EXIF data, with or without the "Exif" that JPEG puts before it.
void pxi_metadata_read_exif(pxi_metadata *metadata, const uint8_t *data, size_t size);
// Keeps a copy of an ICC profile, unless it is empty or the file has given one already.
bool pxi_metadata_copy_profile(pxi_metadata *metadata, const void *profile, size_t size,
                               pxi_error *error);
// Leaves the pixels square unless both numbers are positive, since 0 stands for "not known".
void pxi_metadata_set_pixel_shape(pxi_metadata *metadata, double width, double height);
// Records a description of colour that cannot be interpreted, by a checksum of its bytes.
void pxi_metadata_set_unknown_colour(pxi_metadata *metadata, const char *what, const void *data,
                                     size_t size);
