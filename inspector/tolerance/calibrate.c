#include "inspector/tolerance/calibrate.h"

#include "image/png/write.h"
#include "inspector/compare/pair.h"
#include "inspector/tolerance/limits.h"
#include "inspector/tolerance/rule_edits.h"
#include "inspector/tolerance/unstable.h"

static const char *option_name(unsigned id)
{
    return id < OPTION_TOTAL ? option_table[id].name : NULL;
}

static ENUM_SCHEMA(option_id, option_name);
static SCHEMA(pxi_region, {NESTED(pxi_region, box, pxi_rectangle)},
              {"pixels", VALUE(pxi_region, pixels)});

static SCHEMA(chosen_limit, {"key", NESTED(chosen_limit, option, option_id)},
              {"needed", VALUE(chosen_limit, needed)}, {"allowed", VALUE(chosen_limit, allowed)},
              {"percent", VALUE(chosen_limit, is_percent), IF_SET},
              {"image", VALUE(chosen_limit, image), IF_SET});

static SCHEMA(rejected_pair, {NESTED(rejected_pair, compared, comparison)},
              {"actual", VALUE(rejected_pair, actual)}, {"golden", VALUE(rejected_pair, golden)});

// The rule's values have their types here, as in a suite file.
static json_t *write_suite_keys(const void *value)
{
    json_t *keys = json_object();
    for (option_id id = 0; id < OPTION_TOTAL; id++)
        json_object_set_new(keys, option_table[id].name, rule_typed_value(value, id));
    return keys;
}

SCHEMA(calibration, {"images", VALUE(calibration, image_count)},
       {"unstable_regions", LIST(calibration, unstable_regions, pxi_region),
        ONLY_IF(calibration, has_regions)},
       {"unstable_region_count", VALUE(calibration, unstable_region_count),
        ONLY_IF(calibration, has_regions)},
       {"unstable_share", VALUE(calibration, unstable_share), ONLY_IF(calibration, has_regions)},
       {"pictures", VALUE(calibration, picture_count), IF_SET},
       {"unpaired", LIST(calibration, unpaired, string), IF_SET},
       {"structural", LIST(calibration, structural, string), IF_SET},
       {"audited", VALUE(calibration, audited), IF_SET}, {"mask", VALUE(calibration, mask), IF_SET},
       {"limits", LIST(calibration, limits, chosen_limit), ONLY_IF(calibration, has_limits)},
       {"audit", POINTER(calibration, audit, audit_findings), IF_SET},
       {"headroom_percent", VALUE(calibration, headroom_percent), ONLY_IF(calibration, has_limits)},
       {"rejected", LIST(calibration, rejected, rejected_pair), ONLY_IF(calibration, has_rejected)},
       {"driver_score", VALUE(calibration, driver_score), IF_SET},
       {"problem", VALUE(calibration, problem), IF_SET},
       {"rule", .offset = offsetof(calibration, rule),
        .type = &(const schema){FIELDS({.type = &rule_schema}), .write = write_suite_keys},
        ONLY_IF(calibration, has_rule)});

static exit_status give_up(calibration *self, const char *problem)
{
    self->problem = must_copy(problem);
    return EXIT_FAILED;
}

// `pixels` is how many the mask leaves out as unstable.
static exit_status leave_out(calibration *self, const pxi_pixels *mask, uint64_t pixels,
                             const char *output, pxi_error *error)
{
    self->has_regions = true;
    pixels = output ? pixels : 0;
    for (size_t index = 0; !output && index < self->unstable_regions.count; index++) {
        pxi_rectangle box = self->unstable_regions.items[index].box;
        rule_add_ignored(&self->rule, box);
        pixels += (uint64_t)box.width * box.height;
    }
    self->unstable_share = fmin((double)pixels / mask->width / mask->height, 1);
    if (self->unstable_share > 0.5)
        return give_up(self, "most of the picture is unstable; are these renderings of one frame?");
    if (output && !pxi_png_write(mask, output, &(pxi_png_options){.for_keeping = true}, error))
        return EXIT_ERROR;
    text_set(&self->mask, output);
    // The new mask holds the given ones, and so takes their place.
    if (output && pixels)
        rule_replace_masks(&self->rule, output);
    return EXIT_PASSED;
}

static exit_status leave_out_unstable(calibration *self, const renderings *all, const char *output,
                                      pxi_error *error)
{
    pxi_pixels mask = {0};
    uint64_t pixels = 0;
    exit_status status = unstable_find(self, all, &mask, &pixels, error)
                             ? leave_out(self, &mask, pixels, output, error)
                             : EXIT_ERROR;
    free(mask.data);
    return status;
}

// What a visit to each pair needs.
typedef struct trial {
    calibration *of;
    comparer with;
} trial;

static bool note_structure(void *context, const pairing *pair, pxi_error *error)
{
    trial *self = context;
    string_list *structural = &self->of->structural;
    if (structural->count && strcmp(structural->items[structural->count - 1], pair->set->name) == 0)
        return true;
    pxi_result *found = pxi_compare(pair->actual, pair->golden, &self->with.options, error);
    bool compared = found != NULL;
    if (compared && found->triage == PXI_TRIAGE_STRUCTURE)
        string_list_add(structural, pair->set->name);
    pxi_result_free(found);
    return compared;
}

// One rule cannot leave out another region of each picture. So those that differ by more than noise
// are named, as they are what makes it loose.
static bool list_structural(calibration *self, const renderings *all, pxi_error *error)
{
    rule exact = rule_without_tolerances(&self->rule);
    trial each = {.of = self};
    bool ok = comparer_open(&each.with, &exact, error);
    each.with.options.no_causes = each.with.options.triage = true;
    ok = ok && renderings_visit(all, false, note_structure, &each, error);
    comparer_close(&each.with);
    RELEASE(rule, &exact);
    return ok;
}

static bool verify_pair(void *context, const pairing *pair, pxi_error *error)
{
    trial *self = context;
    comparison found;
    bool ok = pair_compare(&self->with, pair->actual, pair->golden, &found, error);
    self->of->driver_score =
        fmax(self->of->driver_score, comparison_driver_score(&found, &(pxi_finding_kind){0}));
    if (ok && !found.passed)
        LIST_ADD(self->of->rejected, (rejected_pair){found, must_copy(pair->actual->name),
                                                     must_copy(pair->golden->name)});
    else
        RELEASE(comparison, &found);
    return ok;
}

// Compares every pair again under the chosen rule, to show that it accepts them.
static bool verify(calibration *self, const renderings *all, pxi_error *error)
{
    trial each = {.of = self};
    bool ok = comparer_open(&each.with, &self->rule, error);
    each.with.options.no_causes = self->has_rejected = true;
    ok = ok &&
         renderings_visit(all, self->rule.limits.mode != PXI_MODE_PIXEL, verify_pair, &each, error);
    comparer_close(&each.with);
    return ok;
}

// Audits each image that could be the golden, and keeps the one in which most damage would pass.
static bool audit_all(calibration *self, const renderings *all, pxi_error *error)
{
    FOR_EACH (const rendering_set, set, all->sets)
        for (size_t index = 0; index < (all->has_golden ? 1 : set->paths.count); index++) {
            audit_findings *found = audit_golden(set->paths.items[index], &self->rule, 0, 0, error);
            if (!found)
                return false;
            if (self->audit && found->missed.count <= self->audit->missed.count) {
                FREE(audit_findings, found);
                continue;
            }
            FREE(audit_findings, self->audit);
            self->audit = found;
            text_set(&self->audited, set->name);
        }
    return true;
}

static exit_status choose_rule(calibration *self, const renderings *all,
                               const calibration_request *request, pxi_error *error)
{
    FOR_EACH (const rendering_set, set, all->sets)
        self->image_count += set->paths.count;
    self->picture_count = all->are_folders ? all->sets.count : 0;
    string_list_add_all(&self->unpaired, all->unpaired.items);
    if (all->are_folders && !list_structural(self, all, error))
        return EXIT_ERROR;
    exit_status status = request->no_mask || all->are_folders
                             ? EXIT_PASSED
                             : leave_out_unstable(self, all, request->mask_output, error);
    if (status != EXIT_PASSED)
        return status;
    self->has_limits = true;
    self->headroom_percent = request->headroom_percent;
    if (!limits_choose(self, all, error) || !verify(self, all, error) ||
        !audit_all(self, all, error))
        return EXIT_ERROR;
    if (self->rejected.count)
        return give_up(self, self->rejected.items->compared.metadata.count
                                 ? "the files' metadata differs, which no tolerance accepts"
                                 : "no rule in this mode accepts them all");
    self->has_rule = true;
    return EXIT_PASSED;
}

exit_status calibrate(calibration *self, const calibration_request *request, pxi_error *error)
{
    rule_state_mode(&self->rule);
    // ssim mode cannot measure without a limit, so it starts with the strictest.
    if (self->rule.limits.mode == PXI_MODE_SSIM)
        rule_set_limit(&self->rule, OPTION_MIN_SSIM, 1);
    renderings all;
    exit_status status = renderings_list(&all, request, &self->rule, error)
                             ? choose_rule(self, &all, request, error)
                             : EXIT_ERROR;
    renderings_release(&all);
    return status;
}
