// Private to this folder.
// What the tags of a TIFF file say about its samples, and about how to show them.
#pragma once

#include "image/tiff/file.h"

// A block is a strip or a tile. Each channel has blocks of its own if there are several planes.
typedef struct pxi_tiff_layout {
    uint32_t width, height, block_width, block_height;
    uint32_t blocks_across, blocks_down;
    uint16_t channels, planes, bits, sample_format, photometric, compression, fill_order;
    bool tiled, has_alpha;
    const uint16_t *palette[3]; // red, green and blue, which the library owns; or NULL
    unsigned palette_shift;     // 8 if the palette's colours have only 8 bits, and otherwise 0
    unsigned shown_channels;    // once an index has become three colours
    pxi_format format;
} pxi_tiff_layout;

// Refuses a file that cannot be read in full, or whose blocks are not all there.
bool pxi_tiff_read_layout(pxi_tiff *file, pxi_tiff_layout *layout, pxi_error *error);
bool pxi_tiff_read_metadata(pxi_tiff *file, const pxi_tiff_layout *layout, pxi_metadata *metadata,
                            pxi_error *error);
