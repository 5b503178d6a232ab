// The readers of the Netpbm family. A file that is cut short must not be read as another image.
#include "tests/fuzz/support.h"

#include <stdlib.h>
#include <string.h>

static bool decode(const void *data, size_t size, pxi_pixels *pixels)
{
    pxi_error error;
    pxi_image *image =
        size && *(const char *)data == 'P' ? fuzz_open_image(data, size, NULL) : NULL;
    bool decoded = image && (image->codec == &pxi_pnm_codec || image->codec == &pxi_pfm_codec) &&
                   fuzz_decode(image, pixels, &error);
    pxi_image_close(image);
    return decoded;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pxi_pixels whole, cut;
    if (!decode(data, size, &whole))
        return 0;
    // Only in the text formats can a cut file be sound and different: 25 for 255.
    bool binary = data[1] > '3';
    if (binary && decode(data, size - 1, &cut)) {
        REQUIRE(cut.stride == whole.stride && cut.height == whole.height);
        REQUIRE(memcmp(cut.data, whole.data, (size_t)whole.stride * whole.height) == 0);
        free(cut.data);
    }
    free(whole.data);
    return 0;
}
