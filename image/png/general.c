// Reads any PNG through libpng, as RGBA at its full depth.
#include "base/size.h"
#include "image/bytes.h"
#include "image/png/layout.h"
#include "image/png/readers.h"

#include <stdlib.h>

typedef struct general_reader {
    pxi_reader base;
    pxi_libpng session;
    int passes;
    pxi_png_layout layout; // only with a palette
} general_reader;

static bool set_transformations(general_reader *reader)
{
    png_structp png = reader->session.png;
    if (setjmp(png_jmpbuf(png)))
        return false;
    if (png_get_color_type(png, reader->session.info) == PNG_COLOR_TYPE_PALETTE) {
        // libpng would turn an index past the end of the palette into black, and say nothing.
        pxi_png_get_layout(&reader->layout, &reader->session);
    } else if (reader->base.image->format != PXI_FORMAT_RGB8) {
        png_set_expand(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
        if (PXI_LITTLE_ENDIAN)
            png_set_swap(png);
    }
    reader->passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader->session.info);
    // The file may have been rewritten since its header was read.
    const pxi_image *image = reader->base.image;
    size_t row_size = reader->layout.palette_size ? reader->layout.row_size
                                                  : image->width * pxi_format_size(image->format);
    if (png_get_image_width(png, reader->session.info) != image->width ||
        png_get_rowbytes(png, reader->session.info) != row_size ||
        (reader->layout.palette_size && image->format != PXI_FORMAT_RGBA8))
        png_error(png, "the file changed while it was being read");
    return true;
}

static void decode_rows(general_reader *reader, const pxi_pixels *rows)
{
    for (int pass = 0; pass < reader->passes; pass++)
        for (uint32_t y = 0; y < rows->height; y++)
            png_read_row(reader->session.png, pxi_pixels_row(rows, y), NULL);
    if (reader->base.next_row + rows->height == reader->base.image->height)
        png_read_end(reader->session.png, reader->session.info);
}

static bool read_band(pxi_reader *base, const pxi_pixels *band, pxi_error *error)
{
    general_reader *reader = (general_reader *)base;
    reader->session.error = error;
    if (setjmp(png_jmpbuf(reader->session.png)))
        return false;
    decode_rows(reader, band);
    for (uint32_t y = 0; reader->layout.palette_size && y < band->height; y++)
        if (!pxi_png_expand_row(&reader->layout, pxi_pixels_row(band, y), pxi_pixels_row(band, y),
                                error))
            return false;
    return true;
}

static void close_reader(pxi_reader *base)
{
    pxi_libpng_close(&((general_reader *)base)->session);
    free(base);
}

// No row of an interlaced file is complete before the last pass.
static pxi_reader *decode_whole(pxi_reader *reader, pxi_error *error)
{
    const pxi_image *image = reader->image;
    pxi_pixels whole;
    if (pxi_pixels_allocate(&whole, image->width, image->height, image->format, error) &&
        read_band(reader, &whole, error))
        return pxi_reader_of_pixels(&whole, whole.data, error);
    free(whole.data);
    return NULL;
}

pxi_reader *pxi_png_open_general(const pxi_image *image, pxi_error *error)
{
    general_reader *reader = pxi_allocate(1, sizeof *reader, error);
    if (!reader)
        return NULL;
    reader->base = (pxi_reader){.image = image, .read = read_band, .close = close_reader};
    bool ready = pxi_libpng_open(&reader->session, image, error) && set_transformations(reader);
    if (ready && reader->passes == 1)
        return &reader->base;
    pxi_reader *whole = ready ? decode_whole(&reader->base, error) : NULL;
    close_reader(&reader->base);
    return whole;
}
