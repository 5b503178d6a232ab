// The one table of raster image formats, whether or not they can be read.
#pragma once

#include "image/refusal.h"

// How many bytes from the start of a file are enough to tell its type.
#define PXI_FILE_START_SIZE 512

typedef struct pxi_signature {
    const char *bytes;
    size_t size, offset;
} pxi_signature;

typedef struct pxi_file_type {
    const char *name;
    const char *extensions[9];   // in lower case, with the usual one first
    pxi_signature signatures[6]; // any one of them identifies the type
    // For a type whose signature is absent or also starts other files: whether the header is sane.
    bool (*confirm)(const uint8_t *start, size_t size);
    const struct pxi_codec *codec; // NULL if files of this type cannot be read
    pxi_conversion conversion;     // for such a type
    // Its files may start like those of this codec, and then the extension tells them apart.
    const struct pxi_codec *resembles;
    // In the golden layout these stay part of an image's name, as in photo.jfif.jpg.
    const char *rare_extensions[4];
} pxi_file_type;

// Walks the table. Returns NULL past its end.
const pxi_file_type *pxi_file_type_at(size_t index);

// `start` holds PXI_FILE_START_SIZE bytes, of which those past `size` are zero. Returns NULL for
// a file that is no image.
const pxi_file_type *pxi_file_type_by_content(const uint8_t *start, size_t size);
// Goes by the path's extension, in any case. Returns NULL if that is not an image format's.
const pxi_file_type *pxi_file_type_by_name(const char *path);
bool pxi_extension_is_rare(const pxi_file_type *type, const char *extension);
