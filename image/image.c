#include "image/image.h"

#include "base/size.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// TGA has no signature, so it goes last.
static const pxi_codec *const codecs[] = {&pxi_png_codec, &pxi_jpeg_codec, &pxi_bmp_codec,
                                          &pxi_hdr_codec, &pxi_pnm_codec,  &pxi_exr_codec,
                                          &pxi_tga_codec};

static const struct {
    const char *start, *explanation;
} lookalikes[] = {
    {"version https://git-lfs", "this is a Git LFS pointer, not the image; run `git lfs pull`"},
    {"\xef\xbb\xbfversion https://git-lfs", "this is a Git LFS pointer; run `git lfs pull`"},
    {"\x89PNG", "the PNG's signature is truncated or was altered by a conversion of line endings; "
                "in git, mark images as binary"},
    {"GIF8", "GIF is not a supported image format; convert it to PNG"},
    {"RIFF", "WebP is not a supported image format; convert it to PNG"},
    {"II*", "TIFF is not a supported image format; convert it to PNG"},
};

static pxi_image *new_image(const char *name, pxi_error *error)
{
    size_t name_size = strlen(name) + 1;
    pxi_image *image = pxi_allocate(1, sizeof *image + name_size, error);
    if (image) {
        image->name = memcpy(image + 1, name, name_size);
        image->file = -1;
    }
    return image;
}

// A pipe, such as <(git show HEAD:golden.png), can be read only once.
static bool copy_pipe_to_memory(pxi_image *image)
{
    int source = image->file;
    image->file = memfd_create("image", MFD_CLOEXEC);
    char buffer[1 << 14];
    ssize_t count = -1;
    while (image->file >= 0 && (count = read(source, buffer, sizeof buffer)) > 0 &&
           write(image->file, buffer, (size_t)count) == count)
        image->file_size += (uint64_t)count;
    close(source);
    return count == 0;
}

static bool open_file(pxi_image *image, pxi_error *error)
{
    struct stat status;
    image->file = open(image->name, O_RDONLY | O_CLOEXEC);
    if (image->file < 0 || fstat(image->file, &status) != 0)
        return pxi_fail_errno(error, "%s: cannot open", image->name);
    if (S_ISDIR(status.st_mode))
        return pxi_fail(error, "%s: is a directory, not an image", image->name);
    if (S_ISREG(status.st_mode))
        image->file_size = (uint64_t)status.st_size;
    else if (!S_ISFIFO(status.st_mode))
        return pxi_fail(error, "%s: is a device, not an image", image->name);
    else if (!copy_pipe_to_memory(image))
        return pxi_fail_errno(error, "%s: cannot read", image->name);
    return image->file_size > 0 || pxi_fail(error, "%s: the file is empty", image->name);
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    uint8_t start[32] = {0};
    ssize_t size = pread(image->file, start, sizeof start, 0);
    if (size < 0)
        return pxi_fail_errno(error, "%s: cannot read", image->name);
    for (size_t index = 0; index < PXI_COUNT(codecs); index++) {
        image->codec = codecs[index];
        if (image->codec->recognise(start, (size_t)size))
            return image->codec->read_header(image, error);
    }
    for (size_t index = 0; index < PXI_COUNT(lookalikes); index++)
        if (memcmp(start, lookalikes[index].start, strlen(lookalikes[index].start)) == 0)
            return pxi_fail(error, "%s: %s", image->name, lookalikes[index].explanation);
    return pxi_fail(error, "%s: not an image (PNG, EXR, JPEG, BMP, TGA, PNM or Radiance HDR)",
                    image->name);
}

static bool read_layer_header(pxi_image *image, const char *layer, pxi_error *error)
{
    if (layer && !(image->layer = strdup(layer)))
        return pxi_fail_memory(error);
    return read_header(image, error) &&
           (!layer || image->codec == &pxi_exr_codec ||
            pxi_fail(error, "%s: has no layer '%s'; only EXR files have layers", image->name,
                     layer));
}

pxi_image *pxi_image_open(const char *path, pxi_error *error)
{
    return pxi_image_open_layer(path, NULL, error);
}

pxi_image *pxi_image_open_layer(const char *path, const char *layer, pxi_error *error)
{
    if (!path) {
        pxi_fail(error, "the image's path is NULL");
        return NULL;
    }
    pxi_image *image = new_image(path, error);
    if (image && open_file(image, error) && read_layer_header(image, layer, error))
        return image;
    pxi_image_close(image);
    return NULL;
}

static bool borrow(pxi_image *image, pxi_pixels pixels, pxi_error *error)
{
    if (!pixels.data)
        return pxi_fail(error, "%s: the pixel pointer is NULL", image->name);
    if (!pxi_format_is_known(pixels.format))
        return pxi_fail(error, "%s: unknown pixel format %d", image->name, (int)pixels.format);
    if (!pxi_image_set_size(image, pixels.width, pixels.height, error))
        return false;
    ptrdiff_t row_size = (ptrdiff_t)(pixels.width * pxi_format_size(pixels.format));
    ptrdiff_t longest = PTRDIFF_MAX / 2 / pixels.height;
    if (pixels.stride == 0)
        pixels.stride = row_size;
    if (pixels.stride > longest || pixels.stride < -longest || labs(pixels.stride) < row_size)
        return pxi_fail(error, "%s: a stride of %td bytes does not suit rows of %td bytes",
                        image->name, pixels.stride, row_size);
    image->format = pixels.format;
    image->borrowed = pixels;
    return true;
}

pxi_image *pxi_image_wrap(const void *top_row, uint32_t width, uint32_t height, ptrdiff_t stride,
                          pxi_format format, pxi_error *error)
{
    pxi_image *image = new_image("image in memory", error);
    pxi_pixels pixels = {(uint8_t *)top_row, width, height, stride, format};
    if (image && borrow(image, pixels, error))
        return image;
    pxi_image_close(image);
    return NULL;
}

void pxi_image_close(pxi_image *image)
{
    if (!image)
        return;
    if (image->file >= 0)
        close(image->file);
    free(image->layer);
    free(image->layout.channels);
    free(image->layout.others);
    free(image);
}

uint32_t pxi_image_width(const pxi_image *image)
{
    return image ? image->width : 0;
}

uint32_t pxi_image_height(const pxi_image *image)
{
    return image ? image->height : 0;
}

bool pxi_image_set_size(pxi_image *image, uint64_t width, uint64_t height, pxi_error *error)
{
    image->width = (uint32_t)width;
    image->height = (uint32_t)height;
    return pxi_check_dimensions(image->name, width, height, error);
}

bool pxi_image_still_is(const pxi_image *image, uint64_t width, uint64_t height, pxi_format format,
                        pxi_error *error)
{
    return (width == image->width && height == image->height && format == image->format) ||
           pxi_fail(error, "%s: the file changed while it was being read", image->name);
}
