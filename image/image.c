#include "image/image.h"

#include "base/os/files.h"
#include "base/os/text.h"
#include "base/size.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static pxi_image *new_image(const char *name, pxi_error *error)
{
    size_t name_size = strlen(name) + 1;
    pxi_image *image = pxi_allocate(1, sizeof *image + name_size, error);
    if (image) {
        image->name = memcpy(image + 1, name, name_size);
        image->file = -1;
        image->metadata = PXI_NO_METADATA;
    }
    return image;
}

// A pipe, such as <(git show HEAD:golden.png), can be read only once.
static bool copy_pipe_to_memory(pxi_image *image)
{
    int source = image->file;
    image->file = pxi_create_memory_file();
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

static bool is_lfs_pointer(const uint8_t *start)
{
    static const char words[] = "version https://git-lfs", byte_order_mark[] = "\xef\xbb\xbf";
    return pxi_bytes_contain(start, strlen(byte_order_mark) + strlen(words), words);
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    uint8_t start[PXI_FILE_START_SIZE] = {0};
    ssize_t size = pread(image->file, start, sizeof start, 0);
    if (size < 0)
        return pxi_fail_errno(error, "%s: cannot read", image->name);
    if (is_lfs_pointer(start))
        return pxi_fail(error, "%s: this is a Git LFS pointer, not the image; run `git lfs pull`",
                        image->name);
    const pxi_file_type *found = pxi_file_type_by_content(start, (size_t)size);
    const pxi_file_type *named = pxi_file_type_by_name(image->name);
    bool by_name = !found || (named && named->resembles && named->resembles == found->codec);
    image->type = by_name ? named : found;
    if (image->type && !image->type->codec)
        return pxi_image_refuse(image, &image->type->conversion, error, "%s files",
                                image->type->name);
    if (!found)
        return pxi_fail(error, "%s: not an image in any known format", image->name);
    if (found->codec->absence)
        return pxi_fail(error, "%s: %s files cannot be read: %s", image->name, found->name,
                        found->codec->absence);
    image->codec = found->codec;
    return image->codec->read_header(image, error);
}

static bool read_layer_header(pxi_image *image, const char *layer, pxi_error *error)
{
    if (layer && !(image->layer = strdup(layer)))
        return pxi_fail_memory(error);
    return read_header(image, error) &&
           (!layer || image->codec == &pxi_exr_codec || strcasecmp(layer, "rgba") == 0 ||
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
    free(image->metadata.colour.profile);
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

void pxi_image_set_renderer(pxi_image *image, const char *renderer)
{
    if (image)
        snprintf(image->renderer, sizeof image->renderer, "%s", renderer ? renderer : "");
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
           pxi_image_fail_changed(image, error);
}
