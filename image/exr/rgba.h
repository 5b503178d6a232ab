// Decodes through the RGBA interface of OpenEXR's C++ library, which is loaded when a file needs
// it. That gives four halves for a pixel, and reads only the first part. Unlike the C core it makes
// colours of luminance and chroma, and has always decoded DWA rightly.
#pragma once

#include "image/exr/file.h"

typedef struct pxi_exr_rgba pxi_exr_rgba;

// Which of the four halves holds the channel of this name, or PXI_EXR_ABSENT.
int pxi_exr_rgba_place(const char *channel);

// No chunk has more than `chunk_pixels` pixels.
pxi_exr_rgba *pxi_exr_rgba_open(const pxi_exr_file *file, bool tiled, size_t chunk_pixels,
                                pxi_error *error);
void pxi_exr_rgba_close(pxi_exr_rgba *self);

// The pixels of the chunk whose first one is at x,y in the file's coordinates. They last until the
// next call. `tile` is used only in a tiled file.
const uint16_t *pxi_exr_rgba_read(pxi_exr_rgba *self, const exr_chunk_info_t *chunk,
                                  const pxi_exr_tile *tile, int x, int y, pxi_error *error);
