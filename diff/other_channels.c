// An EXR file can hold more channels than the four of its picture. None may pass unseen.
#include "diff/comparison.h"

#include <math.h>

// How many from `first` on can be read together.
static size_t group_size(const pxi_layout *layout, size_t first)
{
    size_t count = 1;
    while (count < 4 && first + count < layout->other_count &&
           layout->others[first + count].part == layout->others[first].part)
        count++;
    return count;
}

// Depths and identifiers are no colours, so whatever the mode, their deltas decide.
static pxi_options rule_for_others(const pxi_options *given)
{
    return (pxi_options)PXI_OPTIONS(.tolerance = given->tolerance, .max_pixels = given->max_pixels,
                                    .max_pixels_percent = given->max_pixels_percent,
                                    .has_hard_limit = given->has_hard_limit,
                                    .hard_limit = given->hard_limit, .ignore = given->ignore,
                                    .ignore_count = given->ignore_count, .mask = given->mask,
                                    .threads = given->threads, .no_causes = true,
                                    .ignore_metadata = given->ignore_metadata);
}

static size_t worst_channel(const pxi_result *found, const pxi_layout *view)
{
    size_t worst = 0;
    double largest = 0;
    for (size_t place = 0; place < view->viewed_count; place++) {
        double apart =
            fabs(pxi_sample_difference(found->worst_actual[place], found->worst_golden[place]));
        if (isnan(apart) || apart > largest) {
            worst = place;
            largest = apart;
        }
    }
    return worst;
}

// Each part of a file has its own windows, levels and colour attributes.
static void take_metadata(pxi_comparison *comparison, const pxi_result *found, const char *channel)
{
    const pxi_metadata_difference *next;
    for (size_t index = 0; (next = pxi_result_metadata(found, index)); index++) {
        pxi_metadata_difference texts;
        snprintf(texts.actual, sizeof texts.actual, "%.112s, with channel %s", next->actual,
                 channel);
        snprintf(texts.golden, sizeof texts.golden, "%.112s, with channel %s", next->golden,
                 channel);
        pxi_add_metadata_difference(comparison, next->kind, texts.actual, texts.golden);
    }
}

static void take_verdict(pxi_comparison *comparison, const pxi_result *found,
                         const pxi_layout *view)
{
    size_t worst = worst_channel(found, view);
    const char *name = view->viewed[worst].name;
    take_metadata(comparison, found, view->viewed->name);
    if (found->status == PXI_STATUS_SIZE_MISMATCH || pxi_result_mismatch(found))
        pxi_error_set(&comparison->mismatch, "channel %s has another window", name);
    else if (found->failing_pixels > found->allowed_pixels || found->hard_limit_pixels ||
             found->non_finite_pixels)
        pxi_error_set(&comparison->mismatch,
                      "channel %s differs, most at %u,%u with %.9g for %.9g (--layer shows it, or "
                      "leaves it out)",
                      name, found->worst_x, found->worst_y, found->worst_actual[worst],
                      found->worst_golden[worst]);
    else if (found->differing_pixels && !comparison->result.other_channels_differ) {
        comparison->result.other_channels_differ = true;
        pxi_warn(comparison, "channel %s differs within the tolerance", name);
    }
}

static bool compare_group(pxi_comparison *comparison, size_t first, size_t count, pxi_error *error)
{
    const pxi_options rule = rule_for_others(&comparison->options);
    pxi_image actual, golden;
    pxi_error cause;
    pxi_result *found = NULL;
    if (!pxi_image_view_others(comparison->actual, first, count, &actual, &cause) ||
        !pxi_image_view_others(comparison->golden, first, count, &golden, &cause) ||
        !(found = pxi_compare(&actual, &golden, &rule, &cause)))
        return pxi_fail(error, "%.800s (--layer rgba compares only the colours)", cause.message);
    take_verdict(comparison, found, &golden.layout);
    pxi_result_free(found);
    return true;
}

static bool finish(void *state, pxi_comparison *comparison, pxi_error *error)
{
    (void)state;
    const pxi_image *ours = comparison->actual, *theirs = comparison->golden;
    pxi_layout layouts[2] = {ours->layout, theirs->layout}, *actual = layouts, *golden = actual + 1;
    // Rounding can give equal pictures from luminance and chroma that are not equal.
    if (actual->ingredient_count && golden->ingredient_count &&
        !comparison->result.differing_pixels) {
        actual->other_count += actual->ingredient_count;
        golden->other_count += golden->ingredient_count;
    }
    if (!actual->other_count && !golden->other_count)
        return true;
    if (!actual->channels || !golden->channels) {
        pxi_error_set(&comparison->mismatch,
                      "only %s has channel %s (--layer rgba compares only the colours)",
                      actual->channels ? "actual" : "golden",
                      (actual->channels ? actual : golden)->others->name);
        return true;
    }
    if (ours->width != theirs->width || ours->height != theirs->height ||
        pxi_may_skip_decoding(comparison))
        return true;
    if (actual->other_count != golden->other_count && !*comparison->mismatch.message)
        pxi_error_set(&comparison->mismatch, "the channels are in different parts");
    for (size_t first = 0, count; first < golden->other_count && !*comparison->mismatch.message;
         first += count) {
        count = PXI_MIN(group_size(actual, first), group_size(golden, first));
        if (!compare_group(comparison, first, count, error))
            return false;
    }
    return true;
}

const pxi_observer pxi_other_channels_observer = {.finish = finish};
