// The footer that may end a TGA file.
#pragma once

#include <stddef.h>

#define PXI_TGA_FOOTER_SIZE 26

// Returns PXI_TGA_FOOTER_SIZE if that many bytes at `last` are a footer, and otherwise 0.
size_t pxi_tga_footer_size(const void *last);
