// A changed pixel is never averaged away: each small pixel shows the largest delta under it and
// around it.
#include "inspector/report/thumbnails.h"

#include "diff/picture.h"
#include "image/png/write.h"

// Twice the size at which assets/overview.css shows them, for dense screens.
enum {
    WIDTH = 144,
    HEIGHT = 108,
    PICTURES = 3,
    ALPHA = 3,
    CHECK_SIDE = 9,
};

typedef struct sheet {
    uint8_t rgba[HEIGHT][PICTURES][WIDTH][4];
    uint8_t levels[HEIGHT][WIDTH];
    uint8_t taps[2 * HEIGHT][2 * WIDTH][4]; // of the image that is being drawn
    // One scale for both images, so that a difference in size can be seen.
    double scale;
    uint32_t left, top;
} sheet;

static uint32_t shrink(const sheet *self, uint32_t length)
{
    return (uint32_t)fmax(floor(length * self->scale), 1);
}

static unsigned deep_level(const pxi_pixels *image, const uint8_t *row, size_t sample)
{
    double rgba[4];
    pxi_read_pixel(row, image->format, sample / 4, rgba);
    double value = rgba[sample % 4], gamma = sample % 4 == ALPHA ? 1 : 2.2;
    return (unsigned)(image->format == PXI_FORMAT_RGBA16
                          ? value / 257
                          : 255 * pow(fmin(fmax(value, 0), 1), 1 / gamma));
}

static inline unsigned level_at(const pxi_pixels *image, const uint8_t *row, size_t sample)
{
    return image->format == PXI_FORMAT_RGBA8 ? row[sample] : deep_level(image, row, sample);
}

// Each small pixel takes two samples each way.
static uint32_t tap_place(const sheet *self, uint32_t tap, uint32_t length)
{
    return (uint32_t)fmin((tap + 0.5) / 2 / self->scale, length - 1);
}

static void read_taps(sheet *self, const pxi_pixels *image, uint32_t width, uint32_t height)
{
    size_t columns[2 * WIDTH];
    for (uint32_t x = 0; x < 2 * width; x++)
        columns[x] = 4 * (size_t)tap_place(self, x, image->width);
    for (uint32_t y = 0; y < 2 * height; y++) {
        const uint8_t *row = pxi_pixels_row(image, tap_place(self, y, image->height));
        for (uint32_t x = 0; x < 2 * width; x++)
            for (int channel = 0; channel < 4; channel++)
                self->taps[y][x][channel] = (uint8_t)level_at(image, row, columns[x] + channel);
    }
}

// Many renderers leave alpha at 0 under their picture. Others draw black shapes that only alpha
// tells from the background.
static bool has_picture_under_no_alpha(const sheet *self, uint32_t width, uint32_t height)
{
    const uint8_t *background = NULL;
    bool is_any_visible = false;
    for (uint32_t y = 0; y < 2 * height; y++) {
        for (uint32_t x = 0; x < 2 * width; x++) {
            const uint8_t *tap = self->taps[y][x];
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
static void draw_image(sheet *self, int place, const pxi_pixels *image)
{
    uint32_t width = shrink(self, image->width), height = shrink(self, image->height);
    read_taps(self, image, width, height);
    bool ignores_alpha = has_picture_under_no_alpha(self, width, height);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            unsigned check = (x / CHECK_SIDE + y / CHECK_SIDE) % 2 ? 150 : 130, sums[3] = {0};
            for (int corner = 0; corner < 4; corner++) {
                const uint8_t *tap = self->taps[2 * y + corner / 2][2 * x + corner % 2];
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

static bool gather_row(void *context, const pxi_row *row, pxi_error *error)
{
    (void)error;
    sheet *self = context;
    if (!row->differs)
        return true;
    uint8_t *levels =
        self->levels[PXI_MIN(self->top + (uint32_t)(row->y * self->scale), HEIGHT - 1)];
    PXI_FOR_EACH_IN_SET (x, row->changed, row->width) {
        uint8_t *level = &levels[PXI_MIN(self->left + (uint32_t)(x * self->scale), WIDTH - 1)];
        *level = PXI_MAX(*level, row->levels[x]);
    }
    return true;
}

static bool gather_levels(sheet *self, const pxi_pixels *actual, const pxi_pixels *golden,
                          const pxi_options *rule_options, pxi_error *error)
{
    pxi_options options = *rule_options;
    options.threads = 1;
    pxi_image *first = scene_wrap(actual), *second = scene_wrap(golden);
    bool scanned = pxi_scan(first, second, &options, false, gather_row, self, error);
    pxi_image_close(first);
    pxi_image_close(second);
    return scanned;
}

// A mark is as wide as an enlarged pixel, and never so small that it could be missed.
static uint8_t level_around(const sheet *self, int x, int y)
{
    int before = PXI_MAX(1, (int)ceil(self->scale) - 1), after = self->scale < 3;
    uint8_t level = 0;
    for (int row = PXI_MAX(y - before, 0); row <= PXI_MIN(y + after, HEIGHT - 1); row++)
        for (int at = PXI_MAX(x - before, 0); at <= PXI_MIN(x + after, WIDTH - 1); at++)
            level = PXI_MAX(level, self->levels[row][at]);
    return level;
}

// What only one of the images covers is striped.
static void draw_difference(sheet *self)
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

bool thumbnails_print(FILE *stream, const scene *shown, pxi_error *error)
{
    const pxi_pixels *actual = &shown->sides[SIDE_ACTUAL], *golden = &shown->sides[SIDE_GOLDEN];
    if (shown->sides[SIDE_OTHER].data)
        golden = &shown->sides[SIDE_OTHER];
    uint32_t width = 1, height = 1;
    const pxi_pixels *drawn[PICTURES] = {golden, actual, &shown->sides[SIDE_CHANGING]};
    for (size_t i = 0; i < PICTURES; i++) {
        width = PXI_MAX(width, drawn[i]->width);
        height = PXI_MAX(height, drawn[i]->height);
    }
    sheet *self = must_allocate(1, sizeof *self);
    self->scale = fmin((double)WIDTH / width, (double)HEIGHT / height);
    self->left = (WIDTH - shrink(self, width)) / 2;
    self->top = (HEIGHT - shrink(self, height)) / 2;
    for (int place = 0; place < PICTURES; place++)
        if (drawn[place]->data)
            draw_image(self, place, drawn[place]);
    // What keeps two images from being compared is among the scene's problems already.
    if (actual->data && golden->data && gather_levels(self, actual, golden, &shown->options, NULL))
        draw_difference(self);
    const pxi_pixels pixels = {self->rgba[0][0][0], PICTURES * WIDTH, HEIGHT, sizeof self->rgba[0],
                               PXI_FORMAT_RGBA8};
    bool written = pxi_png_write_stream(&pixels, stream, &(pxi_png_options){.threads = 1}, error);
    free(self);
    return written;
}
