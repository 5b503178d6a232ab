// Writes an image as a golden.
#include "golden/store.h"

#include "base/file.h"
#include "golden/basis.h"
#include "image/exr.h"
#include "image/png/write.h"

#include <string.h>
#include <strings.h>
#include <unistd.h>

const char *pxi_golden_extension(const pxi_image *image)
{
    bool is_float = image->format == PXI_FORMAT_RGBA_FLOAT;
    if (!image->type)
        return is_float ? ".exr" : ".png";
    bool as_it_is = is_float || image->lossy || image->metadata.needs_own_file;
    return as_it_is ? image->type->extensions[0] : ".png";
}

static bool check_opaque(void *context, const pxi_pixels *band, uint32_t top)
{
    (void)top;
    size_t size = pxi_format_size(band->format);
    uint8_t all = UINT8_MAX;
    for (uint32_t y = 0; y < band->height; y++) {
        const uint8_t *row = pxi_pixels_row(band, y);
        for (size_t end = size; end <= band->width * size; end += size)
            all &= row[end - 1] & row[end - size / 4];
    }
    return *(bool *)context = all == UINT8_MAX;
}

static bool encode(const pxi_image *image, const char *renderer, const pxi_basis *basis, FILE *to,
                   pxi_error *error)
{
    pxi_png_options options = {.renderer = renderer, .metadata = &image->metadata};
    if (basis)
        options.text = pxi_basis_as_text(basis);
    // A bitmap whose alpha later falls to 0 everywhere reads as opaque, and fails only against a
    // golden that still has an alpha channel.
    bool needs_alpha = image->codec == &pxi_bmp_codec &&
                       strcmp(image->metadata.stated[PXI_METADATA_ALPHA], PXI_ALPHA_STRAIGHT) == 0;
    return (needs_alpha || pxi_format_channels(image->format) < 4 ||
            pxi_image_read_bands(image, check_opaque, &options.drop_alpha, error)) &&
           pxi_png_write_image(image, to, &options, error);
}

static bool copy(const pxi_image *image, const pxi_basis *basis, FILE *to, pxi_error *error)
{
    return basis ? pxi_basis_copy_file(basis, image, to, error)
                 : pxi_image_copy_file(image, to, error);
}

static bool write_png(const pxi_image *image, const char *renderer, const pxi_basis *basis,
                      const pxi_output *output, pxi_error *error)
{
    FILE *to = output->stream;
    bool is_png = image->codec == &pxi_png_codec;
    if (is_png && image->metadata.needs_own_file)
        return copy(image, basis, to, error);
    if (!encode(image, renderer, basis, to, error))
        return false;
    // A file that is already smaller, such as one with a palette, is kept as it is.
    off_t as_it_is = (off_t)image->file_size + (basis ? PXI_BASIS_CHUNK_SIZE : 0);
    if (!is_png || strcmp(renderer, image->renderer) != 0 || ftello(to) < as_it_is)
        return true;
    if (fseeko(to, 0, SEEK_SET) != 0 || ftruncate(fileno(to), 0) != 0)
        return pxi_fail_errno(error, "%s: cannot write", output->path);
    return copy(image, basis, to, error);
}

bool pxi_golden_write(const pxi_image *image, const char *renderer, const pxi_basis *basis,
                      const char *path, pxi_error *error)
{
    bool as_png = strcasecmp(pxi_image_extension(path), ".png") == 0 &&
                  image->format != PXI_FORMAT_RGBA_FLOAT;
    if (!pxi_make_parent_directories(path, error))
        return false;
    if (!as_png && !image->codec)
        return pxi_exr_write(&image->borrowed, path,
                             &(pxi_exr_options){.renderer = renderer, .for_keeping = true}, error);
    pxi_output output;
    if (!pxi_output_open_own(&output, path, error))
        return false;
    output.durable = true;
    bool written = (as_png ? write_png(image, renderer, basis, &output, error)
                           : copy(image, basis, output.stream, error)) &&
                   pxi_output_commit(&output, error);
    pxi_output_discard(&output);
    return written;
}

typedef struct blank_search {
    uint8_t colour[4 * sizeof(float)]; // of the first pixel
    bool *blank;
    bool reads_all;
} blank_search;

static bool check_blank(void *context, const pxi_pixels *band, uint32_t top)
{
    blank_search *self = context;
    size_t size = pxi_format_size(band->format);
    if (top == 0)
        memcpy(self->colour, band->data, size);
    // A row of one colour equals itself moved along by a pixel.
    for (uint32_t y = 0; *self->blank && y < band->height; y++) {
        const uint8_t *row = pxi_pixels_row(band, y);
        *self->blank = memcmp(row, self->colour, size) == 0 &&
                       memcmp(row, row + size, (band->width - 1) * size) == 0;
    }
    return *self->blank || self->reads_all;
}

static bool find_blank(const pxi_image *image, bool reads_all, bool *blank, pxi_error *error)
{
    *blank = true;
    blank_search self = {.blank = blank, .reads_all = reads_all};
    bool sound = pxi_image_read_bands(image, check_blank, &self, error);
    *blank &= sound;
    return sound;
}

bool pxi_image_is_blank(const pxi_image *image, bool *blank, pxi_error *error)
{
    return find_blank(image, true, blank, error);
}

bool pxi_checked_image_is_blank(const pxi_image *image, bool *blank, pxi_error *error)
{
    return find_blank(image, false, blank, error);
}
