// The PNG chunks that say how an image is shown.
#pragma once

#include "image/image.h"

// Sets image->metadata. It looks at every chunk's name, since EXIF data may follow the pixels.
bool pxi_png_read_metadata(pxi_image *image, pxi_error *error);

// Writes one chunk, with its length and checksum. The caller checks the stream for errors.
void pxi_png_write_chunk(FILE *stream, const char *name, const void *data, size_t size);
// Writes the chunks that declare `metadata`. They belong between the header and the pixels.
bool pxi_png_write_metadata(const pxi_metadata *metadata, FILE *stream, pxi_error *error);
