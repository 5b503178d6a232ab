// Inflates a zlib stream piece by piece, in a window that stays in the cache. zlib is several times
// slower, libdeflate needs room for the whole output, and ISA-L stalls on flat colour and accepts
// codes that zlib refuses.
#pragma once

#include "base/error.h"
#include "image/kernels/kernels.h"

#define PXI_INFLATE_TOO_LONG "it has more image data than its size allows"

typedef struct pxi_inflater pxi_inflater;

typedef struct pxi_inflate_source {
    // Gives fewer bytes than `capacity` only at the end of the compressed data.
    bool (*read)(void *context, uint8_t *data, size_t capacity, size_t *size, pxi_error *error);
    // Sets the error for a stream that is damaged in this way.
    void (*report)(void *context, const char *damage, pxi_error *error);
    void *context;
} pxi_inflate_source;

// Release it with free().
pxi_inflater *pxi_inflater_create(const pxi_image_kernels *kernels, size_t largest_piece,
                                  pxi_error *error);
// Starts on a stream, whatever came before.
bool pxi_inflater_begin(pxi_inflater *self, const pxi_inflate_source *source, pxi_error *error);
// The next `size` bytes, until the next call, or NULL. PXI_BAND_PADDING bytes on either side of
// them may be read too.
const uint8_t *pxi_inflater_take(pxi_inflater *self, size_t size, pxi_error *error);
// Checks that all has been taken, and its checksum. If the source goes on after the stream,
// *excess_start is the stream's size, and otherwise 0.
bool pxi_inflater_finish(pxi_inflater *self, uint64_t *excess_start, pxi_error *error);
