#include "inspector/report/scene.h"

#include "diff/exclusion.h"
#include "diff/float_copies.h"
#include "diff/metrics/map.h"
#include "inspector/report/page.h"
#include "inspector/report/plane.h"
#include "inspector/results/stored.h"

static void note(scene *self, const pxi_error *error)
{
    string_list_add(&self->problems, error->message);
}

static bool load_side(const pxi_image *image, pxi_format format, pxi_pixels *pixels,
                      pxi_error *error)
{
    if ((uint64_t)image->width * image->height * pxi_format_size(format) > PLANE_MOST_BYTES)
        return pxi_fail(error,
                        "%s: %ux%u is too large for a web page, which holds %u MiB of samples for "
                        "an image; use `pixinspect inspect` and `pixinspect diff -o`",
                        image->name, image->width, image->height,
                        (unsigned)(PLANE_MOST_BYTES >> 20));
    return pxi_image_load(image, NULL, format, pixels, error);
}

static bool load_excluded(scene *self, const pxi_image *actual, const pxi_image *golden,
                          pxi_error *error)
{
    pxi_exclusion exclusion;
    uint32_t height = PXI_MIN(actual->height, golden->height);
    bool loaded =
        pxi_exclusion_open(&exclusion, &self->options, actual, golden, error) &&
        pxi_pixels_allocate(&self->excluded, exclusion.width, height, PXI_FORMAT_GREY8, error);
    for (uint32_t y = 0; loaded && y < height; y++)
        if ((loaded = pxi_exclusion_next_row(&exclusion, error)))
            PXI_FOR_EACH_IN_SET (x, exclusion.set, exclusion.width)
                pxi_pixels_row(&self->excluded, y)[x] = 1;
    pxi_exclusion_close(&exclusion);
    return loaded;
}

static void decode(scene *self, const pxi_image *const images[SIDE_TOTAL])
{
    pxi_error error;
    pxi_format format = PXI_FORMAT_RGBA8;
    for (scene_side side = 0; side < SIDE_TOTAL; side++)
        if (images[side])
            format = pxi_format_common(format, images[side]->format);
    for (scene_side side = 0; side < SIDE_TOTAL; side++)
        if (images[side] && !load_side(images[side], format, &self->sides[side], &error))
            note(self, &error);
    scene_side shown = images[SIDE_OTHER] ? SIDE_OTHER : SIDE_GOLDEN;
    if (images[SIDE_ACTUAL] && images[shown] && self->sides[SIDE_ACTUAL].data &&
        self->sides[shown].data) {
        self->copy_scale = pxi_copy_scale(images[SIDE_ACTUAL]->format, images[shown]->format);
        bool shown_is_float = images[shown]->format == PXI_FORMAT_RGBA_FLOAT;
        pxi_match_copies(&self->sides[shown_is_float ? shown : SIDE_ACTUAL],
                         &self->sides[shown_is_float ? SIDE_ACTUAL : shown], self->copy_scale);
    }
    const pxi_image *reference = images[images[SIDE_GOLDEN] ? SIDE_GOLDEN : SIDE_OTHER];
    if (images[SIDE_ACTUAL] && reference && self->sides[SIDE_ACTUAL].data &&
        pxi_options_exclude(&self->options) &&
        !load_excluded(self, images[SIDE_ACTUAL], reference, &error))
        note(self, &error);
}

file_role scene_actual_role(const test_result *result)
{
    return result->files[FILE_SHOT]           ? FILE_SHOT
           : result->files[FILE_LAST_PICTURE] ? FILE_LAST_PICTURE
                                              : FILE_ACTUAL;
}

char *scene_find_file(scene *self, const char *folder, const test_result *result, file_role role)
{
    pxi_error error;
    char *path = result->files[role] ? results_file(folder, result->files[role], &error) : NULL;
    if (result->files[role] && !path)
        note(self, &error);
    return path;
}

// Only the metrics that the result has are measured again, since that is what costs.
static void choose_maps(scene *self, const comparison *compared)
{
    self->options.picture_path = NULL;
    self->options.metrics = (compared->flip ? PXI_METRIC_BIT(PXI_METRIC_FLIP) : 0) |
                            (compared->ssim ? PXI_METRIC_BIT(PXI_METRIC_SSIM) : 0) |
                            (compared->yiq ? PXI_METRIC_BIT(PXI_METRIC_YIQ) : 0);
}

// The mask is read from its copy in the results folder, and not from where the rule names it.
void scene_load(scene *self, const char *folder, const test_result *result)
{
    const file_role roles[SIDE_TOTAL] = {FILE_GOLDEN, scene_actual_role(result), FILE_REPEAT,
                                         FILE_STILL_CHANGING};
    const rule *rule_used =
        result->compared ? &result->compared->rule : &(rule){.limits = PXI_OPTIONS()};
    *self = (scene){.options = rule_used->limits};
    pxi_error error;
    char *mask = scene_find_file(self, folder, result, FILE_MASK);
    if (!masks_open(&self->mask, &(string_list){&mask, mask != NULL}, &error))
        note(self, &error);
    free(mask);
    self->options.struct_size = sizeof self->options;
    self->options.mask = self->mask.image;
    self->options.ignore = rule_used->ignored.items;
    self->options.ignore_count = rule_used->ignored.count;
    choose_maps(self, result->compared ? result->compared : &(comparison){0});
    pxi_image *images[SIDE_TOTAL] = {0};
    for (scene_side side = 0; side < SIDE_TOTAL; side++) {
        char *path = scene_find_file(self, folder, result, roles[side]);
        if (path && !(images[side] = pxi_image_open_layer(path, rule_used->layer, &error)))
            note(self, &error);
        free(path);
    }
    decode(self, (const pxi_image *const *)images);
    for (scene_side side = 0; side < SIDE_TOTAL; side++)
        pxi_image_close(images[side]);
}

void scene_load_pair(scene *self, const pxi_image *actual, const pxi_image *golden,
                     const pxi_options *options, const comparison *compared)
{
    *self = (scene){.options = *options};
    choose_maps(self, compared);
    decode(self, (const pxi_image *[SIDE_TOTAL]){[SIDE_GOLDEN] = golden, [SIDE_ACTUAL] = actual});
}

void scene_release(scene *self)
{
    for (scene_side side = 0; side < SIDE_TOTAL; side++)
        free(self->sides[side].data);
    free(self->excluded.data);
    masks_close(&self->mask);
    string_list_release(&self->problems);
}

pxi_image *scene_wrap(const pxi_pixels *side)
{
    return must_have(
        pxi_image_wrap(side->data, side->width, side->height, side->stride, side->format, NULL));
}

// In 16 bits, rounded up so that no error becomes none.
static void print_map(FILE *stream, const pxi_result *measured, pxi_metric metric)
{
    const float *errors = pxi_result_map(measured, metric);
    if (!errors)
        return;
    size_t count = (size_t)measured->width * measured->height;
    uint16_t *levels = must_allocate(count, sizeof *levels);
    for (size_t index = 0; index < count; index++)
        if (errors[index] > 0)
            levels[index] = (uint16_t)ceilf(PXI_MIN(errors[index], 1) * UINT16_MAX);
    const plane samples = {(uint8_t *)levels, measured->width, measured->height, 1, 16};
    plane_print(stream, pxi_metric_name(metric), &samples, NULL);
    free(levels);
}

static void print_maps(FILE *stream, scene *self)
{
    pxi_options options = self->options;
    options.keep_maps = true;
    if (!options.metrics || !self->sides[SIDE_ACTUAL].data || !self->sides[SIDE_GOLDEN].data)
        return;
    pxi_error error;
    pxi_image *actual = scene_wrap(&self->sides[SIDE_ACTUAL]);
    pxi_image *golden = scene_wrap(&self->sides[SIDE_GOLDEN]);
    pxi_result *measured = pxi_compare(actual, golden, &options, &error);
    if (!measured)
        note(self, &error);
    for (pxi_metric metric = 0; measured && pxi_metric_name(metric); metric++)
        print_map(stream, measured, metric);
    pxi_result_free(measured);
    pxi_image_close(actual);
    pxi_image_close(golden);
}

void scene_print_entry(FILE *stream, scene *self, size_t index, const json_t *result)
{
    static const char *const names[SIDE_TOTAL] = {"golden", "actual", "other", "changing"};
    fprintf(stream, "(self.entries = self.entries || {})[%zu] = {\"planes\":{", index);
    const plane golden = plane_of(&self->sides[SIDE_GOLDEN]), excluded = plane_of(&self->excluded);
    for (scene_side side = 0; side < SIDE_TOTAL; side++) {
        const plane samples = plane_of(&self->sides[side]);
        if (samples.data)
            plane_print(stream, names[side], &samples, side == SIDE_GOLDEN ? NULL : &golden);
    }
    if (excluded.data)
        plane_print(stream, "excluded", &excluded, NULL);
    print_maps(stream, self);
    fprintf(stream, "\n},\n\"copy_scale\":%u,\n\"problems\":", self->copy_scale);
    json_t *problems = schema_write(LIST_SCHEMA(string), &self->problems);
    page_print_json(stream, problems);
    json_decref(problems);
    fputs(",\n\"result\":", stream);
    page_print_json(stream, result);
    fputs("};\n", stream);
}
