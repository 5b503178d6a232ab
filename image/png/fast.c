// Reads plain PNGs with our own inflater and vector unfiltering, in memory that stays in the cache.
#include "base/size.h"
#include "image/inflate/inflater.h"
#include "image/png/chunks.h"
#include "image/png/layout.h"
#include "image/png/readers.h"

#include <stdlib.h>
#include <string.h>

typedef struct fast_reader {
    pxi_reader base;
    pxi_png_chunks chunks;
    pxi_png_layout layout;
    pxi_inflater *inflater;
    uint32_t most_rows; // to inflate at once
    pxi_pixels stored;  // those rows as the file has them, unless that is the image's format
    pxi_pixels last_row;
} fast_reader;

static bool read_compressed(void *chunks, uint8_t *data, size_t capacity, size_t *size,
                            pxi_error *error)
{
    return pxi_png_chunks_read(chunks, data, capacity, size, error);
}

// A chunk's checksum names the cause better, if it is wrong too.
static void report_damage(void *context, const char *damage, pxi_error *error)
{
    pxi_png_chunks *chunks = context;
    if (pxi_png_chunks_finish(chunks, error))
        pxi_png_fail(chunks->image, damage, error);
}

static bool read_rows(fast_reader *reader, uint8_t *rows, ptrdiff_t stride, uint32_t count,
                      pxi_error *error)
{
    const pxi_png_layout *layout = &reader->layout;
    size_t size = layout->row_size;
    const uint8_t *filtered = pxi_inflater_take(reader->inflater, count * (size + 1), error);
    if (!filtered)
        return false;
    for (uint32_t y = 0; y < count; y++)
        if (filtered[y * (size + 1)] >= PXI_FILTER_COUNT) {
            report_damage(&reader->chunks, "a row has an unknown filter type", error);
            return false;
        }
    const pxi_pixels stored =
        reader->stored.data ? reader->stored : (pxi_pixels){.data = rows, .stride = stride};
    pxi_unfilter_rows(pxi_image_kernels_in_use(), stored.data, stored.stride, filtered,
                      reader->last_row.data, size, layout->pixel_size, count);
    memcpy(reader->last_row.data, pxi_pixels_row(&stored, count - 1), size);
    for (uint32_t y = 0; stored.data != rows && y < count; y++)
        if (!pxi_png_expand_row(layout, rows + y * stride, pxi_pixels_row(&stored, y), error))
            return false;
    return true;
}

// Like libpng, this ignores whole IDAT chunks after the compressed stream, but no part of one.
static bool finish(fast_reader *reader, pxi_error *error)
{
    uint64_t excess_start;
    return pxi_inflater_finish(reader->inflater, &excess_start, error) &&
           pxi_png_chunks_finish(&reader->chunks, error) &&
           (!excess_start || pxi_png_chunk_ends_at(reader->base.image, excess_start) ||
            pxi_png_fail(reader->base.image, PXI_INFLATE_TOO_LONG, error));
}

static bool read_band(pxi_reader *base, const pxi_pixels *band, pxi_error *error)
{
    fast_reader *reader = (fast_reader *)base;
    for (uint32_t y = 0; y < band->height; y += reader->most_rows)
        if (!read_rows(reader, pxi_pixels_row(band, y), band->stride,
                       PXI_MIN(reader->most_rows, band->height - y), error))
            return false;
    return base->next_row + band->height < base->image->height || finish(reader, error);
}

static void close_reader(pxi_reader *base)
{
    fast_reader *reader = (fast_reader *)base;
    pxi_png_chunks_close(&reader->chunks);
    free(reader->inflater);
    pxi_band_free(&reader->stored);
    pxi_band_free(&reader->last_row);
    free(reader);
}

static bool prepare(fast_reader *reader, pxi_error *error)
{
    const pxi_image *image = reader->base.image;
    const pxi_inflate_source source = {read_compressed, report_damage, &reader->chunks};
    pxi_png_layout *layout = &reader->layout;
    if (!pxi_png_chunks_open(&reader->chunks, image, error) ||
        !pxi_png_read_layout(layout, image, error) ||
        (!layout->is_image_format &&
         !pxi_band_allocate(&reader->stored, image, reader->most_rows, error)) ||
        !pxi_band_allocate(&reader->last_row, image, 1, error))
        return false;
    memset(reader->last_row.data, 0, layout->row_size);
    reader->inflater = pxi_inflater_create(pxi_image_kernels_in_use(),
                                           reader->most_rows * (layout->row_size + 1), error);
    return reader->inflater && pxi_inflater_begin(reader->inflater, &source, error);
}

pxi_reader *pxi_png_open_fast(const pxi_image *image, pxi_error *error)
{
    fast_reader *reader = pxi_allocate(1, sizeof *reader, error);
    if (!reader)
        return NULL;
    reader->base = (pxi_reader){.image = image, .read = read_band, .close = close_reader};
    reader->most_rows = PXI_MIN(pxi_band_height(image), image->height);
    if (prepare(reader, error))
        return &reader->base;
    close_reader(&reader->base);
    return NULL;
}
