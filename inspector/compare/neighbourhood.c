#include "inspector/compare/neighbourhood.h"

#include "diff/float_copies.h"
#include "inspector/compare/text.h"

// What can be shown of a place. The first two are the images.
typedef enum view {
    VIEW_ACTUAL,
    VIEW_GOLDEN,
    VIEW_DIFFERENCE,
    VIEW_DELTA, // its only value is the first
    VIEW_COUNT,
} view;

typedef struct place {
    double values[VIEW_COUNT][4];
    bool has[VIEW_COUNT];
} place;

static uint32_t span(uint32_t start, uint32_t length, uint32_t limit)
{
    return start < limit ? PXI_MIN(length, limit - start) : 0;
}

static bool load_area(neighbourhood *self, pxi_image *const *images, uint32_t radius,
                      pxi_error *error)
{
    const pxi_image *first = images[0], *last = images[self->image_count - 1];
    uint32_t width = self->width = PXI_MAX(first->width, last->width),
             height = self->height = PXI_MAX(first->height, last->height);
    if (self->x >= width || self->y >= height)
        return pxi_fail(error, "%u,%u is outside the %ux%u image, whose last pixel is %u,%u",
                        self->x, self->y, width, height, width - 1, height - 1);
    uint32_t left = self->x - PXI_MIN(self->x, radius), top = self->y - PXI_MIN(self->y, radius);
    self->area = (pxi_rectangle){left, top, PXI_MIN(self->x + radius + 1, width) - left,
                                 PXI_MIN(self->y + radius + 1, height) - top};
    self->copy_scale = pxi_copy_scale(first->format, last->format);
    for (size_t side = 0; side < 2 && images[side]; side++) {
        const pxi_image *image = images[side];
        pxi_rectangle part = {PXI_MIN(left, image->width), top,
                              span(left, self->area.width, image->width),
                              span(top, self->area.height, image->height)};
        if (!pxi_image_load(image, &part, pxi_format_common(first->format, last->format),
                            &self->pixels[side], error))
            return false;
    }
    size_t floats = last->format == PXI_FORMAT_RGBA_FLOAT;
    pxi_match_copies(&self->pixels[floats], &self->pixels[1 - floats], self->copy_scale);
    return true;
}

bool neighbourhood_load(neighbourhood *self, char *const *paths, const char *layer,
                        pxi_rectangle at, uint32_t radius, pxi_error *error)
{
    *self = (neighbourhood){.image_count = paths[1] ? 2 : 1, .x = at.x, .y = at.y};
    pxi_image *images[2] = {0};
    bool loaded = (images[0] = pxi_image_open_layer(paths[0], layer, error)) &&
                  (!paths[1] || (images[1] = pxi_image_open_layer(paths[1], layer, error))) &&
                  load_area(self, images, radius, error);
    pxi_image_close(images[0]);
    pxi_image_close(images[1]);
    return loaded;
}

void neighbourhood_release(neighbourhood *self)
{
    free(self->pixels[0].data);
    free(self->pixels[1].data);
}

static place place_at(const neighbourhood *self, uint32_t x, uint32_t y)
{
    place found = {0};
    x -= self->area.x;
    y -= self->area.y;
    for (size_t side = 0; side < self->image_count; side++) {
        const pxi_pixels *pixels = &self->pixels[side];
        if ((found.has[side] = x < pixels->width && y < pixels->height))
            pxi_read_pixel(pxi_pixels_row(pixels, y), pixels->format, x, found.values[side]);
    }
    const double *actual = found.values[VIEW_ACTUAL], *golden = found.values[VIEW_GOLDEN];
    found.has[VIEW_DIFFERENCE] = found.has[VIEW_DELTA] =
        found.has[VIEW_ACTUAL] && found.has[VIEW_GOLDEN];
    for (int channel = 0; channel < 4; channel++)
        found.values[VIEW_DIFFERENCE][channel] =
            pxi_sample_difference(actual[channel], golden[channel]);
    found.values[VIEW_DELTA][0] =
        pxi_pixel_delta(actual, golden, self->pixels->format, self->copy_scale);
    return found;
}

static const char *view_name(const neighbourhood *self, view which)
{
    return self->image_count == 1 ? "value"
                                  : NAME_AT(which, "actual", "golden", "difference", "delta");
}

// An image that does not reach the place gives null.
static json_t *describe_place(const neighbourhood *self, uint32_t x, uint32_t y)
{
    const place found = place_at(self, x, y);
    json_t *described = json_object();
    for (view which = 0; which < VIEW_COUNT; which++) {
        const double *rgba = found.values[which];
        if (found.has[which] || which < self->image_count)
            json_object_set_new(described, view_name(self, which),
                                !found.has[which] ? json_null()
                                : which == VIEW_DELTA
                                    ? json_measure(*rgba)
                                    : json_pack("[o, o, o, o]", json_measure(rgba[0]),
                                                json_measure(rgba[1]), json_measure(rgba[2]),
                                                json_measure(rgba[3])));
    }
    return described;
}

void neighbourhood_describe(const neighbourhood *self, json_t *document)
{
    json_t *rows = json_array();
    for (uint32_t y = 0; y < self->area.height; y++) {
        json_t *row = json_array();
        for (uint32_t x = 0; x < self->area.width; x++)
            json_array_append_new(row, describe_place(self, self->area.x + x, self->area.y + y));
        json_array_append_new(rows, row);
    }
    json_object_update_new(document,
                           json_pack("{s:i, s:i, s:i, s:i, s:i}", "x", self->x, "y", self->y,
                                     "width", self->width, "height", self->height, "depth",
                                     pxi_format_depth(self->pixels->format)));
    json_object_update_new(document, describe_place(self, self->x, self->y));
    json_object_set_new(
        document, "neighbourhood",
        json_pack("{s:i, s:i, s:o}", "x", self->area.x, "y", self->area.y, "rows", rows));
}

// Returns the length of the text.
static int format_cell(char text[64], const place *found, view which, unsigned depth)
{
    const double *rgba = found->values[which];
    if (!found->has[which])
        return snprintf(text, 64, "-");
    if (which == VIEW_DELTA)
        return snprintf(text, 64, "%.4g", printable(*rgba));
    return snprintf(text, 64, depth == 32 ? "%.4g,%.4g,%.4g,%.4g" : "%g,%g,%g,%g",
                    printable(rgba[0]), printable(rgba[1]), printable(rgba[2]), printable(rgba[3]));
}

static void print_grid(const neighbourhood *self, view which, const char *title, unsigned depth)
{
    const pxi_rectangle area = self->area;
    char text[64];
    int width = 5, swatch_width = terminal_has_colour(stdout) && which != VIEW_DELTA ? 3 : 0;
    for (uint32_t index = 0; index < area.width * area.height; index++) {
        const place found =
            place_at(self, area.x + index % area.width, area.y + index / area.width);
        int length = format_cell(text, &found, which, depth);
        width = PXI_MAX(width, length);
    }
    printf("\n%s%s%s\n%7s", terminal_style(stdout, STYLE_BOLD), title,
           terminal_style(stdout, STYLE_PLAIN), "y \\ x");
    for (uint32_t x = area.x; x < area.x + area.width; x++)
        printf(" %*u ", width + swatch_width + 1, x);
    for (uint32_t y = area.y; y < area.y + area.height; y++) {
        printf("\n%7u", y);
        for (uint32_t x = area.x; x < area.x + area.width; x++) {
            const place found = place_at(self, x, y);
            bool chosen = x == self->x && y == self->y,
                 is_pixel = found.has[which] && which != VIEW_DELTA;
            format_cell(text, &found, which, depth);
            printf(" %c", chosen ? '[' : ' ');
            if (is_pixel)
                terminal_swatch(stdout, found.values[which], depth);
            printf("%*s%c", width + (is_pixel ? 0 : swatch_width), text, chosen ? ']' : ' ');
        }
    }
    putchar('\n');
}

void neighbourhood_print(const neighbourhood *self, char *const *names)
{
    unsigned depth = pxi_format_depth(self->pixels->format);
    const place found = place_at(self, self->x, self->y);
    printf("Pixel %u,%u of %ux%u (%u,%u from GL's bottom left), %s samples\n", self->x, self->y,
           self->width, self->height, self->x, self->height - 1 - self->y,
           depth == 8    ? "8-bit"
           : depth == 16 ? "16-bit"
                         : "float");
    for (view which = 0; which < VIEW_DELTA; which++) {
        if (found.has[which])
            pixel_print(stdout, view_name(self, which), found.values[which],
                        which == VIEW_DIFFERENCE ? 0 : depth);
        else if (which < self->image_count)
            printf("    %-10s outside this image\n", view_name(self, which));
    }
    if (found.has[VIEW_DELTA])
        printf("    %-10s %.6g\n", "delta", printable(*found.values[VIEW_DELTA]));
    for (view which = 0; names && which < self->image_count; which++)
        print_grid(self, which, names[which], depth);
    if (names && self->image_count == 2)
        print_grid(self, VIEW_DELTA, "delta", depth);
}
