// Writes an image as a golden.
#include "golden/store.h"

#include "base/file.h"
#include "golden/basis.h"
#include "image/exr.h"
#include "image/png/write.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *pxi_golden_extension(const pxi_image *image)
{
    bool is_float = image->format == PXI_FORMAT_RGBA_FLOAT;
    if (!image->type)
        return is_float ? ".exr" : ".png";
    bool as_it_is = is_float || image->lossy || image->metadata.needs_own_file;
    return as_it_is ? image->type->extensions[0] : ".png";
}

static bool is_opaque(const pxi_pixels *pixels)
{
    if (pxi_format_channels(pixels->format) < 4)
        return true;
    size_t size = pxi_format_size(pixels->format);
    for (uint32_t y = 0; y < pixels->height; y++)
        for (size_t x = 1; x <= pixels->width; x++)
            if (memcmp(pxi_pixels_row(pixels, y) + x * size - size / 4, "\xff\xff", size / 4) != 0)
                return false;
    return true;
}

static bool encode(const pxi_image *image, const char *renderer, char **bytes, size_t *size,
                   pxi_error *error)
{
    FILE *memory = open_memstream(bytes, size);
    if (!memory)
        return pxi_fail_memory(error);
    pxi_pixels pixels;
    pxi_png_options options = {
        .renderer = renderer, .metadata = &image->metadata, .for_keeping = true};
    bool sound = pxi_image_load(image, NULL, image->format, &pixels, error);
    // A bitmap whose alpha later falls to 0 everywhere reads as opaque, and fails only against a
    // golden that still has an alpha channel.
    bool needs_alpha = image->codec == &pxi_bmp_codec &&
                       strcmp(image->metadata.stated[PXI_METADATA_ALPHA], PXI_ALPHA_STRAIGHT) == 0;
    options.drop_alpha = sound && !needs_alpha && is_opaque(&pixels);
    sound = sound && pxi_png_write_stream(&pixels, memory, &options, error);
    free(pixels.data);
    bool whole = !ferror(memory);
    whole &= fclose(memory) == 0 && *bytes;
    return sound && (whole || pxi_fail_memory(error));
}

static bool write_png(const pxi_image *image, const char *renderer, FILE *to, pxi_error *error)
{
    char *bytes = NULL;
    size_t size = 0;
    bool sound = encode(image, renderer, &bytes, &size, error);
    // A file that is already smaller, such as one with a palette, is kept as it is.
    bool as_it_is = image->codec == &pxi_png_codec &&
                    (image->metadata.needs_own_file ||
                     (image->file_size <= size && strcmp(renderer, image->renderer) == 0));
    if (sound && as_it_is)
        sound = pxi_image_copy_file(image, to, error);
    else if (sound)
        fwrite(bytes, 1, size, to);
    free(bytes);
    return sound;
}

static bool write_file(const pxi_image *image, const char *renderer, bool as_png, FILE *to,
                       pxi_error *error)
{
    return as_png ? write_png(image, renderer, to, error) : pxi_image_copy_file(image, to, error);
}

static bool write_with_basis(const pxi_image *image, const char *renderer, bool as_png,
                             const pxi_basis *basis, FILE *to, pxi_error *error)
{
    char *bytes = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&bytes, &size);
    if (!memory)
        return pxi_fail_memory(error);
    bool sound = write_file(image, renderer, as_png, memory, error), whole = !ferror(memory);
    whole &= fclose(memory) == 0 && bytes;
    sound = sound && (whole || pxi_fail_memory(error));
    if (sound)
        pxi_basis_write(basis, bytes, size, to);
    free(bytes);
    return sound;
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
    bool written = (basis ? write_with_basis(image, renderer, as_png, basis, output.stream, error)
                          : write_file(image, renderer, as_png, output.stream, error)) &&
                   pxi_output_commit(&output, error);
    pxi_output_discard(&output);
    return written;
}

bool pxi_image_is_blank(const pxi_image *image, bool *blank, pxi_error *error)
{
    pxi_pixels pixels;
    bool loaded = pxi_image_load(image, NULL, image->format, &pixels, error);
    size_t size = pxi_format_size(image->format);
    // The rows are packed, so one colour means that they equal themselves moved along by a pixel.
    *blank = loaded && memcmp(pixels.data, pixels.data + size,
                              ((size_t)pixels.width * pixels.height - 1) * size) == 0;
    free(pixels.data);
    return loaded;
}
