/* Holds a rendered picture against the values that its scene computes. */
#include <math.h>
#include <stdio.h>

#include "tests/scenes/scene.h"

/* A scene that leaves more than this open asserts too little to vouch for its golden. */
#define LEAST_ASSERTED_SHARE 0.95

void probe_also_allow(probe *pixel, color allowed)
{
    color steps = color_scale(color_clamp(allowed), 255);
    if (fabsf(steps.r - (float)pixel->actual[0]) <= pixel->tolerance &&
        fabsf(steps.g - (float)pixel->actual[1]) <= pixel->tolerance &&
        fabsf(steps.b - (float)pixel->actual[2]) <= pixel->tolerance)
        pixel->matched = true;
}

static void print_mismatch(const scene *which, int x, int y, const uint8_t *actual, color expected)
{
    color steps = color_scale(color_clamp(expected), 255);
    printf("     %s: pixel %d,%d is %d %d %d; the specification gives %.1f %.1f %.1f, within %g\n",
           which->name, x, y, actual[0], actual[1], actual[2], steps.r, steps.g, steps.b,
           which->tolerance);
}

bool scene_verify(const scene *which, const uint8_t *pixels, bool rows_go_up)
{
    const int total = SCENE_WIDTH * SCENE_HEIGHT;
    int asserted = 0;
    int wrong = 0;
    for (int index = 0; index < total; index++, pixels += 4) {
        int x = index % SCENE_WIDTH;
        int y = index / SCENE_WIDTH;
        probe pixel = {.x = (float)x + 0.5f,
                       .y = (float)y + 0.5f,
                       .actual = pixels,
                       .tolerance = which->tolerance};
        color expected = which->expect(&pixel);
        if (pixel.open)
            continue;
        asserted++;
        probe_also_allow(&pixel, expected);
        if (!pixel.matched && wrong++ == 0)
            print_mismatch(which, x, rows_go_up ? SCENE_HEIGHT - 1 - y : y, pixels, expected);
    }
    bool passed = wrong == 0 && asserted >= LEAST_ASSERTED_SHARE * total;
    printf("%s %s: %d wrong, %d of %d pixels asserted\n", passed ? "ok  " : "FAIL", which->name,
           wrong, asserted, total);
    return passed;
}
