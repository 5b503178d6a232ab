#include "base/file.h"
#include "image/png/write.h"
#include "inspector/cli/command.h"
#include "inspector/compare/masks.h"
#include "inspector/compare/pair.h"
#include "inspector/compare/reasons.h"
#include "inspector/support/memory.h"
#include "inspector/tolerance/audit.h"
#include "inspector/tolerance/calibration.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// The work grows with the square of this, unless there is a golden.
#define MOST_RENDERINGS 200

static bool check_usage(const invocation *call, pxi_error *error)
{
    static const option_id worked_out[] = {OPTION_MAX_PIXELS, OPTION_HARD_LIMIT, OPTION_MAX_FLIP,
                                           OPTION_MIN_SSIM};
    const settings *given = &call->options;
    if (call->operand_count + settings_has(given, OPTION_GIVEN_GOLDEN) < 2)
        return pxi_fail(error, "calibrate takes two or more good renderings of one frame");
    if (call->operand_count > MOST_RENDERINGS)
        return pxi_fail(error, "calibrate takes at most %d renderings", MOST_RENDERINGS);
    for (size_t index = 0; index < PXI_COUNT(worked_out); index++)
        if (settings_has(given, worked_out[index]))
            return pxi_fail(error, "calibrate works out --%s; leave it out",
                            option_table[worked_out[index]].name);
    if (settings_flag(given, OPTION_NO_MASK) && settings_has(given, OPTION_MASK_OUTPUT))
        return pxi_fail(error, "--output is for the mask that --no-mask turns off");
    return true;
}

// A metric's mode cannot be opened without its limit, so it starts with the strictest.
static bool start_rule(calibration *self, const settings *given, pxi_error *error)
{
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        for (size_t index = 0; option_in_groups(id, "verdict") && index < given->of[id].count;
             index++)
            settings_set(&self->rule, id, given->of[id].values[index].text, NULL);
    const char *mode = settings_text(given, OPTION_MODE);
    settings_set(&self->rule, OPTION_MODE, mode, NULL);
    if (strcmp(mode, "flip") == 0)
        settings_set(&self->rule, OPTION_MAX_FLIP, "0", NULL);
    if (strcmp(mode, "ssim") == 0)
        settings_set(&self->rule, OPTION_MIN_SSIM, "1", NULL);
    return rule_check(&self->rule, error);
}

static bool open_image(calibration *self, const char *path, const char *output, pxi_error *error)
{
    if (output && pxi_same_file(output, path))
        return pxi_fail(error, "--output %s would overwrite an input", output);
    pxi_image *image = pxi_image_open_layer(path, settings_text(&self->rule, OPTION_LAYER), error);
    if (!image)
        return false;
    self->paths[self->count] = path;
    self->images[self->count++] = image;
    const pxi_image *first = self->images[0];
    return (image->width == first->width && image->height == first->height) ||
           pxi_fail(error, "%s is %ux%u but %s is %ux%u, and no rule accepts different sizes", path,
                    image->width, image->height, self->paths[0], first->width, first->height);
}

static bool open_images(calibration *self, const invocation *call, pxi_error *error)
{
    const char *golden = settings_text(&call->options, OPTION_GIVEN_GOLDEN);
    const char *output = settings_text(&call->options, OPTION_MASK_OUTPUT);
    if (output && masks_include(&call->options, output))
        return pxi_fail(error, "--output %s would overwrite an input", output);
    self->paths = must_allocate(call->operand_count + 1, sizeof(char *));
    self->images = must_allocate(call->operand_count + 1, sizeof(pxi_image *));
    self->has_golden = golden != NULL;
    bool opened = !golden || open_image(self, golden, output, error);
    for (size_t index = 0; opened && index < call->operand_count; index++)
        opened = open_image(self, call->operands[index], output, error);
    return opened;
}

// Returns the number of pixels.
static double ignore_regions(calibration *self, const json_t *regions)
{
    double pixels = 0;
    size_t index;
    const json_t *region;
    json_array_foreach (regions, index, region) {
        double width = json_get_number(region, "width"), height = json_get_number(region, "height");
        char box[64];
        snprintf(box, sizeof box, "%.0f,%.0f,%.0f,%.0f", json_get_number(region, "x"),
                 json_get_number(region, "y"), width, height);
        settings_set(&self->rule, OPTION_IGNORE, box, NULL);
        pixels += width * height;
    }
    return pixels;
}

static exit_status leave_out_unstable(calibration *self, const char *output, json_t *document,
                                      pxi_error *error)
{
    json_t *regions = json_array();
    json_object_set_new(document, "unstable_regions", regions);
    if (!calibration_find_unstable(self, regions, error))
        return EXIT_ERROR;
    double pixels = output ? (double)self->unstable_pixels : ignore_regions(self, regions);
    json_set_number(document, "unstable_region_count", (double)self->unstable_regions);
    double share = fmin(pixels / self->mask.width / self->mask.height, 1);
    json_set_number(document, "unstable_share", share);
    if (share > 0.5) {
        json_set_text(document, "problem",
                      "most of the picture is unstable; are these renderings of one frame?");
        return EXIT_FAILED;
    }
    if (!output)
        return EXIT_PASSED;
    if (!pxi_png_write(&self->mask, output, &(pxi_png_options){.for_keeping = true}, error))
        return EXIT_ERROR;
    json_set_text(document, "mask", output);
    // The new mask holds the given ones, and so takes their place.
    if (pixels > 0) {
        settings_unset(&self->rule, OPTION_MASK);
        settings_set(&self->rule, OPTION_MASK, output, NULL);
    }
    return EXIT_PASSED;
}

// Holds every pair to the rule as it will be printed.
static bool verify(const calibration *self, json_t *document, pxi_error *error)
{
    rule chosen;
    json_t *rejected = json_array();
    json_object_set_new(document, "rejected", rejected);
    bool sound = calibration_open_rule(self, &chosen, error);
    bool both_ways = chosen.options.mode != PXI_MODE_PIXEL;
    for (pairing pair = {0}; sound && calibration_next_pair(self, both_ways, &pair);) {
        json_t *result = json_object();
        sound = pair_compare(self->images[pair.actual], self->images[pair.golden], &chosen, result,
                             error);
        double score;
        if (reasons_highest_score(result, &score))
            json_set_number(document, "driver_score",
                            fmax(score, json_get_number(document, "driver_score")));
        json_set_text(result, "actual", self->paths[pair.actual]);
        json_set_text(result, "golden", self->paths[pair.golden]);
        if (!json_get_flag(result, "passed"))
            json_array_append(rejected, result);
        json_decref(result);
    }
    rule_close(&chosen);
    return sound;
}

static json_t *describe_value(option_id id, const option_value *value)
{
    option_type type = option_table[id].type;
    if (type == TYPE_FLAG)
        return json_boolean(value->number != 0);
    return type == TYPE_NUMBER || type == TYPE_AMOUNT ? json_measure(value->number)
                                                      : json_text(value->text);
}

static json_t *describe_rule(const settings *chosen)
{
    json_t *described = json_pack("{s:s}", "mode", "");
    for (option_id id = 0; id < OPTION_TOTAL; id++) {
        json_t *values = json_array();
        for (size_t index = 0; index < chosen->of[id].count; index++)
            json_array_append_new(values, describe_value(id, &chosen->of[id].values[index]));
        if (settings_has(chosen, id))
            json_object_set(described, option_table[id].name,
                            rule_lists_option(chosen, id) ? values : json_array_get(values, 0));
        json_decref(values);
    }
    return described;
}

static exit_status calibrate(calibration *self, const settings *given, json_t *document,
                             pxi_error *error)
{
    json_set_number(document, "images", (double)self->count);
    if (!settings_flag(given, OPTION_NO_MASK)) {
        exit_status status =
            leave_out_unstable(self, settings_text(given, OPTION_MASK_OUTPUT), document, error);
        if (status != EXIT_PASSED)
            return status;
    }
    json_t *limits = json_array(), *audit = json_object();
    json_object_set_new(document, "limits", limits);
    json_object_set_new(document, "audit", audit);
    json_set_number(document, "headroom_percent", settings_number(given, OPTION_HEADROOM));
    if (!calibration_choose_limits(self, limits, error) || !verify(self, document, error) ||
        !audit_golden(self->paths[0], &self->rule, NULL, 0, audit, error))
        return EXIT_ERROR;
    const json_t *rejected = json_array_get(json_object_get(document, "rejected"), 0);
    if (rejected) {
        json_set_text(document, "problem",
                      json_array_size(json_object_get(rejected, "metadata"))
                          ? "the files' metadata differs, which no tolerance accepts"
                          : "no rule in this mode accepts them all");
        return EXIT_FAILED;
    }
    json_object_set_new(document, "rule", describe_rule(&self->rule));
    return EXIT_PASSED;
}

static exit_status run(const invocation *call, json_t *document, pxi_error *error)
{
    calibration self = {.headroom = 1 + settings_number(&call->options, OPTION_HEADROOM) / 100};
    bool ready = check_usage(call, error) && start_rule(&self, &call->options, error) &&
                 open_images(&self, call, error);
    exit_status status = ready ? calibrate(&self, &call->options, document, error) : EXIT_ERROR;
    for (size_t index = 0; index < self.count; index++)
        pxi_image_close(self.images[index]);
    free(self.images);
    free(self.paths);
    free(self.mask.data);
    settings_release(&self.rule);
    return status;
}

static void print(const invocation *call, const json_t *document)
{
    (void)call;
    calibration_print(stdout, document);
}

const command calibrate_command = {
    .name = "calibrate",
    .summary = "work out the tightest rule that accepts several good renderings",
    .usage = "IMAGE IMAGE... [OPTION...]",
    .example = "pixinspect calibrate run1.png run2.png run3.png -o masks/level1.png\n"
               "pixinspect calibrate --golden golden.png amd.png intel.png --mode flip",
    .option_groups = "calibrate verdict",
    .rank = 70,
    .run = run,
    .print = print,
};
