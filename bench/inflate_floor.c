// Inflates a PNG's image data with ISA-L and does nothing else: no filters and no Adler-32.
// No reader built on it can be faster than this.
#include "image/png/chunks.h"

#include <isa-l/igzip_lib.h>

int main(int argc, char **argv)
{
    static uint8_t input[128 << 10], output[256 << 10];
    static struct inflate_state inflater;
    pxi_error error = {"usage: inflate-floor FILE.png"};
    pxi_image *image = argc == 2 ? pxi_image_open(argv[1], &error) : NULL;
    pxi_png_chunks chunks = {0};
    size_t size;
    bool sound = image && pxi_png_chunks_open(&chunks, image, &error) &&
                 pxi_png_chunks_read(&chunks, input, 2, &size, &error); // the zlib header
    isal_inflate_init(&inflater);
    while (sound && inflater.block_state != ISAL_BLOCK_FINISH) {
        if (inflater.avail_in == 0) {
            sound = pxi_png_chunks_read(&chunks, input, sizeof input, &size, &error);
            inflater.next_in = input;
            inflater.avail_in = (uint32_t)size;
        }
        inflater.next_out = output;
        inflater.avail_out = sizeof output;
        sound = sound && ((isal_inflate(&inflater) == ISAL_DECOMP_OK &&
                           (size || inflater.avail_out < sizeof output)) ||
                          pxi_png_fail(image, "cannot inflate", &error));
    }
    pxi_png_chunks_close(&chunks);
    pxi_image_close(image);
    if (!sound)
        fprintf(stderr, "%s\n", error.message);
    return sound ? 0 : 2;
}
