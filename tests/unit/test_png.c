// libpng is the oracle for the fast reader and for the writer.
#include "base/size.h"
#include "image/bytes.h"
#include "image/png/readers.h"
#include "image/png/write.h"
#include "tests/unit/support.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

// Smooth with some noise, so that an encoder finds a use for every filter and for matches.
static pxi_pixels random_image(pxi_format format)
{
    bool large = random_below(8) == 0;
    pxi_pixels pixels;
    ck_assert(pxi_pixels_allocate(&pixels, 1 + random_below(large ? 700 : 40),
                                  1 + random_below(large ? 400 : 40), format, NULL));
    for (uint32_t y = 0; y < pixels.height; y++) {
        uint32_t roughness = 1U << random_below(9);
        for (ptrdiff_t at = 0; at < pixels.stride; at++)
            pxi_pixels_row(&pixels, y)[at] = (uint8_t)(at / 5 + y + random_below(roughness));
    }
    return pixels;
}

typedef struct storage {
    int type, depth, channels;
} storage;

static const storage storages[] = {
    {PNG_COLOR_TYPE_RGB, 8, 3},        {PNG_COLOR_TYPE_RGBA, 8, 4},
    {PNG_COLOR_TYPE_RGB, 16, 3},       {PNG_COLOR_TYPE_RGBA, 16, 4},
    {PNG_COLOR_TYPE_GRAY_ALPHA, 8, 2}, {PNG_COLOR_TYPE_GRAY_ALPHA, 16, 2},
    {PNG_COLOR_TYPE_GRAY, 1, 1},       {PNG_COLOR_TYPE_GRAY, 2, 1},
    {PNG_COLOR_TYPE_GRAY, 4, 1},       {PNG_COLOR_TYPE_GRAY, 8, 1},
    {PNG_COLOR_TYPE_GRAY, 16, 1},      {PNG_COLOR_TYPE_PALETTE, 1, 1},
    {PNG_COLOR_TYPE_PALETTE, 2, 1},    {PNG_COLOR_TYPE_PALETTE, 4, 1},
    {PNG_COLOR_TYPE_PALETTE, 8, 1},
};

// Each row of `pixels` starts with the bytes to store.
static void write_with_libpng(const pxi_pixels *pixels, const storage *stored, const char *path)
{
    FILE *file = fopen(path, "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, pixels->width, pixels->height, stored->depth, stored->type,
                 PNG_INTERLACE_NONE, 0, 0);
    png_color palette[256];
    uint8_t alphas[256];
    random_fill(palette, sizeof palette);
    random_fill(alphas, sizeof alphas);
    if (stored->type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, 1 << stored->depth);
        png_set_tRNS(png, info, alphas, (int)random_below((1U << stored->depth) + 1), NULL);
    }
    png_set_filter(png, 0, (int)(1 + random_below(31)) * PNG_FILTER_NONE);
    png_set_compression_level(png, (int)random_below(7));
    png_set_compression_buffer_size(png, 6 + random_below(random_below(2) ? 30 : 200000));
    png_write_info(png, info);
    for (uint32_t y = 0; y < pixels->height; y++)
        png_write_row(png, pxi_pixels_row(pixels, y));
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    ck_assert(fclose(file) == 0);
}

// Overwrites `pixels` with libpng's own expansion of the file.
static void read_with_libpng(const pxi_pixels *pixels, const char *path)
{
    FILE *file = fopen(path, "rb");
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_read_info(png, info);
    png_set_expand(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    if (PXI_LITTLE_ENDIAN)
        png_set_swap(png);
    for (uint32_t y = 0; y < pixels->height; y++)
        png_read_row(png, pxi_pixels_row(pixels, y), NULL);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
}

static void assert_reads_as(pxi_reader *reader, const pxi_pixels *expected)
{
    pxi_pixels band;
    pxi_error error;
    ck_assert(reader && pxi_band_allocate(&band, reader->image, 1 + random_below(100), NULL));
    for (uint32_t top = 0; top < expected->height; top += band.height) {
        ck_assert_msg(pxi_reader_read(reader, &band, &error), "%s", error.message);
        bool same = true;
        for (uint32_t y = 0; y < band.height; y++)
            same &= memcmp(pxi_pixels_row(&band, y), pxi_pixels_row(expected, top + y),
                           (size_t)expected->stride) == 0;
        ck_assert(same);
    }
    pxi_band_free(&band);
    pxi_reader_close(reader);
}

START_TEST(the_fast_reader_and_libpng_give_what_was_written)
{
    for (int seed = 0; seed < case_count(300); seed++) {
        random_seed(seed);
        const storage *stored = &storages[seed % PXI_COUNT(storages)];
        pxi_pixels pixels = random_image(stored->depth == 16     ? PXI_FORMAT_RGBA16
                                         : stored->channels == 3 ? PXI_FORMAT_RGB8
                                                                 : PXI_FORMAT_RGBA8);
        write_with_libpng(&pixels, stored, "random.png");
        if (stored->depth != 8 || stored->channels < 3)
            read_with_libpng(&pixels, "random.png");
        pxi_image *image = pxi_image_open("random.png", NULL);
        ck_assert(image && image->format == pixels.format);
        size_t bits = (size_t)pixels.width * pixels.height * stored->channels * stored->depth;
        ck_assert(image->plain_png || bits / 8 < 1 << 15);
        assert_reads_as(pxi_png_open_fast(image, NULL), &pixels);
        assert_reads_as(pxi_png_open_general(image, NULL), &pixels);
        pxi_image_close(image);
        free(pixels.data);
    }
}

static bool same_pixels(const pxi_pixels *found, const pxi_pixels *source, bool dropped_alpha)
{
    bool same = found->width == source->width && found->height == source->height;
    for (uint32_t y = 0; same && y < source->height; y++) {
        for (uint32_t x = 0; x < source->width; x++) {
            double read[4], written[4];
            pxi_read_pixel(pxi_pixels_row(found, y), found->format, x, read);
            pxi_read_pixel(pxi_pixels_row(source, y), source->format, x, written);
            if (dropped_alpha)
                written[3] = pxi_format_maximum(source->format);
            for (int channel = 0; channel < 4; channel++)
                same &= read[channel] == written[channel];
        }
    }
    return same;
}

START_TEST(libpng_reads_what_the_writer_wrote)
{
    for (int seed = 0; seed < case_count(100); seed++) {
        random_seed(seed);
        pxi_pixels source = random_image(seed % PXI_FORMAT_RGBA_FLOAT), found;
        pxi_png_options options = {.renderer = "pipé (LLVM)",
                                   .threads = 1 + random_below(3),
                                   .piece_size = random_below(2) ? random_below(5000) : 0,
                                   .drop_alpha = random_below(2),
                                   .for_keeping = random_below(2)};
        ck_assert(pxi_png_write(&source, "out.png", &options, NULL));
        pxi_image *image = pxi_image_open("out.png", NULL);
        ck_assert_ptr_nonnull(image);
        ck_assert_str_eq(image->renderer, options.renderer);
        image->plain_png = false;
        ck_assert(pxi_image_load(image, NULL, image->format, &found, NULL));
        ck_assert(same_pixels(&found, &source, options.drop_alpha));
        pxi_image_close(image);
        free(found.data);
        free(source.data);
    }
}

START_TEST(the_same_pixels_are_written_as_the_same_bytes)
{
    enum {
        ROUNDS = 500
    };
    uint8_t samples[12 * 8];
    random_seed(1);
    for (size_t at = 0; at < sizeof samples; at++)
        samples[at] = (uint8_t)(random_below(3) ? 3 : random_below(3));
    const pxi_pixels pixels = {samples, 12, 8, 12, PXI_FORMAT_GREY8};
    char *files[ROUNDS];
    size_t sizes[ROUNDS];
    // Keeping every file, in a large block, moves the next round's buffers.
    for (int round = 0; round < case_count(ROUNDS); round++) {
        FILE *stream = open_memstream(&files[round], &sizes[round]);
        ck_assert(pxi_png_write_stream(&pixels, stream, NULL, NULL) && fclose(stream) == 0);
        ck_assert(sizes[round] == sizes[0] && memcmp(files[round], files[0], sizes[0]) == 0);
        char *grown = realloc(files[round], 100000 + random_below(20000));
        ck_assert_ptr_nonnull(grown);
        files[round] = grown;
    }
    for (int round = 0; round < case_count(ROUNDS); round++)
        free(files[round]);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_fast_reader_and_libpng_give_what_was_written);
    tcase_add_test(tests, the_same_pixels_are_written_as_the_same_bytes);
    tcase_add_test(tests, libpng_reads_what_the_writer_wrote);
}
