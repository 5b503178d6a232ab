// The PNG chunks that say how an image is shown.
#pragma once

#include "image/image.h"

// Sets image->metadata. It looks at every chunk's name, since EXIF data may follow the pixels.
bool pxi_png_read_metadata(pxi_image *image, pxi_error *error);

// Writes the chunks that declare `metadata`. They belong between the header and the pixels.
bool pxi_png_write_metadata(const pxi_metadata *metadata, FILE *stream, pxi_error *error);
