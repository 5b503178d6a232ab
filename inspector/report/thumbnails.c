// A changed pixel is never averaged away: each small pixel shows the largest delta under it and
// around it.
#include "inspector/report/thumbnails.h"

#include "diff/picture.h"
#include "diff/scan.h"
#include "image/png/write.h"

// Twice the size at which assets/overview.css shows them, for dense screens.
enum {
    WIDTH = 144,
    HEIGHT = 108,
    PICTURES = 3,
    ALPHA = 3,
    CHECK_SIDE = 9,
};

// Each small pixel takes two samples each way.
typedef struct taps {
    scene_side side;
    const pxi_image *image; // NULL if there is no such picture
    uint32_t width, height; // in small pixels
    uint32_t next_row;
    size_t columns[2 * WIDTH];
    uint8_t rgba[2 * HEIGHT][2 * WIDTH][4];
} taps;

struct thumbnails {
    pxi_format format;
    // One scale for both images, so that a difference in size can be seen.
    double scale;
    uint32_t left, top;
    uint32_t overlap;     // the width that is compared; 0 without two images
    uint8_t *row_levels;  // of one row's pixels
    uint8_t *band_levels; // the largest in each column, over the rows of one small pixel
    uint64_t *hidden;
    uint8_t levels[HEIGHT][WIDTH];
    uint8_t rgba[HEIGHT][PICTURES][WIDTH][4];
    taps pictures[PICTURES];
};

static uint32_t shrink(const thumbnails *self, uint32_t length)
{
    return (uint32_t)fmax(floor(length * self->scale), 1);
}

static uint32_t tap_place(const thumbnails *self, uint32_t tap, uint32_t length)
{
    return (uint32_t)fmin((tap + 0.5) / 2 / self->scale, length - 1);
}

thumbnails *thumbnails_begin(const scene *shown)
{
    const scene_side sides[PICTURES] = {scene_counterpart(shown), SIDE_ACTUAL, SIDE_CHANGING};
    thumbnails *self = must_allocate(1, sizeof *self);
    uint32_t width = 1, height = 1;
    for (int place = 0; place < PICTURES; place++) {
        const pxi_image *image = self->pictures[place].image = shown->sides[sides[place]];
        self->pictures[place].side = sides[place];
        width = PXI_MAX(width, image ? image->width : 0);
        height = PXI_MAX(height, image ? image->height : 0);
    }
    self->format = shown->format;
    self->scale = fmin((double)WIDTH / width, (double)HEIGHT / height);
    self->left = (WIDTH - shrink(self, width)) / 2;
    self->top = (HEIGHT - shrink(self, height)) / 2;
    for (taps *each = self->pictures; each < self->pictures + PICTURES; each++) {
        each->width = each->image ? shrink(self, each->image->width) : 0;
        each->height = each->image ? shrink(self, each->image->height) : 0;
        for (uint32_t x = 0; each->image && x < 2 * each->width; x++)
            each->columns[x] = tap_place(self, x, each->image->width);
    }
    const pxi_image *first = self->pictures[0].image, *second = self->pictures[1].image;
    self->overlap = first && second ? PXI_MIN(first->width, second->width) : 0;
    size_t blocks = pxi_set_words(self->overlap);
    self->row_levels = must_allocate(blocks, PXI_BLOCK);
    self->band_levels = must_allocate(blocks, PXI_BLOCK);
    self->hidden = must_allocate(blocks, sizeof *self->hidden);
    return self;
}

void thumbnails_free(thumbnails *self)
{
    if (!self)
        return;
    free(self->row_levels);
    free(self->band_levels);
    free(self->hidden);
    free(self);
}

static void read_tap(uint8_t to[4], const uint8_t *row, pxi_format format, size_t x)
{
    if (format == PXI_FORMAT_RGBA8) {
        memcpy(to, row + 4 * x, 4);
        return;
    }
    double rgba[4];
    pxi_read_pixel(row, format, x, rgba);
    for (int channel = 0; channel < 4; channel++) {
        double value = rgba[channel], gamma = channel == ALPHA ? 1 : 2.2;
        to[channel] =
            (uint8_t)(format == PXI_FORMAT_RGBA16 ? value / 257
                                                  : 255 * pow(fmin(fmax(value, 0), 1), 1 / gamma));
    }
}

static void read_taps(const thumbnails *self, taps *picture, const scene_rows *rows)
{
    for (; picture->next_row < 2 * picture->height &&
           tap_place(self, picture->next_row, picture->image->height) == rows->y;
         picture->next_row++)
        for (uint32_t x = 0; x < 2 * picture->width; x++)
            read_tap(picture->rgba[picture->next_row][x], rows->of[picture->side], self->format,
                     picture->columns[x]);
}

// Deltas in 8-bit steps, rounded up.
static void measure_row(const thumbnails *self, const uint8_t *actual, const uint8_t *golden)
{
    if (self->format == PXI_FORMAT_RGBA8) {
        pxi_diff_kernels_in_use()->measure(actual, golden, pxi_set_words(self->overlap),
                                           self->row_levels, self->hidden, &(pxi_row_sums){0});
        return;
    }
    size_t size = pxi_format_size(self->format);
    for (size_t x = 0; x < self->overlap; x++) {
        double ours[4], theirs[4];
        self->row_levels[x] = 0;
        if (memcmp(actual + x * size, golden + x * size, size) == 0)
            continue;
        pxi_read_pixel(actual, self->format, x, ours);
        pxi_read_pixel(golden, self->format, x, theirs);
        self->row_levels[x] =
            (uint8_t)ceil(fmin(pxi_pixel_delta(ours, theirs, self->format, 0), 255));
    }
}

static void keep_larger(uint8_t *restrict kept, const uint8_t *restrict levels, size_t blocks)
{
    for (size_t x = 0; x < blocks * PXI_BLOCK; x++)
        kept[x] = PXI_MAX(kept[x], levels[x]);
}

static uint32_t small_row(const thumbnails *self, uint32_t y)
{
    return PXI_MIN(self->top + (uint32_t)(y * self->scale), HEIGHT - 1);
}

static void gather_levels(thumbnails *self, const scene_rows *rows)
{
    const uint8_t *golden = rows->of[self->pictures[0].side], *actual = rows->of[SIDE_ACTUAL];
    if (!golden || !actual)
        return;
    if (memcmp(actual, golden, self->overlap * pxi_format_size(self->format)) != 0) {
        measure_row(self, actual, golden);
        if (rows->excluded)
            PXI_FOR_EACH_IN_SET (x, rows->excluded, PXI_MIN(rows->excluded_width, self->overlap))
                self->row_levels[x] = 0;
        keep_larger(self->band_levels, self->row_levels, pxi_set_words(self->overlap));
    }
    uint32_t next = rows->y + 1, y = small_row(self, rows->y);
    if (small_row(self, next) == y && next < self->pictures[0].image->height &&
        next < self->pictures[1].image->height)
        return;
    for (uint32_t x = 0; x < self->overlap; x++) {
        uint8_t *level =
            &self->levels[y][PXI_MIN(self->left + (uint32_t)(x * self->scale), WIDTH - 1)];
        *level = PXI_MAX(*level, self->band_levels[x]);
    }
    memset(self->band_levels, 0, self->overlap);
}

void thumbnails_see_rows(thumbnails *self, const scene_rows *rows)
{
    for (int place = 0; place < PICTURES; place++)
        read_taps(self, &self->pictures[place], rows);
    gather_levels(self, rows);
}

// Many renderers leave alpha at 0 under their picture. Others draw black shapes that only alpha
// tells from the background.
static bool has_picture_under_no_alpha(const taps *picture)
{
    const uint8_t *background = NULL;
    bool is_any_visible = false;
    for (uint32_t y = 0; y < 2 * picture->height; y++) {
        for (uint32_t x = 0; x < 2 * picture->width; x++) {
            const uint8_t *tap = picture->rgba[y][x];
            if (tap[ALPHA])
                is_any_visible = true;
            else if (!background)
                background = tap;
            else if (memcmp(tap, background, 4) != 0)
                return true;
        }
    }
    return !is_any_visible;
}

// The checks are mid-grey, so that both black and white can be seen on them.
static void draw_image(thumbnails *self, int place)
{
    const taps *picture = &self->pictures[place];
    bool ignores_alpha = has_picture_under_no_alpha(picture);
    for (uint32_t y = 0; y < picture->height; y++) {
        for (uint32_t x = 0; x < picture->width; x++) {
            unsigned check = (x / CHECK_SIDE + y / CHECK_SIDE) % 2 ? 150 : 130, sums[3] = {0};
            for (int corner = 0; corner < 4; corner++) {
                const uint8_t *tap = picture->rgba[2 * y + corner / 2][2 * x + corner % 2];
                unsigned alpha = ignores_alpha ? 255 : tap[ALPHA];
                for (int channel = 0; channel < 3; channel++)
                    sums[channel] += tap[channel] * alpha + check * (255 - alpha);
            }
            uint8_t *to = self->rgba[self->top + y][place][self->left + x];
            for (int channel = 0; channel < 3; channel++)
                to[channel] = (uint8_t)(sums[channel] / (4 * 255));
            to[ALPHA] = 255;
        }
    }
}

// A mark is as wide as an enlarged pixel, and never so small that it could be missed.
static uint8_t level_around(const thumbnails *self, int x, int y)
{
    int before = PXI_MAX(1, (int)ceil(self->scale) - 1), after = self->scale < 3;
    uint8_t level = 0;
    for (int row = PXI_MAX(y - before, 0); row <= PXI_MIN(y + after, HEIGHT - 1); row++)
        for (int at = PXI_MAX(x - before, 0); at <= PXI_MIN(x + after, WIDTH - 1); at++)
            level = PXI_MAX(level, self->levels[row][at]);
    return level;
}

// What only one of the images covers is striped.
static void draw_difference(thumbnails *self)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            const uint8_t *actual = self->rgba[y][SIDE_ACTUAL][x];
            uint8_t *to = self->rgba[y][PICTURES - 1][x];
            uint8_t level = level_around(self, x, y);
            if (level)
                memcpy(to, pxi_delta_colours[31 - __builtin_clz(level)], 3);
            else
                memset(to, 14 + (actual[0] + 2 * actual[1] + actual[2]) / 16, 3);
            uint8_t golden_alpha = self->rgba[y][SIDE_GOLDEN][x][3];
            if (actual[3] != golden_alpha)
                memset(to, (x + y) / 6 % 2 ? 150 : 90, 3);
            to[3] = actual[3] | golden_alpha;
        }
    }
}

bool thumbnails_print(FILE *stream, thumbnails *self, pxi_error *error)
{
    for (int place = 0; place < PICTURES; place++)
        draw_image(self, place);
    if (self->overlap)
        draw_difference(self);
    const pxi_pixels pixels = {self->rgba[0][0][0], PICTURES * WIDTH, HEIGHT, sizeof self->rgba[0],
                               PXI_FORMAT_RGBA8};
    return pxi_png_write_stream(&pixels, stream, &(pxi_png_options){.threads = 1}, error);
}
