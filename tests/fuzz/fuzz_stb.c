// JPEG, BMP, TGA and Radiance HDR: stb_image, behind the guards that it is given here.
#include "tests/fuzz/support.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pxi_image *image = fuzz_open_image(data, size, NULL);
    pxi_pixels pixels;
    pxi_error error;
    if (image && fuzz_decode(image, &pixels, &error))
        free(pixels.data);
    pxi_image_close(image);
    return 0;
}
