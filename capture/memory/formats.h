// How many bytes an image of a GL format takes.
#pragma once

#include "capture/gl/api.h"

#include <stdint.h>

// One texel, or one block of a compressed format. Its size is 0 if the format is not known.
struct texel_block {
    uint8_t size, width, height, depth;
};

// `type` is that of the pixels that an image was made from, where it chooses the precision of a
// format that names none, as in GLES. Otherwise it is 0. A texel is padded to a power of two.
struct texel_block formats_block(GLenum format, GLenum type);
uint64_t formats_bytes(struct texel_block block, uint32_t width, uint32_t height, uint32_t depth);
