#include "inspector/compare/metrics.h"

#include "base/file.h"
#include "diff/metrics/findings.h"
#include "diff/metrics/map.h"
#include "image/image.h"
#include "inspector/compare/masks.h"

#include <string.h>

static const option_id map_options[PXI_METRICS] = {
    [PXI_METRIC_FLIP] = OPTION_FLIP_MAP,
    [PXI_METRIC_SSIM] = OPTION_SSIM_MAP,
    [PXI_METRIC_YIQ] = OPTION_YIQ_MAP,
};

// The bits of the metrics in a list such as "flip,ssim", or 0 if any name is unknown.
static unsigned read_list(const char *list)
{
    unsigned bits = 0;
    for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
        size_t length = strcspn(list, ", ");
        pxi_metric metric = 0;
        while (metric < PXI_METRICS && (strlen(pxi_metric_name(metric)) != length ||
                                        strncmp(pxi_metric_name(metric), list, length) != 0))
            metric++;
        if (metric == PXI_METRICS)
            return 0;
        bits |= PXI_METRIC_BIT(metric);
        list += length;
    }
    return bits;
}

bool metrics_check_list(const char *value, pxi_error *error)
{
    return read_list(value) ||
           pxi_fail(error,
                    "expected some of flip,ssim,yiq, not '%s' (RMSE and PSNR are always "
                    "measured)",
                    value);
}

static unsigned requested(const settings *given)
{
    unsigned bits = 0;
    for (size_t index = 0; index < given->of[OPTION_METRICS].count; index++)
        bits |= read_list(given->of[OPTION_METRICS].values[index].text);
    for (pxi_metric metric = 0; metric < PXI_METRICS; metric++)
        if (settings_has(given, map_options[metric]))
            bits |= PXI_METRIC_BIT(metric);
    return bits;
}

bool metrics_use_option(const settings *given, option_id id)
{
    bool tunes = id == OPTION_PPD || id == OPTION_YIQ_THRESHOLD || id == OPTION_IGNORE_ANTIALIASING;
    return tunes && (requested(given) & read_list(option_table[id].modes));
}

bool metrics_check(const settings *given, pxi_error *error)
{
    const char *mode = settings_text(given, OPTION_MODE);
    option_id limit = strcmp(mode, "flip") == 0 ? OPTION_MAX_FLIP : OPTION_MIN_SSIM;
    if (strcmp(mode, option_table[limit].modes) != 0 || settings_has(given, limit))
        return true;
    return pxi_fail(error,
                    "%s mode needs --%s, which has no default; `--metrics %s` measures a "
                    "pair without judging it",
                    mode, option_table[limit].name, mode);
}

bool metrics_refuse_maps(const settings *given, pxi_error *error)
{
    for (pxi_metric metric = 0; metric < PXI_METRICS; metric++)
        if (settings_has(given, map_options[metric]))
            return pxi_fail(error, "--%s is for two files, not two directories",
                            option_table[map_options[metric]].name);
    return true;
}

void metrics_set_options(const settings *given, pxi_options *options)
{
    // A limit for another mode may have come from a suite's defaults.
    const char *mode = settings_text(given, OPTION_MODE);
    options->max_flip = strcmp(mode, "flip") == 0 ? settings_number(given, OPTION_MAX_FLIP) : 0;
    options->pixels_per_degree = settings_number(given, OPTION_PPD);
    options->has_min_ssim = strcmp(mode, "ssim") == 0 && settings_has(given, OPTION_MIN_SSIM);
    options->min_ssim = options->has_min_ssim ? settings_number(given, OPTION_MIN_SSIM) : 0;
    options->yiq_threshold = settings_number(given, OPTION_YIQ_THRESHOLD);
    options->ignore_antialiasing = settings_flag(given, OPTION_IGNORE_ANTIALIASING);
    options->metrics = requested(given);
    for (pxi_metric metric = 0; metric < PXI_METRICS; metric++)
        options->keep_maps |= settings_has(given, map_options[metric]);
}

static bool spare_inputs(const pxi_image *input, const settings *given, pxi_error *error)
{
    for (pxi_metric metric = 0; metric < PXI_METRICS; metric++) {
        const char *path = settings_text(given, map_options[metric]);
        if (path && (pxi_same_file(path, input->name) || masks_include(given, path)))
            return pxi_fail(error, "--%s %s would overwrite an input",
                            option_table[map_options[metric]].name, path);
    }
    return true;
}

static bool check_input(const pxi_image *input, const settings *given, pxi_error *error)
{
    if (settings_has(given, OPTION_LAYER) && input->codec && !input->layer)
        return pxi_fail(error, "%s: this command cannot choose a layer", input->name);
    return spare_inputs(input, given, error);
}

pxi_result *metrics_compare(const pxi_image *actual, const pxi_image *golden, const rule *held_to,
                            pxi_error *error)
{
    const settings *given = held_to->given;
    if (!check_input(actual, given, error) || !check_input(golden, given, error))
        return NULL;
    pxi_result *found = pxi_compare(actual, golden, &held_to->options, error);
    for (pxi_metric metric = 0; found && metric < PXI_METRICS; metric++) {
        const char *path = settings_text(given, map_options[metric]);
        if (path && !pxi_result_save_map(found, metric, path, error)) {
            pxi_result_free(found);
            return NULL;
        }
    }
    return found;
}
