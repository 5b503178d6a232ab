// cc test_gradient.c $(pkg-config --cflags --libs check pixinspect) && ./a.out
#include <check.h>
#include <pixinspect/golden.h>

enum {
    WIDTH = 64,
    HEIGHT = 32
};

// Stands for your renderer.
static void draw_gradient(uint8_t pixels[HEIGHT][WIDTH][3])
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            pixels[y][x][0] = (uint8_t)(4 * x);
            pixels[y][x][1] = (uint8_t)(8 * y);
            pixels[y][x][2] = 128;
        }
    }
}

START_TEST(the_gradient_matches_its_golden)
{
    uint8_t pixels[HEIGHT][WIDTH][3];
    draw_gradient(pixels);
    pxi_image *image = pxi_image_wrap(pixels, WIDTH, HEIGHT, 0, PXI_FORMAT_RGB8, NULL);
    ck_assert_golden(image, "goldens/gradient.png", NULL);
    pxi_image_close(image);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("rendering");
    TCase *tests = tcase_create("gradient");
    tcase_add_test(tests, the_gradient_matches_its_golden);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
