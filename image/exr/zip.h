// Unpacks ZIP and ZIPS chunks, the usual kind, several times as fast as OpenEXR does.
#pragma once

#include "image/exr/file.h"
#include "image/inflate/inflater.h"

// It starts zeroed, and keeps its memory from one chunk to the next.
typedef struct pxi_exr_zip {
    pxi_inflater *inflater;
    uint8_t *samples;
    size_t capacity;
} pxi_exr_zip;

// The chunk's samples, until the next call, or NULL.
const uint8_t *pxi_exr_unzip(pxi_exr_zip *self, const pxi_image *image,
                             const exr_chunk_info_t *chunk, pxi_error *error);
void pxi_exr_zip_release(pxi_exr_zip *self);
