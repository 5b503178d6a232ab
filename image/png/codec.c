// Reads a PNG's header and metadata, and picks its reader.
#include "image/png/chunks.h"
#include "image/png/layout.h"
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

static bool describe(const pxi_libpng *session, pxi_image *image, pxi_error *error)
{
    png_structp png = session->png;
    png_infop info = session->info;
    image->format = pxi_png_format(session);
    image->plain_png &=
        !pxi_png_has_colour_key(session) && png_get_interlace_type(png, info) == PNG_INTERLACE_NONE;
    if (png_get_color_type(png, info) & PNG_COLOR_MASK_ALPHA ||
        png_get_valid(png, info, PNG_INFO_tRNS))
        pxi_metadata_state(&image->metadata, PXI_METADATA_ALPHA, PXI_ALPHA_STRAIGHT);
    read_renderer(png, info, image);
    return pxi_image_set_size(image, png_get_image_width(png, info),
                              png_get_image_height(png, info), error);
}

// Our inflater does not hold distances to a smaller declared window, so libpng gets such files.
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
    bool sound = pxi_libpng_open(&session, image, error) && describe(&session, image, error) &&
                 pxi_png_read_metadata(image, error);
    pxi_libpng_close(&session);
    return sound;
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    return image->plain_png ? pxi_png_open_fast(image, error) : pxi_png_open_general(image, error);
}

const pxi_codec pxi_png_codec = {.read_header = read_header, .open_reader = open_reader};
