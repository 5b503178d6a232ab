// The two PNG readers. They give the same pixels; the codec picks the fast one where it can.
#pragma once

#include "image/image.h"

// Any PNG, through libpng.
pxi_reader *pxi_png_open_general(const pxi_image *image, pxi_error *error);
// Only if image->plain_png: not interlaced, without a colour key, and with a full zlib window.
pxi_reader *pxi_png_open_fast(const pxi_image *image, pxi_error *error);
