// What takes the place of the code whose library this build lacks.
#include "base/optional.h"
#include "image/exr.h"
#include "image/image.h"
#include "image/metadata/colour_space.h"

#if !PXI_HAVE_JPEG
const pxi_codec pxi_jpeg_codec = {.absence = PXI_WITHOUT_JPEG};
#endif

#if !PXI_HAVE_ICC
bool pxi_measure_profile(const uint8_t *data, size_t size, const char *file,
                         pxi_colour_space *space, pxi_error *error)
{
    (void)data, (void)size, (void)space;
    return pxi_fail(error, "%s: its ICC profile cannot be compared: " PXI_WITHOUT_ICC, file);
}
#endif

#if !PXI_HAVE_TIFF
const pxi_codec pxi_tiff_codec = {.absence = PXI_WITHOUT_TIFF};
#endif

#if !PXI_HAVE_WEBP
const pxi_codec pxi_webp_codec = {.absence = PXI_WITHOUT_WEBP};
#endif

#if !PXI_HAVE_EXR
const pxi_codec pxi_exr_codec = {.absence = PXI_WITHOUT_EXR};

bool pxi_exr_write(const pxi_pixels *pixels, const char *path, const pxi_exr_options *options,
                   pxi_error *error)
{
    (void)pixels, (void)options;
    return pxi_fail(error, "%s: a float image is saved as EXR, but " PXI_WITHOUT_EXR, path);
}

bool pxi_image_view_others(const pxi_image *image, size_t first, size_t count, pxi_image *view,
                           pxi_error *error)
{
    (void)first, (void)count, (void)view;
    return pxi_fail(error, "%s: " PXI_WITHOUT_EXR, image->name);
}

bool pxi_image_view_level(const pxi_image *image, int across, int down, pxi_image *view,
                          pxi_error *error)
{
    (void)across, (void)down, (void)view;
    return pxi_fail(error, "%s: " PXI_WITHOUT_EXR, image->name);
}
#endif
