// The formats without a target of their own, and the meaning of any file's colour tags.
#include "tests/fuzz/support.h"

#include "image/metadata/colour_space.h"

#include <stdlib.h>

static void check_tags_equal_themselves(const pxi_image *image)
{
    pxi_colour_space *space = calloc(1, sizeof *space);
    pxi_error error;
    REQUIRE(space && pxi_colour_space_of(&image->metadata.colour, image->name, space, &error));
    REQUIRE(image->metadata.colour.profile ||
            (pxi_same_transfer(&space->transfer, &space->transfer) &&
             pxi_same_primaries(&space->primaries, &space->primaries)));
    free(space);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pxi_image *image = fuzz_open_image(data, size, NULL);
    pxi_pixels pixels;
    pxi_error error;
    if (image)
        check_tags_equal_themselves(image);
    if (image && fuzz_decode(image, &pixels, &error))
        free(pixels.data);
    pxi_image_close(image);
    return 0;
}
