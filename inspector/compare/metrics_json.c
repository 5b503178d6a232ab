// The metrics' figures, in the result model.
#include "inspector/compare/metrics.h"

static json_t *describe_flip(const pxi_flip *flip)
{
    json_t *figures = json_object();
    json_set_number(figures, "mean", flip->mean);
    json_set_number(figures, "max", flip->max);
    json_set_number(figures, "min", flip->min);
    json_set_number(figures, "weighted_median", flip->weighted_median);
    json_set_number(figures, "weighted_first_quartile", flip->weighted_first_quartile);
    json_set_number(figures, "weighted_third_quartile", flip->weighted_third_quartile);
    json_set_number(figures, "ppd", flip->pixels_per_degree);
    json_object_set_new(figures, "hdr", json_boolean(flip->exposures));
    if (flip->exposures)
        json_object_set_new(figures, "exposures",
                            json_pack("{s:o, s:o, s:i}", "start",
                                      json_measure(flip->start_exposure), "stop",
                                      json_measure(flip->stop_exposure), "count", flip->exposures));
    return figures;
}

static json_t *describe_ssim(const pxi_ssim *ssim)
{
    return json_pack("{s:o, s:o, s:[o, o, o]}", "mean", json_measure(ssim->mean), "lowest",
                     json_measure(ssim->lowest), "channels", json_measure(ssim->channels[0]),
                     json_measure(ssim->channels[1]), json_measure(ssim->channels[2]));
}

static json_t *describe_yiq(const pxi_yiq *yiq, double threshold)
{
    return json_pack("{s:I, s:I, s:o, s:o}", "pixels", (json_int_t)yiq->pixels,
                     "antialiased_pixels", (json_int_t)yiq->antialiased_pixels, "max",
                     json_measure(yiq->max), "threshold", json_measure(threshold));
}

static json_t *describe_non_finite(const pxi_non_finite *found)
{
    if (!found)
        return NULL;
    return json_pack("{s:I, s:I, s:{s:i, s:i}, s:{s:i, s:i, s:i, s:i}}", "nan_pixels",
                     (json_int_t)found->nan_pixels, "infinite_pixels",
                     (json_int_t)found->infinite_pixels, "first", "x", found->first_x, "y",
                     found->first_y, "box", "x", found->box.x, "y", found->box.y, "width",
                     found->box.width, "height", found->box.height);
}

void metrics_describe(const pxi_result *found, const rule *held_to, json_t *result)
{
    json_t *metrics = json_object_get(result, "metrics");
    if (pxi_result_flip(found))
        json_object_set_new(metrics, "flip", describe_flip(pxi_result_flip(found)));
    if (pxi_result_ssim(found))
        json_object_set_new(metrics, "ssim", describe_ssim(pxi_result_ssim(found)));
    if (pxi_result_yiq(found))
        json_object_set_new(metrics, "yiq",
                            describe_yiq(pxi_result_yiq(found), held_to->options.yiq_threshold));
    if (held_to->options.mode == PXI_MODE_FLIP || held_to->options.mode == PXI_MODE_SSIM)
        json_set_number(result, "alpha_pixels", (double)found->alpha_pixels);
    json_t *actual = describe_non_finite(pxi_result_actual_non_finite(found));
    json_t *golden = describe_non_finite(pxi_result_golden_non_finite(found));
    if (actual || golden)
        json_object_set_new(result, "non_finite",
                            json_pack("{s:o*, s:o*}", "actual", actual, "golden", golden));
    if (pxi_result_mismatch(found))
        json_set_text(result, "mismatch", pxi_result_mismatch(found));
    if (found->other_channels_differ)
        json_object_set_new(result, "other_channels_differ", json_true());
}
