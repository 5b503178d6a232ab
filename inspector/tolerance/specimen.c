#include "inspector/tolerance/specimen.h"

#include "diff/renderers.h"

#define PATCH_SIDE 8

typedef struct specimen_scan {
    specimen *found;
    uint64_t lead;    // of the background colour over all others, so far
    float *contrasts; // of each square in the current strip
    float best_contrast;
} specimen_scan;

static bool is_compared(const pxi_row *row, size_t x)
{
    return !row->excluded || !pxi_set_has(row->excluded, x);
}

// Boyer and Moore's vote, which finds the colour of most of the pixels if there is one.
static bool elect_background(void *context, const pxi_row *row, pxi_error *error)
{
    (void)error;
    specimen_scan *self = context;
    specimen *found = self->found;
    for (size_t x = 0; x < row->width; x++) {
        if (!is_compared(row, x))
            continue;
        pxi_colour colour = pxi_colour_load(row->golden, row->format, x);
        found->compared_pixels++;
        if (self->lead == 0) {
            found->background = colour;
            found->background_at = (size_t)row->y * row->width + x;
        }
        self->lead += pxi_colour_delta(colour, found->background) <= found->same_within ? 1 : -1;
    }
    return true;
}

static void close_strip(specimen_scan *self, uint32_t last_row)
{
    uint32_t top = last_row - last_row % PATCH_SIDE, width = self->found->pixels.width;
    for (uint32_t left = 0; left < width; left += PATCH_SIDE) {
        float *contrast = &self->contrasts[left / PATCH_SIDE];
        if (*contrast > self->best_contrast) {
            self->best_contrast = *contrast;
            self->found->patch =
                (pxi_rectangle){left, top, PXI_MIN(PATCH_SIDE, width - left), last_row + 1 - top};
        }
        *contrast = 0;
    }
}

static bool measure_foreground(void *context, const pxi_row *row, pxi_error *error)
{
    (void)error;
    specimen_scan *self = context;
    specimen *found = self->found;
    for (size_t x = 0; x < row->width; x++) {
        if (!is_compared(row, x))
            continue;
        float delta =
            pxi_colour_delta(pxi_colour_load(row->golden, row->format, x), found->background);
        found->background_pixels += delta <= found->same_within;
        // NaN and infinity would make any rule catch the patch.
        self->contrasts[x / PATCH_SIDE] += delta < 1e29F ? PXI_MIN(delta, 255) : -INFINITY;
    }
    if (row->y % PATCH_SIDE == PATCH_SIDE - 1 || row->y == found->pixels.height - 1)
        close_strip(self, row->y);
    return true;
}

bool specimen_open(specimen *self, const char *path, const comparer *with, pxi_error *error)
{
    *self = (specimen){0};
    pxi_pixels *pixels = &self->pixels;
    pxi_image *file = pxi_image_open_layer(path, with->rule->layer, error);
    bool loaded = file && pxi_image_load(file, NULL, pxi_format_common(file->format, file->format),
                                         pixels, error);
    self->names_renderer = file && pxi_names_renderer(file->renderer);
    pxi_image_close(file);
    if (!loaded || !(self->image = pxi_image_wrap(pixels->data, pixels->width, pixels->height, 0,
                                                  pixels->format, error)))
        return false;
    const pxi_options *options = &with->options;
    self->same_within = pixels->format == PXI_FORMAT_RGBA8 ? 2 : 2.0F / 256;
    specimen_scan state = {
        .found = self,
        .contrasts = must_allocate(pxi_divide_up(pixels->width, PATCH_SIDE), sizeof(float)),
    };
    bool scanned =
        pxi_scan(self->image, self->image, options, true, elect_background, &state, error) &&
        pxi_scan(self->image, self->image, options, true, measure_foreground, &state, error);
    free(state.contrasts);
    return scanned;
}

void specimen_close(specimen *self)
{
    pxi_image_close(self->image);
    free(self->pixels.data);
}
