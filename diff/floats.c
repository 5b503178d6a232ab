// What only float images need: NaN and infinity, and the layouts of EXR files.
#include "diff/colour.h"
#include "diff/comparison.h"

#include <math.h>
#include <string.h>

static void compare_layouts(pxi_comparison *comparison)
{
    const pxi_layout *actual = &comparison->actual->layout, *golden = &comparison->golden->layout;
    if (!actual->channels || !golden->channels)
        return;
    if (strcmp(actual->channels, golden->channels) != 0)
        pxi_error_set(&comparison->mismatch, "actual has the channels %.400s but golden has %.400s",
                      actual->channels, golden->channels);
    else if (!comparison->options.ignore_metadata &&
             (actual->left != golden->left || actual->top != golden->top))
        pxi_error_set(&comparison->mismatch,
                      "actual's window starts at %d,%d but golden's at %d,%d", actual->left,
                      actual->top, golden->left, golden->top);
}

static bool begin(void *state, pxi_comparison *comparison, pxi_error *error)
{
    (void)error;
    *(pxi_comparison **)state = comparison;
    compare_layouts(comparison);
    return true;
}

static void add_pixel(pxi_non_finite *found, uint32_t x, uint32_t y, bool is_nan)
{
    if (!found->box.width)
        *found = (pxi_non_finite){.first_x = x, .first_y = y, .box = {x, y, 1, 1}};
    ++*(is_nan ? &found->nan_pixels : &found->infinite_pixels);
    pxi_rectangle *box = &found->box;
    uint32_t right = PXI_MAX(box->x + box->width, x + 1);
    box->x = PXI_MIN(box->x, x);
    box->width = right - box->x;
    box->height = y + 1 - box->y;
}

static bool is_all_finite(const pxi_row *row, const uint8_t *pixels)
{
    pxi_colour_test finite = {-1, -1, -1, -1};
    for (size_t x = 0; x < row->width; x++) {
        pxi_colour colour;
        memcpy(&colour, pixels + x * sizeof colour, sizeof colour);
        finite &= pxi_colour_abs(colour) < INFINITY;
    }
    return finite[0] & finite[1] & finite[2] & finite[3];
}

static void search_row(const pxi_row *row, const uint8_t *pixels, pxi_non_finite *found)
{
    for (uint32_t x = 0; x < row->width; x++) {
        const float *rgba = (const float *)pixels + 4 * (size_t)x;
        if (isfinite((double)rgba[0] + rgba[1] + rgba[2] + rgba[3]) ||
            (row->excluded && pxi_set_has(row->excluded, x)))
            continue;
        add_pixel(found, x, row->y, isunordered(rgba[0], rgba[1]) || isunordered(rgba[2], rgba[3]));
    }
}

static void see_row(void *state, const pxi_row *row)
{
    if (row->format != PXI_FORMAT_RGBA_FLOAT)
        return;
    pxi_comparison *comparison = *(pxi_comparison **)state;
    if (is_all_finite(row, row->golden) && (!row->differs || is_all_finite(row, row->actual)))
        return;
    search_row(row, row->actual, &comparison->actual_non_finite);
    search_row(row, row->golden, &comparison->golden_non_finite);
}

const pxi_observer pxi_float_observer = {
    .state_size = sizeof(pxi_comparison *),
    .begin = begin,
    .see_row = see_row,
};

const pxi_non_finite *pxi_result_actual_non_finite(const pxi_result *result)
{
    const pxi_comparison *self = (const pxi_comparison *)result;
    return self && self->actual_non_finite.box.width ? &self->actual_non_finite : NULL;
}

const pxi_non_finite *pxi_result_golden_non_finite(const pxi_result *result)
{
    const pxi_comparison *self = (const pxi_comparison *)result;
    return self && self->golden_non_finite.box.width ? &self->golden_non_finite : NULL;
}

const char *pxi_result_mismatch(const pxi_result *result)
{
    const pxi_comparison *self = (const pxi_comparison *)result;
    return self && *self->mismatch.message ? self->mismatch.message : NULL;
}
