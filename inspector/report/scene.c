#include "inspector/report/scene.h"

#include "diff/float_copies.h"
#include "diff/pixel_set.h"
#include "inspector/report/plane.h"
#include "inspector/results/stored.h"

static void note(scene *self, const pxi_error *error)
{
    string_list_add(&self->problems, error->message);
}

static void choose_format(scene *self)
{
    self->format = PXI_FORMAT_RGBA8;
    for (scene_side side = 0; side < SIDE_TOTAL; side++)
        if (self->sides[side])
            self->format = pxi_format_common(self->format, self->sides[side]->format);
    for (scene_side side = 0; side < SIDE_TOTAL; side++) {
        const pxi_image *image = self->sides[side];
        if (!image || (uint64_t)image->width * image->height * pxi_format_size(self->format) <=
                          PLANE_MOST_BYTES)
            continue;
        pxi_error error;
        pxi_error_set(&error,
                      "%s: %ux%u is too large for a web page, which holds %u MiB of samples for "
                      "an image; use `pixinspect inspect` and `pixinspect diff -o`",
                      image->name, image->width, image->height, (unsigned)(PLANE_MOST_BYTES >> 20));
        note(self, &error);
        self->sides[side] = NULL;
    }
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
void scene_open(scene *self, const char *folder, const test_result *result)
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
    for (scene_side side = 0; side < SIDE_TOTAL; side++) {
        char *path = scene_find_file(self, folder, result, roles[side]);
        if (path && !(self->opened[side] = pxi_image_open_layer(path, rule_used->layer, &error)))
            note(self, &error);
        self->sides[side] = self->opened[side];
        free(path);
    }
    choose_format(self);
}

void scene_open_pair(scene *self, const pxi_image *actual, const pxi_image *golden,
                     const pxi_options *options, const comparison *compared)
{
    *self = (scene){.sides = {[SIDE_GOLDEN] = golden, [SIDE_ACTUAL] = actual}, .options = *options};
    choose_maps(self, compared);
    choose_format(self);
}

void scene_close(scene *self)
{
    for (scene_side side = 0; side < SIDE_TOTAL; side++)
        pxi_image_close(self->opened[side]);
    masks_close(&self->mask);
    string_list_release(&self->problems);
}

scene_side scene_counterpart(const scene *self)
{
    return self->sides[SIDE_OTHER] ? SIDE_OTHER : SIDE_GOLDEN;
}

unsigned scene_copy_scale(const scene *self)
{
    const pxi_image *actual = self->sides[SIDE_ACTUAL],
                    *other = self->sides[scene_counterpart(self)];
    return actual && other ? pxi_copy_scale(actual->format, other->format) : 0;
}

static void drop_side(scene_rows *self, scene_side side, const pxi_error *error)
{
    note(self->shown, error);
    self->shown->sides[side] = NULL;
    self->has_failed = true;
}

static void drop_exclusion(scene_rows *self, const pxi_error *error)
{
    note(self->shown, error);
    self->shown->options.mask = NULL;
    self->shown->options.ignore_count = self->shown->options.metrics = 0;
    self->has_failed = true;
}

void scene_rows_open(scene_rows *self, scene *shown)
{
    *self = (scene_rows){.shown = shown};
    pxi_error error;
    for (scene_side side = 0; side < SIDE_TOTAL; side++) {
        const pxi_image *image = shown->sides[side];
        struct side_reader *own = &self->readers[side];
        if (!image)
            continue;
        own->converted =
            must_allocate(pxi_set_words(image->width) * PXI_BLOCK, pxi_format_size(shown->format));
        if (!(own->reader = pxi_reader_open(image, &error)) ||
            !pxi_band_allocate(&own->band, image, pxi_band_height(image), &error))
            drop_side(self, side, &error);
    }
    const pxi_image *actual = shown->sides[SIDE_ACTUAL],
                    *other = shown->sides[shown->sides[SIDE_GOLDEN] ? SIDE_GOLDEN : SIDE_OTHER];
    if (!actual || !other || !pxi_options_exclude(&shown->options))
        return;
    if (!pxi_exclusion_open(&self->exclusion, &shown->options, actual, other, &error)) {
        drop_exclusion(self, &error);
        return;
    }
    self->excluded_width = self->exclusion.width;
    self->excluded_height = PXI_MIN(actual->height, other->height);
}

static const uint8_t *read_row(scene_rows *self, scene_side side)
{
    const pxi_image *image = self->shown->sides[side];
    struct side_reader *own = &self->readers[side];
    pxi_error error;
    if (!image || self->y >= image->height)
        return NULL;
    if (self->y == own->reader->next_row && !pxi_reader_read(own->reader, &own->band, &error)) {
        drop_side(self, side, &error);
        return NULL;
    }
    uint32_t top = own->reader->next_row - own->band.height;
    pxi_convert_row(own->converted, self->shown->format, pxi_pixels_row(&own->band, self->y - top),
                    image->format, image->width);
    return own->converted;
}

static void match_copies(const scene_rows *self)
{
    const scene *shown = self->shown;
    const scene_side sides[2] = {SIDE_ACTUAL, scene_counterpart(shown)};
    pxi_pixels rows[2];
    for (size_t index = 0; index < 2; index++) {
        if (!self->of[sides[index]])
            return;
        rows[index] = (pxi_pixels){self->readers[sides[index]].converted,
                                   shown->sides[sides[index]]->width, 1, 0, shown->format};
    }
    size_t floats = shown->sides[sides[1]]->format == PXI_FORMAT_RGBA_FLOAT;
    pxi_match_copies(&rows[floats], &rows[1 - floats], scene_copy_scale(shown));
}

bool scene_rows_next(scene_rows *self)
{
    bool has_any = false;
    self->y = self->next_row++;
    for (scene_side side = 0; !self->has_failed && side < SIDE_TOTAL; side++)
        has_any |= (self->of[side] = read_row(self, side)) != NULL;
    if (self->has_failed)
        return false;
    match_copies(self);
    pxi_error error;
    self->excluded = self->y < self->excluded_height ? self->exclusion.set : NULL;
    if (self->excluded && !pxi_exclusion_next_row(&self->exclusion, &error))
        drop_exclusion(self, &error);
    return has_any && !self->has_failed;
}

bool scene_rows_close(scene_rows *self)
{
    for (scene_side side = 0; side < SIDE_TOTAL; side++) {
        pxi_reader_close(self->readers[side].reader);
        pxi_band_free(&self->readers[side].band);
        free(self->readers[side].converted);
    }
    pxi_exclusion_close(&self->exclusion);
    return !self->has_failed;
}
