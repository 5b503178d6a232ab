#include "image/png/layout.h"

#include "base/size.h"
#include "image/bytes.h"
#include "image/png/chunks.h"

#include <string.h>

bool pxi_png_has_colour_key(const pxi_libpng *session)
{
    return png_get_valid(session->png, session->info, PNG_INFO_tRNS) &&
           png_get_color_type(session->png, session->info) != PNG_COLOR_TYPE_PALETTE;
}

pxi_format pxi_png_format(const pxi_libpng *session)
{
    if (png_get_bit_depth(session->png, session->info) == 16)
        return PXI_FORMAT_RGBA16;
    bool is_rgb = png_get_color_type(session->png, session->info) == PNG_COLOR_TYPE_RGB;
    return is_rgb && !pxi_png_has_colour_key(session) ? PXI_FORMAT_RGB8 : PXI_FORMAT_RGBA8;
}

static void keep_palette(pxi_png_layout *layout, const pxi_libpng *session)
{
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    int count = 0, alpha_count = 0;
    png_get_PLTE(session->png, session->info, &colours, &count);
    png_get_tRNS(session->png, session->info, &alphas, &alpha_count, NULL);
    for (int index = 0; index < count; index++) {
        memcpy(layout->palette[index], &colours[index], 3);
        layout->palette[index][3] = index < alpha_count ? alphas[index] : 255;
    }
    layout->palette_size = (unsigned)count;
}

static void list_greys(pxi_png_layout *layout)
{
    layout->palette_size = 1U << layout->depth;
    for (unsigned index = 0; index < layout->palette_size; index++) {
        memset(layout->palette[index], (int)(index * 255 / (layout->palette_size - 1)), 3);
        layout->palette[index][3] = 255;
    }
}

// The file has the high byte of a sample first.
static pxi_recipe recipe_for(unsigned channels, unsigned sample_size)
{
    pxi_recipe recipe = {.from_size = channels * sample_size, .to_size = 4 * sample_size};
    for (unsigned at = 0; at < recipe.to_size; at++) {
        bool is_alpha = at / sample_size == 3;
        unsigned channel = is_alpha ? channels - 1 : channels < 3 ? 0 : at / sample_size;
        unsigned byte = (at + PXI_LITTLE_ENDIAN) % sample_size;
        recipe.sources[at] =
            is_alpha && channels % 2 ? PXI_FULL_BYTE : (uint8_t)(channel * sample_size + byte);
    }
    return recipe;
}

void pxi_png_get_layout(pxi_png_layout *layout, const pxi_libpng *session)
{
    const pxi_image *image = session->image;
    unsigned depth = png_get_bit_depth(session->png, session->info);
    unsigned channels = png_get_channels(session->png, session->info);
    *layout = (pxi_png_layout){.image = image,
                               .row_size = png_get_rowbytes(session->png, session->info),
                               .pixel_size = pxi_divide_up((size_t)channels * depth, 8),
                               .depth = depth,
                               .is_image_format = depth == 8 && channels >= 3};
    if (png_get_color_type(session->png, session->info) == PNG_COLOR_TYPE_PALETTE)
        keep_palette(layout, session);
    else if (depth < 8)
        list_greys(layout);
    else
        layout->recipe = recipe_for(channels, depth / 8);
}

bool pxi_png_read_layout(pxi_png_layout *layout, const pxi_image *image, pxi_error *error)
{
    pxi_libpng session;
    bool sound = pxi_libpng_open(&session, image, error) &&
                 pxi_image_still_is(image, png_get_image_width(session.png, session.info),
                                    png_get_image_height(session.png, session.info),
                                    pxi_png_format(&session), error) &&
                 (!pxi_png_has_colour_key(&session) || pxi_image_fail_changed(image, error));
    if (sound)
        pxi_png_get_layout(layout, &session);
    pxi_libpng_close(&session);
    return sound;
}

// Works from the end of the row, so that no index is overwritten before it has been looked up.
PXI_INLINE bool look_up(const pxi_png_layout *layout, uint8_t *row, const uint8_t *stored,
                        unsigned depth)
{
    const unsigned count = layout->palette_size;
    for (size_t x = layout->image->width; x-- > 0;) {
        unsigned index = stored[x * depth / 8] >> (8 - depth - x * depth % 8) & ((1U << depth) - 1);
        if (index >= count)
            return false;
        memcpy(row + 4 * x, layout->palette[index], 4);
    }
    return true;
}

bool pxi_png_expand_row(const pxi_png_layout *layout, uint8_t *row, const uint8_t *stored,
                        pxi_error *error)
{
    if (layout->recipe.to_size) {
        pxi_image_kernels_in_use()->rearrange(row, stored, layout->image->width, &layout->recipe);
        return true;
    }
    return (layout->depth == 8 ? look_up(layout, row, stored, 8)
                               : look_up(layout, row, stored, layout->depth)) ||
           pxi_png_fail(layout->image, "a pixel is not in the palette", error);
}
