// Walks a PNG's chunks, checking their order and checksums, and joins the IDAT chunks' data.
#pragma once

#include "image/image.h"

// The keyword of the text chunk that names the renderer.
#define PXI_PNG_RENDERER_KEY "Renderer"

typedef struct pxi_png_chunks {
    const pxi_image *image;
    FILE *stream;
    char type[5];
    uint32_t remaining, checksum; // of the current chunk
    bool has_palette;
} pxi_png_chunks;

// Stops at the first IDAT. Close the walker whatever this returns.
bool pxi_png_chunks_open(pxi_png_chunks *chunks, const pxi_image *image, pxi_error *error);
// Gives fewer bytes than `capacity` only when the IDAT chunks have ended.
bool pxi_png_chunks_read(pxi_png_chunks *chunks, uint8_t *data, size_t capacity, size_t *size,
                         pxi_error *error);
// Checks all that remains, up to and including IEND.
bool pxi_png_chunks_finish(pxi_png_chunks *chunks, pxi_error *error);
void pxi_png_chunks_close(pxi_png_chunks *chunks);

// Whether an IDAT chunk ends after so many bytes of image data.
bool pxi_png_chunk_ends_at(const pxi_image *image, uint64_t offset);

// The whole walk, which inflates nothing.
bool pxi_png_check_structure(const pxi_image *image, pxi_error *error);

bool pxi_png_fail(const pxi_image *image, const char *cause, pxi_error *error);
