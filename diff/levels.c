// A tiled EXR file can hold smaller copies of its picture, which are shown from further away.
#include "diff/comparison.h"

// Smaller levels inherit the noise of the largest, so where that differs they get its tolerance.
// Where it does not, nothing excuses a difference in them.
static pxi_options rule_for_levels(const pxi_comparison *comparison)
{
    const pxi_options *given = &comparison->options;
    pxi_options rule =
        PXI_OPTIONS(.threads = given->threads, .no_causes = true, .ignore_metadata = true);
    if (comparison->result.differing_pixels) {
        rule.tolerance = given->tolerance;
        rule.max_pixels = given->max_pixels;
        rule.max_pixels_percent = given->max_pixels_percent;
        rule.has_hard_limit = given->has_hard_limit;
        rule.hard_limit = given->hard_limit;
    }
    return rule;
}

static void describe_worst(const pxi_result *found, const double rgba[4], char *text, size_t size)
{
    snprintf(text, size, "%.6g,%.6g,%.6g,%.6g at %u,%u of the %ux%u level", rgba[0], rgba[1],
             rgba[2], rgba[3], found->worst_x, found->worst_y, found->width, found->height);
}

static bool compare_level(pxi_comparison *comparison, int across, int down, pxi_error *error)
{
    const pxi_options rule = rule_for_levels(comparison);
    pxi_image actual, golden;
    pxi_result *found = NULL;
    if (!pxi_image_view_level(comparison->actual, across, down, &actual, error) ||
        !pxi_image_view_level(comparison->golden, across, down, &golden, error) ||
        !(found = pxi_compare(&actual, &golden, &rule, error)))
        return false;
    if (!found->passed) {
        pxi_metadata_difference texts;
        describe_worst(found, found->worst_actual, texts.actual, sizeof texts.actual);
        describe_worst(found, found->worst_golden, texts.golden, sizeof texts.golden);
        if (found->status == PXI_STATUS_SIZE_MISMATCH) {
            snprintf(texts.actual, sizeof texts.actual, "a %ux%u level", actual.width,
                     actual.height);
            snprintf(texts.golden, sizeof texts.golden, "a %ux%u level", golden.width,
                     golden.height);
        }
        pxi_add_metadata_difference(comparison, PXI_METADATA_LEVELS, texts.actual, texts.golden);
    }
    pxi_result_free(found);
    return true;
}

static bool is_wanted(const pxi_options *options)
{
    return !options->ignore_metadata;
}

static bool finish(void *state, pxi_comparison *comparison, pxi_error *error)
{
    (void)state;
    const pxi_levels *ours = &comparison->actual->layout.levels;
    const pxi_levels *theirs = &comparison->golden->layout.levels;
    // Files with different sets of levels have already failed for that.
    if (ours->across != theirs->across || ours->down != theirs->down ||
        ours->is_rip_map != theirs->is_rip_map || !ours->across ||
        pxi_may_skip_decoding(comparison))
        return true;
    for (int down = 0; down < ours->down; down++)
        for (int across = 0; across < ours->across; across++)
            if ((across || down) && (ours->is_rip_map || across == down) &&
                !compare_level(comparison, across, down, error))
                return false;
    return true;
}

const pxi_observer pxi_levels_observer = {.wanted = is_wanted, .finish = finish};
