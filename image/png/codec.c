// Reads a PNG's header and metadata, and picks its reader.
#include "image/png/chunks.h"
#include "image/png/libpng.h"
#include "image/png/metadata.h"
#include "image/png/readers.h"

#include <string.h>

#define DEFLATE_WITH_FULL_WINDOW 0x78

static void read_renderer(png_structp png, png_infop info, pxi_image *image)
{
    png_textp texts;
    for (int index = png_get_text(png, info, &texts, NULL); index-- > 0;)
        if (strcmp(texts[index].key, PXI_PNG_RENDERER_KEY) == 0)
            snprintf(image->renderer, sizeof image->renderer, "%s", texts[index].text);
}

static bool describe(png_structp png, png_infop info, pxi_image *image, pxi_error *error)
{
    int type = png_get_color_type(png, info), depth = png_get_bit_depth(png, info);
    bool rgb = type == PNG_COLOR_TYPE_RGB && !png_get_valid(png, info, PNG_INFO_tRNS);
    image->format = depth == 16 ? PXI_FORMAT_RGBA16 : rgb ? PXI_FORMAT_RGB8 : PXI_FORMAT_RGBA8;
    image->plain_png &= depth == 8 && (rgb || type == PNG_COLOR_TYPE_RGBA) &&
                        png_get_interlace_type(png, info) == PNG_INTERLACE_NONE;
    if (type & PNG_COLOR_MASK_ALPHA || png_get_valid(png, info, PNG_INFO_tRNS))
        pxi_metadata_state(&image->metadata, PXI_METADATA_ALPHA, PXI_ALPHA_STRAIGHT);
    read_renderer(png, info, image);
    return pxi_image_set_size(image, png_get_image_width(png, info),
                              png_get_image_height(png, info), error);
}

// ISA-L does not hold distances to a smaller declared window, so such files are left to libpng.
static bool check_window(pxi_image *image, pxi_error *error)
{
    pxi_png_chunks chunks;
    uint8_t method = 0;
    size_t size;
    bool sound = pxi_png_chunks_open(&chunks, image, error) &&
                 pxi_png_chunks_read(&chunks, &method, 1, &size, error);
    pxi_png_chunks_close(&chunks);
    image->plain_png = method == DEFLATE_WITH_FULL_WINDOW;
    return sound;
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    // Our walk goes first: libpng allocates what a chunk claims before it finds the file too short.
    if (!check_window(image, error))
        return false;
    pxi_libpng session;
    bool sound = pxi_libpng_open(&session, image, error) &&
                 describe(session.png, session.info, image, error) &&
                 pxi_png_read_metadata(image, error);
    pxi_libpng_close(&session);
    return sound;
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    return image->plain_png ? pxi_png_open_fast(image, error) : pxi_png_open_general(image, error);
}

const pxi_codec pxi_png_codec = {.read_header = read_header, .open_reader = open_reader};
