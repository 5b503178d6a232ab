// Reads WebP. libwebp decodes the pixels, and the chunks around them are read here.
#include "base/optional.h"
#include "base/size.h"
#include "image/bytes.h"
#include "image/image.h"
#include "image/library.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <webp/decode.h>

#define FUNCTIONS(EACH)                 \
    EACH(WebPInitDecoderConfigInternal) \
    EACH(WebPGetFeaturesInternal)       \
    EACH(WebPDecode)

enum {
    CHUNK_HEADER_SIZE = 8, // a name and a length
    FILE_HEADER_SIZE = 12,
};

typedef struct webp_file {
    const pxi_image *image;
    struct {
        FUNCTIONS(PXI_POINTER_TO)
    } library;
    WebPDecoderConfig config;
    uint8_t *bytes;
    size_t size;
} webp_file;

static bool check_status(const webp_file *self, VP8StatusCode status, pxi_error *error)
{
    if (status == VP8_STATUS_OK)
        return true;
    // The library calls the file damaged after some of its allocations fail.
    if (status == VP8_STATUS_OUT_OF_MEMORY || errno == ENOMEM)
        return pxi_fail_memory(error);
    bool cut = status == VP8_STATUS_NOT_ENOUGH_DATA || status == VP8_STATUS_SUSPENDED;
    return pxi_image_fail_damaged(
        self->image, cut ? "its image data is truncated" : "its image data is invalid", error);
}

// The caller frees the bytes whatever this returns.
static bool open_file(webp_file *self, const pxi_image *image, pxi_error *error)
{
    *self = (webp_file){.image = image};
    uint8_t head[FILE_HEADER_SIZE];
    if (!pxi_load_library(PXI_LIBRARY_OF_WEBP, FUNCTIONS(PXI_NAME_OF), &self->library, image->name,
                          error) ||
        !pxi_image_read_at(image, 0, head, sizeof head, error))
        return false;
    if (!self->library.WebPInitDecoderConfigInternal(&self->config, WEBP_DECODER_ABI_VERSION))
        return pxi_fail(error, "%s: needs another version of " PXI_LIBRARY_OF_WEBP, image->name);
    self->size = (size_t)pxi_little32(head + 4) + CHUNK_HEADER_SIZE;
    if (!(self->bytes = pxi_image_read_part(image, 0, self->size, error)))
        return false;
    errno = 0;
    VP8StatusCode status = self->library.WebPGetFeaturesInternal(
        self->bytes, self->size, &self->config.input, WEBP_DECODER_ABI_VERSION);
    return check_status(self, status, error) &&
           (!self->config.input.has_animation ||
            pxi_image_refuse(image, &(pxi_conversion)PXI_MAGICK("webp", " -coalesce"), error,
                             "animated WebP"));
}

static bool read_chunks(const webp_file *self, pxi_metadata *metadata, pxi_error *error)
{
    unsigned pictures = 0;
    for (size_t at = FILE_HEADER_SIZE, size; at < self->size; at += size + size % 2) {
        const uint8_t *name = self->bytes + at;
        at += CHUNK_HEADER_SIZE;
        if (at > self->size || (size = pxi_little32(name + 4)) > self->size - at)
            return pxi_image_fail_damaged(self->image, "a chunk is truncated", error);
        pictures += memcmp(name, "VP8 ", 4) == 0 || memcmp(name, "VP8L", 4) == 0 ||
                    memcmp(name, "ANMF", 4) == 0;
        if (memcmp(name, "EXIF", 4) == 0 && metadata->orientation == 1)
            pxi_metadata_read_exif(metadata, self->bytes + at, size);
        if (memcmp(name, "ICCP", 4) == 0 &&
            !pxi_metadata_copy_profile(metadata, self->bytes + at, size, error))
            return false;
    }
    return pictures == 1 ||
           pxi_image_fail_damaged(self->image, "it does not hold exactly one picture", error);
}

static bool read_header(pxi_image *image, pxi_error *error)
{
    enum {
        LOSSLESS = 2
    };
    webp_file self;
    const WebPBitstreamFeatures *found = &self.config.input;
    bool sound =
        open_file(&self, image, error) &&
        pxi_image_set_size(image, (uint64_t)found->width, (uint64_t)found->height, error) &&
        read_chunks(&self, &image->metadata, error) &&
        pxi_image_check_no_second(image, self.size, error);
    image->format = PXI_FORMAT_RGBA8;
    image->lossy = found->format != LOSSLESS;
    if (found->has_alpha)
        pxi_metadata_state(&image->metadata, PXI_METADATA_ALPHA, PXI_ALPHA_STRAIGHT);
    free(self.bytes);
    return sound;
}

static bool decode(const pxi_image *image, const pxi_pixels *pixels, pxi_error *error)
{
    webp_file self;
    WebPDecoderConfig *config = &self.config;
    bool sound = open_file(&self, image, error) &&
                 pxi_image_still_is(image, (uint64_t)config->input.width,
                                    (uint64_t)config->input.height, image->format, error);
    config->output.colorspace = MODE_RGBA;
    config->output.is_external_memory = 1;
    config->output.u.RGBA = (WebPRGBABuffer){pixels->data, (int)pixels->stride,
                                             (size_t)pixels->stride * pixels->height};
    sound =
        sound && check_status(&self, self.library.WebPDecode(self.bytes, self.size, config), error);
    free(self.bytes);
    return sound;
}

static pxi_reader *open_reader(const pxi_image *image, pxi_error *error)
{
    return pxi_reader_of_whole(image, decode, error);
}

const pxi_codec pxi_webp_codec = {.read_header = read_header, .open_reader = open_reader};
