#include "inspector/compare/pair.h"

#include "diff/modes.h"
#include "inspector/compare/metrics.h"
#include "inspector/compare/reasons.h"

json_t *pair_describe_pixel(const double rgba[4])
{
    return json_pack("[o, o, o, o]", json_measure(rgba[0]), json_measure(rgba[1]),
                     json_measure(rgba[2]), json_measure(rgba[3]));
}

static json_t *describe_worst(const pxi_result *found)
{
    if (!found->differing_pixels)
        return json_null();
    double difference[4];
    for (int channel = 0; channel < 4; channel++)
        difference[channel] =
            pxi_sample_difference(found->worst_actual[channel], found->worst_golden[channel]);
    return json_pack("{s:i, s:i, s:o, s:o, s:o}", "x", found->worst_x, "y", found->worst_y,
                     "actual", pair_describe_pixel(found->worst_actual), "golden",
                     pair_describe_pixel(found->worst_golden), "difference",
                     pair_describe_pixel(difference));
}

static json_t *describe_regions(const pxi_result *found)
{
    json_t *list = json_array();
    const pxi_region *region;
    for (size_t index = 0; (region = pxi_result_region(found, index)); index++)
        json_array_append_new(list, json_pack("{s:i, s:i, s:i, s:i, s:I, s:o, s:i, s:i}", "x",
                                              region->box.x, "y", region->box.y, "width",
                                              region->box.width, "height", region->box.height,
                                              "pixels", (json_int_t)region->pixels, "max_delta",
                                              json_measure(region->max_delta), "worst_x",
                                              region->worst_x, "worst_y", region->worst_y));
    return list;
}

static json_t *describe_warnings(const pxi_result *found)
{
    json_t *list = json_array();
    const char *warning;
    for (size_t index = 0; (warning = pxi_result_warning(found, index)); index++)
        json_array_append_new(list, json_text(warning));
    return list;
}

static json_t *describe_metadata(const pxi_result *found)
{
    json_t *list = json_array();
    const pxi_metadata_difference *next;
    for (size_t index = 0; (next = pxi_result_metadata(found, index)); index++)
        json_array_append_new(
            list, json_pack("{s:s, s:o, s:o}", "kind", pxi_metadata_name(next->kind), "actual",
                            json_text(next->actual), "golden", json_text(next->golden)));
    return list;
}

static void describe_counts(const pxi_result *found, json_t *result)
{
    const struct {
        const char *key;
        uint64_t count;
    } counts[] = {
        {"width", found->width},
        {"height", found->height},
        {"depth", found->depth},
        {"compared_pixels", found->compared_pixels},
        {"differing_pixels", found->differing_pixels},
        {"failing_pixels", found->failing_pixels},
        {"allowed_pixels", found->allowed_pixels},
        {"hidden_pixels", found->hidden_pixels},
        {"failing_hidden_pixels", found->failing_hidden_pixels},
        {"hard_limit_pixels", found->hard_limit_pixels},
        {"non_finite_pixels", found->non_finite_pixels},
        {"region_count", found->region_count},
    };
    for (size_t index = 0; index < PXI_COUNT(counts); index++)
        json_set_number(result, counts[index].key, (double)counts[index].count);
}

static json_t *describe_size(const pxi_image *image)
{
    return json_pack("{s:i, s:i}", "width", image->width, "height", image->height);
}

bool pair_compare(const pxi_image *actual, const pxi_image *golden, const rule *held_to,
                  json_t *result, pxi_error *error)
{
    pxi_result *found = metrics_compare(actual, golden, held_to, error);
    if (!found)
        return false;
    json_object_set_new(result, "passed", json_boolean(found->passed));
    json_set_text(result, "status", pxi_status_name(found->status));
    json_set_text(result, "mode", pxi_mode_at(held_to->options.mode)->name);
    json_object_set_new(result, "rule", json_deep_copy(held_to->description));
    describe_counts(found, result);
    if (found->status == PXI_STATUS_SIZE_MISMATCH) {
        json_object_set_new(result, "actual_size", describe_size(actual));
        json_object_set_new(result, "golden_size", describe_size(golden));
    }
    json_set_number(result, "max_delta", found->max_delta);
    json_object_set_new(result, "worst", describe_worst(found));
    json_object_set_new(result, "regions", describe_regions(found));
    json_object_set_new(result, "metadata", describe_metadata(found));
    if (found->identical_files)
        json_object_set_new(result, "identical_files", json_true());
    reasons_describe(found, result);
    json_object_set_new(result, "metrics",
                        json_pack("{s:o, s:o}", "rmse", json_measure(found->rmse), "psnr",
                                  json_measure(found->psnr)));
    metrics_describe(found, held_to, result);
    json_object_set_new(result, "warnings", describe_warnings(found));
    if (*actual->renderer)
        json_set_text(result, "renderer", actual->renderer);
    if (*golden->renderer)
        json_set_text(result, "golden_renderer", golden->renderer);
    pxi_result_free(found);
    return true;
}

bool pair_compare_files(const char *actual_path, const char *golden_path, const settings *given,
                        const char *picture_path, unsigned threads, json_t *result,
                        pxi_error *error)
{
    rule held_to;
    pxi_image *actual = NULL, *golden = NULL;
    bool opened = rule_open(&held_to, given, error) &&
                  (actual = rule_open_image(&held_to, actual_path, error)) &&
                  (golden = rule_open_image(&held_to, golden_path, error));
    held_to.options.picture_path = picture_path;
    held_to.options.threads = threads;
    held_to.options.trust_identical_files = true;
    bool compared = opened && pair_compare(actual, golden, &held_to, result, error);
    pxi_image_close(actual);
    pxi_image_close(golden);
    rule_close(&held_to);
    return compared;
}
