// The joined mask of a rule, written as a file.
#include "tests/unit/support.h"

#include "image/image.h"
#include "image/png/write.h"
#include "inspector/options/masks.h"

#include <stdlib.h>

static void add_mask(string_list *given, const char *path, size_t x)
{
    uint8_t row[3] = {0};
    row[x] = 7;
    ck_assert(pxi_png_write(&(pxi_pixels){row, 3, 1, 3, PXI_FORMAT_GREY8}, path, NULL, NULL));
    string_list_add(given, path);
}

static void assert_written_as(const string_list *given, const uint8_t expected[3])
{
    ck_assert(masks_write(given, "joined.png", NULL));
    pxi_image *image = pxi_image_open("joined.png", NULL);
    pxi_pixels pixels;
    ck_assert(image && pxi_image_load(image, NULL, PXI_FORMAT_RGBA8, &pixels, NULL));
    for (size_t x = 0; x < 3; x++)
        ck_assert_uint_eq(pixels.data[4 * x], expected[x]);
    free(pixels.data);
    pxi_image_close(image);
}

START_TEST(the_file_is_white_where_any_mask_leaves_a_pixel_out)
{
    string_list given = {0};
    add_mask(&given, "first.png", 0);
    assert_written_as(&given, (const uint8_t[]){255, 0, 0});
    add_mask(&given, "second.png", 2);
    assert_written_as(&given, (const uint8_t[]){255, 0, 255});
    string_list_release(&given);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_file_is_white_where_any_mask_leaves_a_pixel_out);
}
