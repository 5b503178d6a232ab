// The streaming region finder must agree with a flood fill over the whole image.
#include "diff/regions.h"
#include "tests/unit/support.h"

#include <string.h>

enum {
    WIDTH = 203,
    HEIGHT = 150,
    ACROSS = (WIDTH + 7) / 8,
    DOWN = (HEIGHT + 7) / 8
};

static uint8_t actual[HEIGHT][WIDTH], golden[HEIGHT][WIDTH];
static int labels[DOWN][ACROSS]; // -1 for a cell with pixels that has no label yet

static void flood(int x, int y, int label)
{
    if (x < 0 || y < 0 || x >= ACROSS || y >= DOWN || labels[y][x] != -1)
        return;
    labels[y][x] = label;
    for (int neighbour = 0; neighbour < 9; neighbour++)
        flood(x + neighbour % 3 - 1, y + neighbour / 3 - 1, label);
}

static void assert_region_is_its_label(const pxi_region *region)
{
    int label = labels[region->worst_y / PXI_CELL][region->worst_x / PXI_CELL];
    uint32_t left = WIDTH, right = 0, top = HEIGHT, bottom = 0, pixels = 0, worst = 0, where = 0;
    for (uint32_t at = 0; at < WIDTH * HEIGHT; at++) {
        uint32_t x = at % WIDTH, y = at / WIDTH;
        if (!actual[y][x] || labels[y / PXI_CELL][x / PXI_CELL] != label)
            continue;
        left = PXI_MIN(left, x), right = PXI_MAX(right, x + 1);
        top = PXI_MIN(top, y), bottom = y + 1, pixels++;
        if (actual[y][x] > worst)
            worst = actual[y][x], where = at;
    }
    const pxi_rectangle box = {left, top, right - left, bottom - top};
    ck_assert_mem_eq(&region->box, &box, sizeof box);
    ck_assert(region->pixels == pixels && region->max_delta == worst &&
              region->worst_y * WIDTH + region->worst_x == where);
}

START_TEST(regions_are_the_connected_cells)
{
    pxi_image *ours = pxi_image_wrap(actual, WIDTH, HEIGHT, 0, PXI_FORMAT_GREY8, NULL);
    pxi_image *theirs = pxi_image_wrap(golden, WIDTH, HEIGHT, 0, PXI_FORMAT_GREY8, NULL);
    for (int seed = 0; seed < case_count(100); seed++) {
        random_seed(seed);
        memset(actual, 0, sizeof actual);
        memset(labels, 0, sizeof labels);
        for (uint32_t count = 1 + random_below(400); count > 0; count--) {
            uint32_t x = random_below(WIDTH), y = random_below(HEIGHT);
            actual[y][x] = (uint8_t)(1 + 80 * random_below(4));
            labels[y / PXI_CELL][x / PXI_CELL] = -1;
        }
        int count = 0;
        for (int cell = 0; cell < ACROSS * DOWN; cell++)
            if (labels[cell / ACROSS][cell % ACROSS] == -1)
                flood(cell % ACROSS, cell / ACROSS, ++count);

        pxi_result *result = pxi_compare(ours, theirs, NULL, NULL);
        ck_assert_int_eq(result->region_count, count);
        for (int index = 0; index < count; index++) {
            const pxi_region *region = pxi_result_region(result, index);
            assert_region_is_its_label(region);
            ck_assert(!index ||
                      region->max_delta <= pxi_result_region(result, index - 1)->max_delta);
        }
        pxi_result_free(result);
    }
    pxi_image_close(ours);
    pxi_image_close(theirs);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, regions_are_the_connected_cells);
}
