// Runs the metrics over the strips of one scan, and says which pixels fail in their modes.
#include "diff/metrics/metric.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const pxi_metric_method *const pxi_metric_methods[PXI_METRICS] = {
    [PXI_METRIC_FLIP] = &pxi_flip_method,
    [PXI_METRIC_SSIM] = &pxi_ssim_method,
    [PXI_METRIC_YIQ] = &pxi_yiq_method,
};

typedef struct metrics {
    pxi_comparison *comparison;
    pxi_strip strip;
    void *states[PXI_METRICS];
    pxi_metric_job jobs[PXI_METRICS];
    float *errors; // for one strip, where no map is kept

    // The pixels that fail whatever the score. All NULL unless the mode is a metric's.
    uint64_t *failing, *over_limit;
    pxi_region_finder *regions;
    uint64_t failing_pixels, failing_hidden_pixels;
} metrics;

static bool is_between(double value, double lowest, double highest)
{
    return value >= lowest && value <= highest;
}

bool pxi_metrics_check_options(const pxi_options *options, pxi_error *error)
{
    if (options->metrics >> PXI_METRICS)
        return pxi_fail(error, "metrics has a bit that this release does not know");
    if (!is_between(options->max_flip, 0, 1) || !is_between(options->yiq_threshold, 0, 1))
        return pxi_fail(error, "max_flip and yiq_threshold must be from 0 to 1");
    if (options->pixels_per_degree != 0 && !is_between(options->pixels_per_degree, 1, 500))
        return pxi_fail(error, "pixels_per_degree must be from 1 to 500, or 0 for the default");
    if (options->mode == PXI_MODE_SSIM &&
        (!options->has_min_ssim || !is_between(options->min_ssim, -1, 1)))
        return pxi_fail(error, "ssim mode needs has_min_ssim, and min_ssim from -1 to 1");
    return true;
}

static unsigned metric_of_mode(pxi_mode mode)
{
    for (pxi_metric metric = 0; metric < PXI_METRICS; metric++)
        if (pxi_metric_methods[metric]->mode == mode)
            return PXI_METRIC_BIT(metric);
    return 0;
}

static bool wanted(const pxi_options *options)
{
    return options->metrics || metric_of_mode(options->mode);
}

static bool begin_metric(metrics *self, pxi_metric metric, pxi_error *error)
{
    const pxi_options *options = &self->comparison->options;
    const pxi_metric_method *method = pxi_metric_methods[metric];
    self->jobs[metric] = (pxi_metric_job){
        .comparison = self->comparison,
        .strip = &self->strip,
        .workers = pxi_strip_workers(&self->strip, options->threads),
        .counted = method->mode == options->mode ? self->failing : NULL,
    };
    self->strip.reach = PXI_MAX(self->strip.reach, method->reach(options));
    if (options->keep_maps && !(self->comparison->metrics.maps[metric] = pxi_allocate(
                                    self->strip.height, self->strip.width * sizeof(float), error)))
        return false;
    return (self->states[metric] = pxi_allocate(1, method->state_size, error)) &&
           (!method->begin || method->begin(self->states[metric], &self->jobs[metric], error));
}

static bool begin(void *state, pxi_comparison *comparison, pxi_error *error)
{
    metrics *self = state;
    const pxi_options *options = &comparison->options;
    self->comparison = comparison;
    self->strip = (pxi_strip){
        .width = comparison->result.width,
        .height = comparison->result.height,
        .format = pxi_format_common(comparison->actual->format, comparison->golden->format),
        .forgives_hidden = options->ignore_hidden,
    };
    size_t rows = PXI_MIN(PXI_STRIP_HEIGHT, self->strip.height);
    size_t set_bytes = pxi_set_words(self->strip.width) * sizeof(uint64_t);
    if (metric_of_mode(options->mode) &&
        !((self->failing = pxi_allocate(rows, set_bytes, error)) &&
          (self->over_limit = pxi_allocate(1, set_bytes, error)) &&
          (self->regions = pxi_regions_begin(self->strip.width, error))))
        return false;
    comparison->metrics.measured = options->metrics | metric_of_mode(options->mode);
    for (pxi_metric metric = 0; metric < PXI_METRICS; metric++)
        if (comparison->metrics.measured & PXI_METRIC_BIT(metric) &&
            !begin_metric(self, metric, error))
            return false;
    return pxi_strip_open(&self->strip, error) &&
           (self->errors = pxi_allocate(rows, self->strip.width * sizeof(float), error));
}

// FLIP and SSIM do not see alpha.
static void add_alpha_pixels(const metrics *self, const pxi_row *row, uint64_t *failing)
{
    if (row->alpha_squares == 0)
        return;
    PXI_FOR_EACH_IN_SET (x, row->changed, row->width) {
        double actual[4], golden[4];
        pxi_read_pixel(row->actual, row->format, x, actual);
        pxi_read_pixel(row->golden, row->format, x, golden);
        memcpy(actual, golden, 3 * sizeof *actual);
        if (pxi_pixel_delta(actual, golden, row->format, row->copy_scale) >
            self->comparison->options.tolerance) {
            pxi_set_add(failing, x);
            self->comparison->result.alpha_pixels++;
        }
    }
}

// Completes and counts a row's set of failing pixels, and leaves it empty for the next strip.
static void count_failing(metrics *self, const pxi_row *row, uint64_t *failing)
{
    const pxi_options *options = &self->comparison->options;
    size_t words = pxi_set_words(row->width);
    if (options->mode != PXI_MODE_YIQ)
        add_alpha_pixels(self, row, failing);
    pxi_row_select_over(row, options->has_hard_limit ? options->hard_limit : DBL_MAX,
                        self->over_limit);
    for (size_t word = 0; word < words; word++)
        failing[word] |= self->over_limit[word] & ~(options->ignore_hidden ? row->hidden[word] : 0);
    self->failing_pixels += pxi_set_count(failing, row->width);
    pxi_regions_add(self->regions, row, failing);
    for (size_t word = 0; word < words; word++)
        failing[word] &= row->hidden[word];
    self->failing_hidden_pixels += pxi_set_count(failing, row->width);
    memset(failing, 0, words * sizeof *failing);
}

static void see_strip(metrics *self)
{
    const pxi_strip *strip = &self->strip;
    for (pxi_metric metric = 0; metric < PXI_METRICS; metric++) {
        if (!self->states[metric])
            continue;
        float *map = self->comparison->metrics.maps[metric];
        size_t size = (size_t)(strip->bottom - strip->top) * strip->width * sizeof(float);
        self->jobs[metric].errors =
            map ? map + (size_t)strip->top * strip->width : memset(self->errors, 0, size);
        pxi_metric_methods[metric]->see_strip(self->states[metric], &self->jobs[metric]);
    }
    for (uint32_t y = strip->top; self->failing && y < strip->bottom; y++)
        if (pxi_strip_row(strip, y)->differs)
            count_failing(self, pxi_strip_row(strip, y),
                          self->failing + (y - strip->top) * pxi_set_words(strip->width));
}

static void see_row(void *state, const pxi_row *row)
{
    metrics *self = state;
    pxi_strip_add(&self->strip, row);
    while (pxi_strip_advance(&self->strip, row->y))
        see_strip(self);
}

static bool score_is_within_limit(const pxi_comparison *comparison)
{
    const pxi_options *options = &comparison->options;
    return options->mode == PXI_MODE_FLIP ? comparison->metrics.flip.mean <= options->max_flip
                                          : comparison->metrics.ssim.lowest >= options->min_ssim;
}

bool pxi_score_accepts(const pxi_comparison *comparison)
{
    return score_is_within_limit(comparison) && !comparison->result.alpha_pixels;
}

static bool finish(void *state, pxi_comparison *comparison, pxi_error *error)
{
    (void)error;
    metrics *self = state;
    for (pxi_metric metric = 0; metric < PXI_METRICS; metric++)
        if (self->states[metric] && pxi_metric_methods[metric]->finish)
            pxi_metric_methods[metric]->finish(self->states[metric], comparison);
    // A score past its limit is held against every differing pixel, as the tally has them.
    if (!self->failing ||
        (comparison->options.mode != PXI_MODE_YIQ && !score_is_within_limit(comparison)))
        return true;
    comparison->result.failing_pixels = self->failing_pixels;
    comparison->result.failing_hidden_pixels = self->failing_hidden_pixels;
    if (self->failing_pixels) {
        pxi_regions_finish(self->regions, &comparison->regions);
        comparison->result.region_count = comparison->regions.total;
    }
    return true;
}

static void release(void *state)
{
    metrics *self = state;
    for (pxi_metric metric = 0; metric < PXI_METRICS; metric++) {
        if (self->states[metric] && pxi_metric_methods[metric]->release)
            pxi_metric_methods[metric]->release(self->states[metric]);
        free(self->states[metric]);
    }
    pxi_strip_close(&self->strip);
    pxi_regions_free(self->regions);
    free(self->errors);
    free(self->failing);
    free(self->over_limit);
}

const pxi_observer pxi_metrics_observer = {
    .wanted = wanted,
    .needs_surroundings = true,
    .state_size = sizeof(metrics),
    .begin = begin,
    .see_row = see_row,
    .finish = finish,
    .release = release,
};
