// The EXR reader. The first byte chooses a layer.
#include "base/size.h"
#include "tests/fuzz/support.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const layers[] = {NULL, "light", "Z", "second.light"};
    if (size < 5 || memcmp(data + 1, "\x76\x2f\x31\x01", 4) != 0)
        return 0;
    pxi_image *image = fuzz_open_image(data + 1, size - 1, layers[data[0] % PXI_COUNT(layers)]);
    pxi_pixels pixels;
    pxi_error error;
    if (image && fuzz_decode(image, &pixels, &error))
        free(pixels.data);
    pxi_image_close(image);
    return 0;
}
