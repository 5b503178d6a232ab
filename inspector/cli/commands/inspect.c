#include "diff/scan.h"
#include "inspector/cli/command.h"
#include "inspector/compare/pair.h"
#include "inspector/compare/text.h"
#include "inspector/support/terminal.h"

#include <stdlib.h>
#include <string.h>

// The part of one image that is near the pixel.
typedef struct excerpt {
    pxi_image *image;
    pxi_pixels pixels;
} excerpt;

static uint32_t span(uint32_t start, uint32_t end, uint32_t limit)
{
    return start < limit ? PXI_MIN(end, limit) - start : 0;
}

static bool read_excerpt(const excerpt *from, uint32_t x, uint32_t y, double rgba[4])
{
    if (x >= from->pixels.width || y >= from->pixels.height)
        return false;
    pxi_read_pixel(pxi_pixels_row(&from->pixels, y), from->pixels.format, x, rgba);
    return true;
}

// `x` and `y` count from the window's corner. An image that does not reach there gives null.
static json_t *describe_place(const excerpt *sides, size_t count, uint32_t x, uint32_t y)
{
    static const char *const keys[] = {"actual", "golden"};
    json_t *place = json_object();
    double rgba[2][4], difference[4];
    size_t present = 0;
    for (size_t side = 0; side < count; side++) {
        bool inside = read_excerpt(&sides[side], x, y, rgba[side]);
        present += inside;
        json_object_set_new(place, count == 1 ? "value" : keys[side],
                            inside ? pair_describe_pixel(rgba[side]) : json_null());
    }
    if (present == 2) {
        for (int channel = 0; channel < 4; channel++)
            difference[channel] = pxi_sample_difference(rgba[0][channel], rgba[1][channel]);
        json_object_set_new(place, "difference", pair_describe_pixel(difference));
        json_set_number(place, "delta", pxi_pixel_delta(rgba[0], rgba[1], sides->pixels.format));
    }
    return place;
}

static bool inspect(excerpt *sides, size_t count, const settings *given, json_t *document,
                    pxi_error *error)
{
    const pxi_image *first = sides[0].image, *last = sides[count - 1].image;
    pxi_rectangle at = settings_value(given, OPTION_AT).rectangle;
    uint32_t width = PXI_MAX(first->width, last->width);
    uint32_t height = PXI_MAX(first->height, last->height);
    if (at.x >= width || at.y >= height)
        return pxi_fail(error, "%u,%u is outside the %ux%u image, whose last pixel is %u,%u", at.x,
                        at.y, width, height, width - 1, height - 1);
    uint32_t radius = (uint32_t)settings_number(given, OPTION_RADIUS);
    uint32_t left = at.x - PXI_MIN(at.x, radius), right = PXI_MIN(at.x + radius + 1, width);
    uint32_t top = at.y - PXI_MIN(at.y, radius), bottom = PXI_MIN(at.y + radius + 1, height);
    pxi_format format = pxi_format_common(first->format, last->format);
    for (excerpt *side = sides; side < sides + count; side++) {
        pxi_rectangle area = {PXI_MIN(left, side->image->width), top,
                              span(left, right, side->image->width),
                              span(top, bottom, side->image->height)};
        if (!pxi_image_load(side->image, &area, format, &side->pixels, error))
            return false;
    }

    json_t *rows = json_array();
    for (uint32_t y = top; y < bottom; y++) {
        json_t *row = json_array();
        for (uint32_t x = left; x < right; x++)
            json_array_append_new(row, describe_place(sides, count, x - left, y - top));
        json_array_append_new(rows, row);
    }
    json_object_update_new(document,
                           json_pack("{s:i, s:i, s:i, s:i, s:i}", "x", at.x, "y", at.y, "width",
                                     width, "height", height, "depth", pxi_format_depth(format)));
    json_object_update_new(document, describe_place(sides, count, at.x - left, at.y - top));
    json_object_set_new(document, "neighbourhood",
                        json_pack("{s:i, s:i, s:o}", "x", left, "y", top, "rows", rows));
    return true;
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    size_t count = call->operand_count;
    if (count < 1 || count > 2 || !settings_has(&call->options, OPTION_AT))
        return cannot_check(error, "usage: pixinspect inspect IMAGE [IMAGE] --at X,Y");
    excerpt sides[2] = {0};
    const char *layer = settings_text(&call->options, OPTION_INSPECT_LAYER);
    bool done =
        (sides[0].image = pxi_image_open_layer(call->operands[0], layer, error)) &&
        (count == 1 || (sides[1].image = pxi_image_open_layer(call->operands[1], layer, error))) &&
        inspect(sides, count, &call->options, document, error);
    for (size_t side = 0; side < count; side++) {
        pxi_image_close(sides[side].image);
        free(sides[side].pixels.data);
    }
    return done ? EXIT_PASSED : EXIT_ERROR;
}

// A pixel's four samples, or one delta. Returns whether it is a pixel.
static bool format_cell(char text[64], const json_t *value, unsigned depth, double rgba[4])
{
    for (size_t channel = 0; channel < 4; channel++)
        rgba[channel] = json_measure_value(json_array_get(value, channel));
    if (json_is_array(value))
        snprintf(text, 64, depth == 32 ? "%.4g,%.4g,%.4g,%.4g" : "%g,%g,%g,%g", rgba[0], rgba[1],
                 rgba[2], rgba[3]);
    else if (value && !json_is_null(value))
        snprintf(text, 64, "%.4g", json_measure_value(value));
    else
        snprintf(text, 64, "-");
    return json_is_array(value);
}

static int widest_cell(const json_t *rows, const char *key, unsigned depth)
{
    size_t widest = 5, y, x;
    const json_t *row, *place;
    json_array_foreach (rows, y, row) {
        json_array_foreach (row, x, place) {
            char text[64];
            format_cell(text, json_object_get(place, key), depth, (double[4]){0});
            widest = PXI_MAX(widest, strlen(text));
        }
    }
    return (int)widest;
}

static void print_grid(const json_t *document, const char *key, const char *title)
{
    const json_t *around = json_object_get(document, "neighbourhood");
    const json_t *rows = json_object_get(around, "rows"), *row, *place;
    size_t left = (size_t)json_get_number(around, "x"), top = (size_t)json_get_number(around, "y");
    unsigned depth = (unsigned)json_get_number(document, "depth");
    int width = widest_cell(rows, key, depth);
    int swatch_width = terminal_has_colour(stdout) && strcmp(key, "delta") != 0 ? 3 : 0;

    printf("\n%s%s%s\n%7s", terminal_style(stdout, STYLE_BOLD), title,
           terminal_style(stdout, STYLE_PLAIN), "y \\ x");
    size_t x, y;
    json_array_foreach (json_array_get(rows, 0), x, place)
        printf(" %*zu ", width + swatch_width + 1, left + x);
    json_array_foreach (rows, y, row) {
        printf("\n%7zu", top + y);
        json_array_foreach (row, x, place) {
            bool chosen = (double)(left + x) == json_get_number(document, "x") &&
                          (double)(top + y) == json_get_number(document, "y");
            char text[64];
            double rgba[4];
            bool is_pixel = format_cell(text, json_object_get(place, key), depth, rgba);
            printf(" %c", chosen ? '[' : ' ');
            if (is_pixel)
                terminal_swatch(stdout, rgba, depth);
            printf("%*s%c", width + (is_pixel ? 0 : swatch_width), text, chosen ? ']' : ' ');
        }
    }
    putchar('\n');
}

static void print_value(const json_t *document, const char *key, unsigned depth)
{
    const json_t *value = json_object_get(document, key);
    if (json_is_array(value))
        result_print_pixel(stdout, key, value, depth);
    else if (value)
        printf("    %-10s outside this image\n", key);
}

static void print(const invocation *call, const json_t *document)
{
    unsigned depth = (unsigned)json_get_number(document, "depth");
    double x = json_get_number(document, "x"), y = json_get_number(document, "y");
    double height = json_get_number(document, "height");
    printf("Pixel %.0f,%.0f of %.0fx%.0f (%.0f,%.0f from GL's bottom left), %s samples\n", x, y,
           json_get_number(document, "width"), height, x, height - 1 - y,
           depth == 8    ? "8-bit"
           : depth == 16 ? "16-bit"
                         : "float");
    print_value(document, "value", depth);
    print_value(document, "actual", depth);
    print_value(document, "golden", depth);
    print_value(document, "difference", 0);
    if (json_object_get(document, "delta"))
        printf("    %-10s %.6g\n", "delta", json_get_number(document, "delta"));
    if (settings_number(&call->options, OPTION_RADIUS) == 0)
        return;
    print_grid(document, call->operand_count == 1 ? "value" : "actual", call->operands[0]);
    if (call->operand_count == 2) {
        print_grid(document, "golden", call->operands[1]);
        print_grid(document, "delta", "delta");
    }
}

const command inspect_command = {
    .name = "inspect",
    .summary = "print a pixel's values and its neighbourhood",
    .usage = "IMAGE --at X,Y [OPTION...]\nACTUAL GOLDEN --at X,Y [OPTION...]",
    .example = "pixinspect inspect out/frame-000030.png golden.png --at 319,237",
    .option_groups = "at inspect",
    .rank = 20,
    .run = run,
    .print = print,
};
