#include "inspector/report/entry.h"

#include "diff/metrics/map.h"
#include "diff/pixel_set.h"
#include "inspector/report/page.h"
#include "inspector/report/plane.h"

typedef struct scene_planes {
    plane *sides[SIDE_TOTAL], *excluded;
    uint8_t *excluded_row; // a byte for each pixel
} scene_planes;

// After a damaged image the list is printed again, and in a script the last of two keys counts.
static void open_planes(scene_planes *self, FILE *stream, const scene_rows *rows)
{
    static const char *const names[SIDE_TOTAL] = {"golden", "actual", "other", "changing"};
    unsigned depth = pxi_format_depth(rows->shown->format);
    fputs("\"planes\":[", stream);
    for (scene_side side = 0; side < SIDE_TOTAL; side++) {
        const pxi_image *image = rows->shown->sides[side];
        if (image)
            self->sides[side] = plane_open(stream, names[side],
                                           (plane_shape){image->width, image->height, 4, depth},
                                           self->sides[SIDE_GOLDEN]);
    }
    if (!rows->excluded_height)
        return;
    const plane_shape shape = {rows->excluded_width, rows->excluded_height, 1, 8};
    self->excluded = plane_open(stream, "excluded", shape, NULL);
    self->excluded_row = must_allocate(shape.width, 1);
}

static void add_rows(const scene_planes *self, const scene_rows *rows)
{
    for (scene_side side = 0; side < SIDE_TOTAL; side++)
        if (self->sides[side] && rows->of[side])
            plane_add_row(self->sides[side], rows->of[side]);
    if (!self->excluded || !rows->excluded)
        return;
    for (size_t x = 0; x < rows->excluded_width; x++)
        self->excluded_row[x] = pxi_set_has(rows->excluded, x);
    plane_add_row(self->excluded, self->excluded_row);
}

static void close_planes(const scene_planes *self)
{
    for (scene_side side = 0; side < SIDE_TOTAL; side++)
        plane_close(self->sides[side]);
    plane_close(self->excluded);
    free(self->excluded_row);
}

// Leaves the list of planes open. `stream` and `drawn` may be NULL.
static void read_scene(scene *shown, FILE *stream, thumbnails **drawn)
{
    for (;;) {
        scene_rows rows;
        scene_planes planes = {0};
        scene_rows_open(&rows, shown);
        thumbnails *small = drawn ? (*drawn = thumbnails_begin(shown)) : NULL;
        if (stream)
            open_planes(&planes, stream, &rows);
        while (scene_rows_next(&rows)) {
            add_rows(&planes, &rows);
            if (small)
                thumbnails_see_rows(small, &rows);
        }
        close_planes(&planes);
        if (scene_rows_close(&rows))
            return;
        thumbnails_free(small);
        if (stream)
            fputs("\n],", stream);
    }
}

thumbnails *entry_draw_thumbnails(scene *shown)
{
    thumbnails *drawn;
    read_scene(shown, NULL, &drawn);
    return drawn;
}

// In 16 bits, rounded up so that no error becomes none.
static void print_map(FILE *stream, const pxi_result *measured, pxi_metric metric)
{
    const float *errors = pxi_result_map(measured, metric);
    if (!errors)
        return;
    const plane_shape shape = {measured->width, measured->height, 1, 16};
    plane *map = plane_open(stream, pxi_metric_name(metric), shape, NULL);
    uint16_t *levels = must_allocate(shape.width, sizeof *levels);
    for (uint32_t y = 0; y < shape.height; y++, errors += shape.width) {
        for (size_t x = 0; x < shape.width; x++)
            levels[x] = errors[x] > 0 ? (uint16_t)ceilf(PXI_MIN(errors[x], 1) * UINT16_MAX) : 0;
        plane_add_row(map, levels);
    }
    free(levels);
    plane_close(map);
}

static void print_maps(FILE *stream, scene *shown)
{
    const pxi_image *actual = shown->sides[SIDE_ACTUAL], *golden = shown->sides[SIDE_GOLDEN];
    pxi_options options = shown->options;
    options.keep_maps = options.no_causes = true;
    options.triage = false;
    if (!options.metrics || !actual || !golden)
        return;
    pxi_error error;
    pxi_result *measured = pxi_compare(actual, golden, &options, &error);
    if (!measured)
        string_list_add(&shown->problems, error.message);
    for (pxi_metric metric = 0; measured && pxi_metric_name(metric); metric++)
        print_map(stream, measured, metric);
    pxi_result_free(measured);
}

void entry_print(FILE *stream, scene *shown, size_t index, const json_t *result, thumbnails **drawn)
{
    fprintf(stream, "(self.entries = self.entries || {})[%zu] = {", index);
    read_scene(shown, stream, drawn);
    print_maps(stream, shown);
    fprintf(stream, "\n],\n\"copy_scale\":%u,\n\"problems\":", scene_copy_scale(shown));
    json_t *problems = schema_write(LIST_SCHEMA(string), &shown->problems);
    page_print_json(stream, problems);
    json_decref(problems);
    fputs(",\n\"result\":", stream);
    page_print_json(stream, result);
    fputs("};\n", stream);
}
