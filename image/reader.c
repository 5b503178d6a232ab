#include "image/image.h"

#include "base/size.h"
#include "image/kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

#define BAND_BYTES (96 << 10)
#define LARGEST_BAND_BYTES (4 << 20)

static size_t band_stride(const pxi_image *image)
{
    return pxi_divide_up(image->width * pxi_format_size(image->format), 64) * 64 + PXI_BAND_PADDING;
}

uint32_t pxi_band_height(const pxi_image *image)
{
    size_t group_bytes = band_stride(image) * PXI_UNFILTER_GROUP;
    if (group_bytes > LARGEST_BAND_BYTES)
        return 1;
    return (uint32_t)pxi_divide_up(BAND_BYTES, group_bytes) * PXI_UNFILTER_GROUP;
}

bool pxi_band_allocate(pxi_pixels *band, const pxi_image *image, uint32_t height, pxi_error *error)
{
    size_t stride = band_stride(image);
    height = PXI_MIN(height, image->height);
    // Aligned by hand, with the distance back in the byte before. Older glibc cannot reuse a block
    // from aligned_alloc() for the next such request, so the heap would grow with each comparison.
    uint8_t *memory = malloc(height * stride + PXI_BAND_PADDING + 64);
    if (memory) {
        uint8_t skipped = 64 - (uintptr_t)memory % 64;
        memory += skipped;
        memory[-1] = skipped;
    }
    *band = (pxi_pixels){memory ? memory + PXI_BAND_PADDING : NULL, image->width, height,
                         (ptrdiff_t)stride, image->format};
    return memory || pxi_fail_memory(error);
}

void pxi_band_free(pxi_pixels *band)
{
    if (band->data)
        free(band->data - PXI_BAND_PADDING - band->data[-PXI_BAND_PADDING - 1]);
    band->data = NULL;
}

typedef struct pixels_reader {
    pxi_reader base;
    pxi_pixels pixels;
    void *owned;
} pixels_reader;

static bool copy_rows(pxi_reader *reader, const pxi_pixels *band, pxi_error *error)
{
    (void)error;
    const pxi_pixels *source = &((pixels_reader *)reader)->pixels;
    for (uint32_t y = 0; y < band->height; y++)
        pxi_convert_row(pxi_pixels_row(band, y), band->format,
                        pxi_pixels_row(source, reader->next_row + y), source->format, band->width);
    return true;
}

static void close_pixels_reader(pxi_reader *reader)
{
    free(((pixels_reader *)reader)->owned);
    free(reader);
}

pxi_reader *pxi_reader_of_pixels(const pxi_pixels *pixels, void *owned, pxi_error *error)
{
    pixels_reader *reader = pxi_allocate(1, sizeof *reader, error);
    if (!reader) {
        free(owned);
        return NULL;
    }
    *reader = (pixels_reader){{.read = copy_rows, .close = close_pixels_reader}, *pixels, owned};
    return &reader->base;
}

pxi_reader *pxi_reader_of_whole(const pxi_image *image,
                                bool (*decode)(const pxi_image *image, const pxi_pixels *pixels,
                                               pxi_error *error),
                                pxi_error *error)
{
    pxi_pixels whole;
    if (pxi_pixels_allocate(&whole, image->width, image->height, image->format, error) &&
        decode(image, &whole, error))
        return pxi_reader_of_pixels(&whole, whole.data, error);
    free(whole.data);
    return NULL;
}

pxi_reader *pxi_reader_open(const pxi_image *image, pxi_error *error)
{
    pxi_reader *reader = image->codec ? image->codec->open_reader(image, error)
                                      : pxi_reader_of_pixels(&image->borrowed, NULL, error);
    if (reader)
        reader->image = image;
    return reader;
}

bool pxi_reader_read(pxi_reader *reader, pxi_pixels *band, pxi_error *error)
{
    band->height = PXI_MIN(band->height, reader->image->height - reader->next_row);
    if (band->height > 0 && !reader->read(reader, band, error))
        return false;
    reader->next_row += band->height;
    return true;
}

void pxi_reader_close(pxi_reader *reader)
{
    if (reader)
        reader->close(reader);
}

bool pxi_image_read_bands(const pxi_image *image,
                          bool (*take)(void *context, const pxi_pixels *band, uint32_t top),
                          void *context, pxi_error *error)
{
    pxi_pixels band = {0};
    pxi_reader *reader = pxi_reader_open(image, error);
    bool sound = reader && pxi_band_allocate(&band, image, pxi_band_height(image), error);
    for (uint32_t top = 0; sound && top < image->height; top += band.height) {
        sound = pxi_reader_read(reader, &band, error);
        if (sound && !take(context, &band, top))
            break;
    }
    pxi_band_free(&band);
    pxi_reader_close(reader);
    return sound;
}

typedef struct loading {
    pxi_rectangle kept;
    pxi_format format;
    pxi_pixels *pixels;
    pxi_error *error;
} loading;

// The memory is taken only once a band has come, so that a damaged file is refused cheaply.
static bool keep_band(void *context, const pxi_pixels *band, uint32_t top)
{
    const loading *self = context;
    const pxi_rectangle *kept = &self->kept;
    if (top == 0 &&
        !pxi_pixels_allocate(self->pixels, kept->width, kept->height, self->format, self->error))
        return false;
    size_t left_bytes = kept->x * pxi_format_size(band->format);
    uint32_t end = PXI_MIN(top + band->height, kept->y + kept->height);
    for (uint32_t y = PXI_MAX(top, kept->y); y < end; y++)
        pxi_convert_row(pxi_pixels_row(self->pixels, y - kept->y), self->format,
                        pxi_pixels_row(band, y - top) + left_bytes, band->format, kept->width);
    return true;
}

bool pxi_image_load(const pxi_image *image, const pxi_rectangle *area, pxi_format format,
                    pxi_pixels *pixels, pxi_error *error)
{
    loading self = {area ? *area : (pxi_rectangle){0, 0, image->width, image->height}, format,
                    pixels, error};
    *pixels = (pxi_pixels){0};
    if (!pxi_image_read_bands(image, keep_band, &self, error)) {
        free(pixels->data);
        pixels->data = NULL;
    }
    return pixels->data != NULL;
}
