#include "image/jpeg_tables.h"

enum {
    HUFFMAN_TABLES = 0xc4,
    FIRST_RESTART = 0xd0,
    START_OF_IMAGE = 0xd8,
    END_OF_IMAGE = 0xd9,
    START_OF_SCAN = 0xda,
};

// The next marker that has a length, or EOF. In coded data, 0xff is followed by 0 or a restart.
static int next_segment(FILE *stream)
{
    for (int before = 0, byte; (byte = getc(stream)) != EOF; before = byte)
        if (before == 0xff && byte != 0 && byte != 0xff &&
            (byte < FIRST_RESTART || byte > START_OF_IMAGE))
            return byte == END_OF_IMAGE ? EOF : byte;
    return EOF;
}

static void skip(FILE *stream, int count)
{
    while (count-- > 0 && getc(stream) != EOF)
        continue;
}

// Each table is its number, how many codes there are of each length, and their values.
static bool tables_fit(FILE *stream, int size)
{
    uint8_t head[17] = {0};
    while (size > 0 && fread(head, sizeof head, 1, stream)) {
        int codes = 0;
        for (size_t length = 1; length < sizeof head; length++)
            codes += head[length];
        if (codes > 256)
            return false;
        skip(stream, codes);
        size -= (int)sizeof head + codes;
    }
    return true;
}

bool pxi_jpeg_check_tables(const pxi_image *image, pxi_error *error)
{
    FILE *stream = pxi_image_stream(image, error);
    if (!stream)
        return false;
    bool fit = true, has_scan = false;
    uint8_t length[2];
    for (int marker;
         fit && (marker = next_segment(stream)) != EOF && fread(length, 2, 1, stream);) {
        int size = (length[0] << 8 | length[1]) - 2;
        has_scan |= marker == START_OF_SCAN;
        if (marker == HUFFMAN_TABLES)
            fit = tables_fit(stream, size);
        else
            skip(stream, size);
    }
    fclose(stream);
    // stb_image would make up the pixels.
    if (fit && !has_scan)
        return pxi_fail(error, "%s: the JPEG file is truncated: it has no image data", image->name);
    return fit ||
           pxi_fail(error, "%s: damaged JPEG file: a Huffman table is too large", image->name);
}
