// The diff picture: the golden dimmed, each delta in colour, and the regions outlined.
// It is drawn in palette indices, which are a quarter of the bytes to hold and to compress.
#include "diff/picture.h"

#include "base/file.h"
#include "diff/comparison.h"
#include "image/png/write.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_SHADE = 0,
    FIRST_EXCLUDED_SHADE = FIRST_SHADE + PXI_SHADES,
    OUTLINE = FIRST_EXCLUDED_SHADE + PXI_SHADES,
    WORST_OUTLINE,
    UNMATCHED_DARK, // where only one image has pixels
    UNMATCHED_LIGHT,
    FIRST_DELTA,
    PALETTE_SIZE = FIRST_DELTA + PXI_DELTA_COLOURS,
};

const uint8_t pxi_delta_colours[PXI_DELTA_COLOURS][3] = {
    {60, 100, 255},  {130, 100, 250}, {185, 95, 235}, {230, 100, 195},
    {255, 120, 140}, {255, 160, 85},  {255, 205, 55}, {255, 250, 70},
};

typedef struct picture {
    pxi_pixels canvas;
    uint8_t *shades; // one row, padded to whole blocks
} picture;

static void fill_palette(uint8_t palette[PALETTE_SIZE][3])
{
    for (int shade = 0; shade < PXI_SHADES; shade++) {
        int grey = 14 + 4 * shade;
        memset(palette[FIRST_SHADE + shade], grey, 3);
        memcpy(palette[FIRST_EXCLUDED_SHADE + shade], (uint8_t[]){0, grey + 36, grey + 40}, 3);
    }
    memcpy(palette[OUTLINE], (uint8_t[]){110, 215, 225}, 3);
    memset(palette[WORST_OUTLINE], 255, 3);
    memcpy(palette[UNMATCHED_DARK], (uint8_t[]){60, 30, 20}, 3);
    memcpy(palette[UNMATCHED_LIGHT], (uint8_t[]){170, 85, 40}, 3);
    memcpy(palette[FIRST_DELTA], pxi_delta_colours, sizeof pxi_delta_colours);
}

static bool wanted(const pxi_options *options)
{
    return options->picture_path != NULL;
}

static bool spares(const char *path, const pxi_image *input, pxi_error *error)
{
    return !input->codec || !pxi_same_file(input->name, path) ||
           pxi_fail(error, "the diff picture would overwrite %s", input->name);
}

static bool begin(void *state, pxi_comparison *comparison, pxi_error *error)
{
    picture *self = state;
    const char *path = comparison->options.picture_path;
    const pxi_image *mask = comparison->options.mask;
    if (!spares(path, comparison->actual, error) || !spares(path, comparison->golden, error) ||
        (mask && !spares(path, mask, error)))
        return false;
    const pxi_result *overlap = &comparison->result;
    uint32_t width = PXI_MAX(comparison->actual->width, comparison->golden->width);
    uint32_t height = PXI_MAX(comparison->actual->height, comparison->golden->height);
    if (!pxi_check_dimensions(path, width, height, error) ||
        !pxi_pixels_allocate(&self->canvas, width, height, PXI_FORMAT_GREY8, error))
        return false;
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = y < overlap->height ? overlap->width : 0; x < width; x++)
            pxi_pixels_row(&self->canvas, y)[x] = UNMATCHED_DARK + (x + y) / 6 % 2;
    self->shades = pxi_allocate(pxi_set_words(width), PXI_BLOCK, error);
    return self->shades != NULL;
}

static void shade_golden(const pxi_row *row, uint8_t *shades)
{
    if (row->format == PXI_FORMAT_RGBA8) {
        pxi_diff_kernels_in_use()->shade(row->golden, pxi_set_words(row->width), shades);
        return;
    }
    bool linear = row->format == PXI_FORMAT_RGBA_FLOAT;
    for (size_t x = 0; x < row->width; x++) {
        double rgba[4];
        pxi_read_pixel(row->golden, row->format, x, rgba);
        double light = fmax((rgba[0] + 2 * rgba[1] + rgba[2]) / 4, 0);
        shades[x] =
            (uint8_t)fmin((linear ? sqrt(light) : light / 65536) * PXI_SHADES, PXI_SHADES - 1);
    }
}

static void see_row(void *state, const pxi_row *row)
{
    picture *self = state;
    uint8_t *indices = self->shades;
    shade_golden(row, indices);
    if (row->excluded)
        PXI_FOR_EACH_IN_SET (x, row->excluded, row->width)
            indices[x] += FIRST_EXCLUDED_SHADE;
    for (size_t word = 0; row->differs && word < pxi_set_words(row->width); word++) {
        for (uint64_t rest = row->changed[word]; rest; rest &= rest - 1) {
            size_t x = word * PXI_BLOCK + (size_t)__builtin_ctzll(rest);
            indices[x] = (uint8_t)(FIRST_DELTA + 31 - __builtin_clz(row->levels[x]));
        }
    }
    memcpy(pxi_pixels_row(&self->canvas, row->y), indices, row->width);
}

// Clipped to the canvas, and never over a changed pixel.
static void fill(const pxi_pixels *canvas, int64_t left, int64_t top, int64_t right, int64_t bottom,
                 uint8_t index)
{
    for (int64_t y = PXI_MAX(top, 0); y < PXI_MIN(bottom, canvas->height); y++) {
        uint8_t *row = pxi_pixels_row(canvas, (uint32_t)y);
        for (int64_t x = PXI_MAX(left, 0); x < PXI_MIN(right, canvas->width); x++)
            if (row[x] < FIRST_DELTA)
                row[x] = index;
    }
}

// The gap and the line grow with the picture, so that they still show when it is scaled to a
// screen.
static void outline(const pxi_pixels *canvas, const pxi_rectangle *box, bool is_worst)
{
    int64_t side = (int64_t)sqrt((double)canvas->width * canvas->height);
    int64_t line = 1 + side / (is_worst ? 500 : 1000),
            reach = 3 + line + side / (is_worst ? 100 : 250);
    int64_t left = box->x - reach, right = box->x + box->width + reach;
    int64_t top = box->y - reach, bottom = box->y + box->height + reach;
    uint8_t index = is_worst ? WORST_OUTLINE : OUTLINE;
    fill(canvas, left, top, right, top + line, index);
    fill(canvas, left, bottom - line, right, bottom, index);
    fill(canvas, left, top, left + line, bottom, index);
    fill(canvas, right - line, top, right, bottom, index);
}

static bool finish(void *state, pxi_comparison *comparison, pxi_error *error)
{
    picture *self = state;
    for (size_t index = comparison->regions.kept; index-- > 0;)
        outline(&self->canvas, &comparison->regions.worst[index].box, index == 0);
    uint8_t palette[PALETTE_SIZE][3];
    fill_palette(palette);
    const pxi_png_options options = {.palette = (const uint8_t(*)[3])palette,
                                     .palette_size = PALETTE_SIZE,
                                     .threads = comparison->options.threads};
    return pxi_png_write(&self->canvas, comparison->options.picture_path, &options, error);
}

static void release(void *state)
{
    picture *self = state;
    free(self->canvas.data);
    free(self->shades);
}

const pxi_observer pxi_picture_observer = {
    .wanted = wanted,
    .needs_every_row = true,
    .state_size = sizeof(picture),
    .begin = begin,
    .see_row = see_row,
    .finish = finish,
    .release = release,
};
