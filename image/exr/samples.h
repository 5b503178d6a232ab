// Takes the image's channels from a decompressed chunk. OpenEXRCore 3.1's own conversions reverse
// the channels of some files.
#pragma once

#include "image/exr/file.h"

// Where a chunk lies in the data window.
typedef struct pxi_exr_place {
    pxi_exr_tile tile;
    size_t left, width;
    uint64_t top;
    uint32_t height;
} pxi_exr_place;

// How many bytes the channel has in row `y` of the data window.
size_t pxi_exr_bytes_in_row(const exr_attr_chlist_entry_t *channel, size_t width, uint64_t y);
// `rows` is one row of chunks. Channels that the file lacks may be left as they are.
bool pxi_exr_take_samples(const pxi_exr_file *file, const pxi_exr_place *at, const uint8_t *from,
                          const pxi_pixels *rows, pxi_error *error);
