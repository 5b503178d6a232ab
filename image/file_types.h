// The one table of raster image formats, whether or not they can be read.
#pragma once

#include "base/error.h"

// How many bytes from the start of a file are enough to tell its type.
#define PXI_FILE_START_SIZE 512

typedef struct pxi_signature {
    const char *bytes;
    size_t size, offset;
} pxi_signature;

typedef struct pxi_file_type {
    const char *name;
    const char *extensions;      // in lower case, each between spaces
    pxi_signature signatures[6]; // any one of them identifies the type
    // For a type whose signature is absent or also starts other files: whether the header is sane.
    bool (*confirm)(const uint8_t *start, size_t size);
    const struct pxi_codec *codec; // NULL if files of this type cannot be read
} pxi_file_type;

// `start` holds PXI_FILE_START_SIZE bytes, of which those past `size` are zero. Returns NULL for
// a file that is no image.
const pxi_file_type *pxi_file_type_by_content(const uint8_t *start, size_t size);
// Goes by the path's extension, in any case. Returns NULL if that is not an image format's.
const pxi_file_type *pxi_file_type_by_name(const char *path);
