#include "inspector/results/comparison.h"

#include "diff/renderers.h"

BY_NUMBER(metadata_name, pxi_metadata_name)
BY_NUMBER(cause_name, pxi_cause_name)
BY_NUMBER(finding_name, pxi_finding_name)
BY_NUMBER(triage_name, pxi_triage_name)

static ENUM_SCHEMA(pxi_metadata_kind, metadata_name);
static ENUM_SCHEMA(pxi_cause_kind, cause_name);
static ENUM_SCHEMA(pxi_finding_kind, finding_name);
static ENUM_SCHEMA(pxi_triage, triage_name);

static SCHEMA(image_size, {"width", VALUE(image_size, width)},
              {"height", VALUE(image_size, height)});

static SCHEMA(worst_pixel, {"x", VALUE(worst_pixel, x)}, {"y", VALUE(worst_pixel, y)},
              {"actual", ARRAY(worst_pixel, actual)}, {"golden", ARRAY(worst_pixel, golden)},
              {"difference", ARRAY(worst_pixel, difference)});

static SCHEMA(pxi_region, {NESTED(pxi_region, box, pxi_rectangle)},
              {"pixels", VALUE(pxi_region, pixels)}, {"max_delta", VALUE(pxi_region, max_delta)},
              {"worst_x", VALUE(pxi_region, worst_x)}, {"worst_y", VALUE(pxi_region, worst_y)});

static SCHEMA(metadata_difference, {"kind", NESTED(metadata_difference, kind, pxi_metadata_kind)},
              {"actual", VALUE(metadata_difference, actual)},
              {"golden", VALUE(metadata_difference, golden)});

static SCHEMA(cause, {"kind", NESTED(cause, kind, pxi_cause_kind)},
              {"explained", VALUE(cause, explained)}, {"text", VALUE(cause, text)},
              {"order", VALUE(cause, order), IF_SET},
              {"direction", VALUE(cause, direction), IF_SET},
              {"dx", VALUE(cause, dx), ONLY_IF(cause, has_shift)},
              {"dy", VALUE(cause, dy), ONLY_IF(cause, has_shift)},
              {"gain", ARRAY(cause, gain), ONLY_IF(cause, has_gain)},
              {"offset", ARRAY(cause, offset), ONLY_IF(cause, has_gain)},
              {"colour", ARRAY(cause, colour), ONLY_IF(cause, has_colour)},
              {"golden_colour", ARRAY(cause, golden_colour), ONLY_IF(cause, has_golden_colour)},
              {"x", VALUE(cause, box.x), ONLY_IF(cause, has_box)},
              {"y", VALUE(cause, box.y), ONLY_IF(cause, has_box)},
              {"width", VALUE(cause, box.width), ONLY_IF(cause, has_box)},
              {"height", VALUE(cause, box.height), ONLY_IF(cause, has_box)});

static SCHEMA(driver_finding, {"kind", NESTED(driver_finding, kind, pxi_finding_kind)},
              {"text", VALUE(driver_finding, text)}, {"score", VALUE(driver_finding, score)},
              {NESTED(driver_finding, box, pxi_rectangle)});

static SCHEMA(flip_figures, {"mean", VALUE(flip_figures, flip.mean)},
              {"max", VALUE(flip_figures, flip.max)}, {"min", VALUE(flip_figures, flip.min)},
              {"weighted_median", VALUE(flip_figures, flip.weighted_median)},
              {"weighted_first_quartile", VALUE(flip_figures, flip.weighted_first_quartile)},
              {"weighted_third_quartile", VALUE(flip_figures, flip.weighted_third_quartile)},
              {"ppd", VALUE(flip_figures, flip.pixels_per_degree)},
              {"hdr", VALUE(flip_figures, is_hdr)},
              {"exposures",
               GROUP({"start", VALUE(flip_figures, flip.start_exposure)},
                     {"stop", VALUE(flip_figures, flip.stop_exposure)},
                     {"count", VALUE(flip_figures, flip.exposures)}),
               ONLY_IF(flip_figures, is_hdr)});

static SCHEMA(pxi_ssim, {"mean", VALUE(pxi_ssim, mean)}, {"lowest", VALUE(pxi_ssim, lowest)},
              {"channels", ARRAY(pxi_ssim, channels)});

static SCHEMA(yiq_figures, {"pixels", VALUE(yiq_figures, yiq.pixels)},
              {"antialiased_pixels", VALUE(yiq_figures, yiq.antialiased_pixels)},
              {"max", VALUE(yiq_figures, yiq.max)}, {"threshold", VALUE(yiq_figures, threshold)});

static SCHEMA(pxi_non_finite, {"nan_pixels", VALUE(pxi_non_finite, nan_pixels)},
              {"infinite_pixels", VALUE(pxi_non_finite, infinite_pixels)},
              {"first",
               GROUP({"x", VALUE(pxi_non_finite, first_x)}, {"y", VALUE(pxi_non_finite, first_y)})},
              {"box", NESTED(pxi_non_finite, box, pxi_rectangle)});

// Inside a result, "passed", "status" and "warnings" are the result's own.
SCHEMA(comparison, {"passed", VALUE(comparison, passed), MAY_BE_ABSENT},
       {"status", NESTED(comparison, status, result_status), MAY_BE_ABSENT},
       {"mode", NESTED(comparison, mode, pxi_mode)},
       {"mode_reason", VALUE(comparison, mode_reason), IF_SET},
       {"rule", NESTED(comparison, rule, rule)}, {"width", VALUE(comparison, width)},
       {"height", VALUE(comparison, height)}, {"depth", VALUE(comparison, depth)},
       {"compared_pixels", VALUE(comparison, compared_pixels)},
       {"differing_pixels", VALUE(comparison, differing_pixels)},
       {"failing_pixels", VALUE(comparison, failing_pixels)},
       {"allowed_pixels", VALUE(comparison, allowed_pixels)},
       {"hidden_pixels", VALUE(comparison, hidden_pixels)},
       {"failing_hidden_pixels", VALUE(comparison, failing_hidden_pixels)},
       {"hard_limit_pixels", VALUE(comparison, hard_limit_pixels)},
       {"non_finite_pixels", VALUE(comparison, non_finite_pixels)},
       {"region_count", VALUE(comparison, region_count)},
       {"actual_size", POINTER(comparison, actual_size, image_size), IF_SET},
       {"golden_size", POINTER(comparison, golden_size, image_size), IF_SET},
       {"max_delta", VALUE(comparison, max_delta)},
       {"worst", POINTER(comparison, worst, worst_pixel)},
       {"regions", LIST(comparison, regions, pxi_region)},
       {"metadata", LIST(comparison, metadata, metadata_difference),
        ONLY_IF(comparison, has_metadata)},
       {"identical_files", VALUE(comparison, identical_files), IF_SET},
       {"triage", NESTED(comparison, triage, pxi_triage), IF_SET},
       {"structure", POINTER(comparison, structure, driver_finding), IF_SET},
       {"causes", LIST(comparison, causes, cause)},
       {"fully_explained", VALUE(comparison, fully_explained), IF_SET},
       {"findings", LIST(comparison, findings, driver_finding)},
       {"driver", TABLE(comparison, driver_scores, finding_name),
        ONLY_IF(comparison, has_driver_scores)},
       {"metrics", GROUP({"rmse", VALUE(comparison, rmse)}, {"psnr", VALUE(comparison, psnr)},
                         {"flip", POINTER(comparison, flip, flip_figures), IF_SET},
                         {"ssim", POINTER(comparison, ssim, pxi_ssim), IF_SET},
                         {"yiq", POINTER(comparison, yiq, yiq_figures), IF_SET})},
       {"alpha_pixels", VALUE(comparison, alpha_pixels), ONLY_IF(comparison, has_alpha_pixels)},
       {"non_finite",
        GROUP({"actual", POINTER(comparison, actual_non_finite, pxi_non_finite), IF_SET},
              {"golden", POINTER(comparison, golden_non_finite, pxi_non_finite), IF_SET}),
        IF_SET},
       {"mismatch", VALUE(comparison, mismatch), IF_SET},
       {"other_channels_differ", VALUE(comparison, other_channels_differ), IF_SET},
       {"warnings", LIST(comparison, warnings, string), MAY_BE_ABSENT},
       {"renderer", VALUE(comparison, renderer), IF_SET},
       {"golden_renderer", VALUE(comparison, golden_renderer), IF_SET});

static worst_pixel *worst_of(const pxi_result *found)
{
    worst_pixel worst = {.x = found->worst_x, .y = found->worst_y};
    for (int channel = 0; channel < 4; channel++) {
        worst.actual[channel] = found->worst_actual[channel];
        worst.golden[channel] = found->worst_golden[channel];
        worst.difference[channel] =
            pxi_sample_difference(worst.actual[channel], worst.golden[channel]);
    }
    return found->differing_pixels ? DUPLICATE(&worst) : NULL;
}

// So that a score which failed never shows as 1.
static double rounded_up(double score)
{
    return ceil(score * 1000) / 1000;
}

static cause cause_of(const pxi_cause *found)
{
    bool recoloured = found->kind == PXI_CAUSE_COLOUR_REPLACED;
    cause made = {.kind = found->kind,
                  .text = must_copy(found->text),
                  .explained = found->explained,
                  .dx = found->dx,
                  .dy = found->dy,
                  .box = found->box,
                  .has_box = found->box.width > 0,
                  .has_shift = found->dx || found->dy,
                  .has_gain = found->kind == PXI_CAUSE_BRIGHTNESS,
                  .has_colour = found->kind == PXI_CAUSE_BLANK || recoloured,
                  .has_golden_colour = recoloured};
    text_set(found->kind == PXI_CAUSE_CHANNELS_SWAPPED ? &made.order : &made.direction,
             found->variant);
    memcpy(made.gain, found->gain, sizeof made.gain);
    memcpy(made.offset, found->offset, sizeof made.offset);
    memcpy(made.colour, found->colour, sizeof made.colour);
    memcpy(made.golden_colour, found->golden_colour, sizeof made.golden_colour);
    return made;
}

static driver_finding finding_of(const pxi_finding *seen)
{
    return (driver_finding){seen->kind, seen->box, must_copy(seen->text), rounded_up(seen->score)};
}

static void take_lists(comparison *self, const pxi_result *found)
{
    for (size_t index = 0; pxi_result_region(found, index); index++)
        LIST_ADD(self->regions, *pxi_result_region(found, index));
    for (size_t index = 0; pxi_result_warning(found, index); index++)
        string_list_add(&self->warnings, pxi_result_warning(found, index));
    for (size_t index = 0; pxi_result_cause(found, index); index++)
        LIST_ADD(self->causes, cause_of(pxi_result_cause(found, index)));
    const pxi_metadata_difference *declared;
    for (size_t index = 0; (declared = pxi_result_metadata(found, index)); index++)
        LIST_ADD(self->metadata, (metadata_difference){declared->kind, must_copy(declared->actual),
                                                       must_copy(declared->golden)});
    const pxi_finding *seen;
    for (size_t index = 0; (seen = pxi_result_finding(found, index)); index++) {
        self->driver_scores[seen->kind] = rounded_up(seen->score);
        self->has_driver_scores = true;
        if (seen->failed)
            LIST_ADD(self->findings, finding_of(seen));
    }
    if ((seen = pxi_result_structure(found)))
        *(self->structure = must_allocate(1, sizeof *self->structure)) = finding_of(seen);
}

static const char *reason_for(pxi_mode chosen, const char *actual, const char *golden)
{
    if (chosen == PXI_MODE_DRIVER)
        return "driver mode, since the renderers differ";
    if (!pxi_names_renderer(golden))
        return "exact, since the golden names no renderer";
    if (!pxi_names_renderer(actual))
        return "exact, since the image names no renderer";
    return strcmp(actual, golden) == 0
               ? "exact, since the renderer is the same"
               : "exact, since the renderers' names differ only in version or wording";
}

comparison comparison_of(const pxi_result *found, const rule *rule_used, const pxi_image *actual,
                         const pxi_image *golden)
{
    const pxi_flip *flip = pxi_result_flip(found);
    const pxi_yiq *yiq = pxi_result_yiq(found);
    pxi_mode mode = found->mode;
    comparison self = {
        .passed = found->passed,
        .mode = mode,
        .triage = found->triage,
        .fully_explained = found->fully_explained,
        .has_metadata = true,
        .width = found->width,
        .height = found->height,
        .depth = found->depth,
        .compared_pixels = found->compared_pixels,
        .differing_pixels = found->differing_pixels,
        .failing_pixels = found->failing_pixels,
        .allowed_pixels = found->allowed_pixels,
        .hidden_pixels = found->hidden_pixels,
        .failing_hidden_pixels = found->failing_hidden_pixels,
        .hard_limit_pixels = found->hard_limit_pixels,
        .non_finite_pixels = found->non_finite_pixels,
        .alpha_pixels = found->alpha_pixels,
        .has_alpha_pixels = mode == PXI_MODE_FLIP || mode == PXI_MODE_SSIM,
        .region_count = found->region_count,
        .max_delta = found->max_delta,
        .rmse = found->rmse,
        .psnr = found->psnr,
        .worst = worst_of(found),
        .flip = flip ? DUPLICATE(&(flip_figures){*flip, flip->exposures > 0}) : NULL,
        .ssim = DUPLICATE(pxi_result_ssim(found)),
        .yiq = yiq ? DUPLICATE(&(yiq_figures){*yiq, rule_used->limits.yiq_threshold}) : NULL,
        .actual_non_finite = DUPLICATE(pxi_result_actual_non_finite(found)),
        .golden_non_finite = DUPLICATE(pxi_result_golden_non_finite(found)),
        .mismatch = text_unless_empty(pxi_result_mismatch(found)),
        .renderer = text_unless_empty(actual->renderer),
        .golden_renderer = text_unless_empty(golden->renderer),
        .identical_files = found->identical_files,
        .other_channels_differ = found->other_channels_differ,
    };
    self.status = found->status == PXI_STATUS_IDENTICAL       ? STATUS_IDENTICAL
                  : found->status == PXI_STATUS_TOLERATED     ? STATUS_TOLERATED
                  : found->status == PXI_STATUS_SIZE_MISMATCH ? STATUS_SIZE_MISMATCH
                                                              : STATUS_DIFFERENT;
    if (self.status == STATUS_SIZE_MISMATCH) {
        self.actual_size = DUPLICATE(&(image_size){actual->width, actual->height});
        self.golden_size = DUPLICATE(&(image_size){golden->width, golden->height});
    }
    if (rule_used->limits.mode == PXI_MODE_AUTO)
        self.mode_reason = must_copy(reason_for(mode, actual->renderer, golden->renderer));
    COPY(rule, &self.rule, rule_used);
    take_lists(&self, found);
    return self;
}

bool comparison_is_across_renderers(const comparison *self)
{
    return self && self->mode_reason && self->mode == PXI_MODE_DRIVER;
}

double comparison_driver_score(const comparison *self, pxi_finding_kind *kind)
{
    *kind = 0;
    for (pxi_finding_kind other = 1; other < PXI_FINDING_KINDS; other++)
        *kind = self->driver_scores[other] > self->driver_scores[*kind] ? other : *kind;
    return self->driver_scores[*kind];
}
