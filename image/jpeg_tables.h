#pragma once

#include "image/image.h"

// Refuses a JPEG with a Huffman table of more than 256 codes, which stb_image 2.27 would write
// past the end of its arrays. Other damage is left for the decoder to find.
bool pxi_jpeg_check_tables(const pxi_image *image, pxi_error *error);
