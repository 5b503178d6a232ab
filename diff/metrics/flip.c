// FLIP (Andersson et al. 2020), and for float images HDR-FLIP (2021): the worst of several
// exposures. Each tile is filtered down and then across, with the image's edge pixels repeated.
#include "diff/metrics/flip_setup.h"
#include "diff/metrics/metric.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Quantiles come from a histogram, so they are within one part in this many.
#define BINS 65536
#define SIDES 2
#define CACHE_LINE 64

typedef struct flip {
    const pxi_metric_job *job;
    const pxi_flip_kernels *kernels;
    pxi_flip_filters filters;
    uint32_t reach;
    float *linear; // by 8-bit or 16-bit sample

    size_t stride, plane; // in floats, of a tile with its surroundings
    float *scratch;       // for each worker; `memory` from its first cache line on
    float *memory;

    double *bins; // the sum of the errors that fall in each
    uint64_t nonzero_pixels;
    float least, most;
} flip;

// For each side, three planes of light and three opponent ones; then one row to filter into.
static size_t scratch_floats(const flip *self)
{
    return SIDES * 6 * self->plane + 2 * self->stride;
}

static bool tabulate_srgb(flip *self, size_t maximum, pxi_error *error)
{
    self->linear = pxi_allocate(maximum + 1, sizeof *self->linear, error);
    for (size_t sample = 0; self->linear && sample <= maximum; sample++) {
        double value = (double)sample / (double)maximum;
        self->linear[sample] =
            (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
    }
    return self->linear != NULL;
}

static bool begin(void *state, const pxi_metric_job *job, pxi_error *error)
{
    flip *self = state;
    const pxi_options *options = &job->comparison->options;
    self->job = job;
    self->kernels = pxi_flip_kernels_for(pxi_tier_in_use());
    self->reach = pxi_flip_reach(options);
    self->stride =
        pxi_divide_up(PXI_TILE_WIDTH + 2 * self->reach, PXI_FLOAT_GROUP) * PXI_FLOAT_GROUP;
    self->plane = self->stride * (PXI_TILE_HEIGHT + 2 * self->reach);
    self->least = 1;
    pxi_flip_make_filters(options, &self->filters);
    job->comparison->metrics.flip.pixels_per_degree = pxi_flip_pixels_per_degree(options);
    size_t scratch_size = job->workers * scratch_floats(self) + CACHE_LINE / sizeof(float);
    if (!(self->memory = pxi_allocate(scratch_size, sizeof(float), error)))
        return false;
    self->scratch = self->memory + -(uintptr_t)self->memory % CACHE_LINE / sizeof(float);
    return (self->bins = pxi_allocate(BINS + 1, sizeof *self->bins, error)) &&
           (job->strip->format == PXI_FORMAT_RGBA_FLOAT
                ? pxi_flip_choose_exposures(job->comparison, error)
                : tabulate_srgb(self, (size_t)pxi_format_maximum(job->strip->format), error));
}

PXI_INLINE void read_light_as(const flip *self, pxi_format format, const uint8_t *row,
                              const pxi_rectangle *tile, float *light)
{
    const int64_t left = (int64_t)tile->x - self->reach, last = self->job->strip->width - 1;
    const int64_t count = tile->width + 2 * self->reach;
    const size_t plane = self->plane;
    const float *linear = self->linear;
    for (int64_t at = 0; at < count; at++) {
        size_t index = 4 * (size_t)PXI_MIN(PXI_MAX(left + at, 0), last);
#pragma GCC unroll 3
        for (size_t channel = 0; channel < 3; channel++, index++)
            light[channel * plane + (size_t)at] = format == PXI_FORMAT_RGBA8 ? linear[row[index]]
                                                  : format == PXI_FORMAT_RGBA16
                                                      ? linear[((const uint16_t *)row)[index]]
                                                      : ((const float *)row)[index];
    }
}

static void read_light(const flip *self, const pxi_rectangle *tile, size_t side, float *light)
{
    for (int64_t at = 0; at < tile->height + 2 * self->reach; at++, light += self->stride) {
        const pxi_row *row = pxi_strip_row(self->job->strip, tile->y + at - self->reach);
        const uint8_t *pixels = side ? row->golden : row->actual;
        if (row->format == PXI_FORMAT_RGBA8)
            read_light_as(self, PXI_FORMAT_RGBA8, pixels, tile, light);
        else
            read_light_as(self, row->format, pixels, tile, light);
    }
}

// `opponent` is the start of the row in the first of its three planes.
static void filter_row(const flip *self, const float *opponent, size_t width, float *line,
                       float signals[PXI_FLIP_SIGNALS][PXI_TILE_WIDTH])
{
    const pxi_flip_filters *all = &self->filters;
    const struct {
        size_t signal, plane;
        const pxi_filter *down, *across;
    } steps[PXI_FLIP_SIGNALS] = {
        {PXI_FLIP_LUMINANCE, 0, all->colour, all->colour},
        {PXI_FLIP_EDGE_X, 0, &all->smooth, &all->edge},
        {PXI_FLIP_POINT_X, 0, NULL, &all->point}, // from the same line
        {PXI_FLIP_EDGE_Y, 0, &all->edge, &all->smooth},
        {PXI_FLIP_POINT_Y, 0, &all->point, &all->smooth},
        {PXI_FLIP_RED_GREEN, 1, all->colour + 1, all->colour + 1},
        {PXI_FLIP_BLUE_YELLOW_WIDE, 2, all->colour + 2, all->colour + 2},
        {PXI_FLIP_BLUE_YELLOW_NARROW, 2, all->colour + 3, all->colour + 3},
    };
    for (size_t step = 0; step < PXI_FLIP_SIGNALS; step++) {
        if (steps[step].down)
            self->kernels->filter(steps[step].down, opponent + steps[step].plane * self->plane,
                                  (ptrdiff_t)self->stride, width + 2 * self->reach, line);
        self->kernels->filter(steps[step].across, line + self->reach, 1, width,
                              signals[steps[step].signal]);
    }
}

static void see_exposure(const flip *self, const pxi_rectangle *tile, const bool *affected,
                         float exposure, float *scratch)
{
    float *opponent = scratch + SIDES * 3 * self->plane, *line = opponent + SIDES * 3 * self->plane;
    for (size_t side = 0; side < SIDES; side++) {
        for (size_t y = 0; y < tile->height + 2 * self->reach; y++) {
            size_t start = side * 3 * self->plane + y * self->stride;
            self->kernels->to_opponent(scratch + start, self->plane, tile->width + 2 * self->reach,
                                       exposure, opponent + start);
        }
    }
    _Alignas(CACHE_LINE) float signals[SIDES][PXI_FLIP_SIGNALS][PXI_TILE_WIDTH],
        errors[PXI_TILE_WIDTH] = {0};
    for (uint32_t y = 0; y < tile->height; y++) {
        if (!affected[y])
            continue;
        for (size_t side = 0; side < SIDES; side++)
            filter_row(self, opponent + side * 3 * self->plane + (y + self->reach) * self->stride,
                       tile->width, line, signals[side]);
        float *kept = pxi_job_errors(self->job, tile->y + y) + tile->x;
        memcpy(errors, kept, tile->width * sizeof *kept);
        self->kernels->raise_errors((float *)signals[0], (float *)signals[1], PXI_TILE_WIDTH,
                                    tile->width, errors);
        memcpy(kept, errors, tile->width * sizeof *kept);
    }
}

static void see_tile(void *context, size_t worker, const pxi_rectangle *tile, const bool *affected)
{
    const flip *self = context;
    const pxi_flip *found = &self->job->comparison->metrics.flip;
    float *scratch = self->scratch + worker * scratch_floats(self);
    for (size_t side = 0; side < SIDES; side++)
        read_light(self, tile, side, scratch + side * 3 * self->plane);
    if (!found->exposures)
        see_exposure(self, tile, affected, 0, scratch);
    for (unsigned index = 0; index < found->exposures; index++) {
        double stops = found->start_exposure + (found->stop_exposure - found->start_exposure) *
                                                   index / (found->exposures - 1);
        see_exposure(self, tile, affected, (float)exp2(stops), scratch);
    }
}

// Pooled by one thread in row order, so that the threads cannot change the rounding.
static void see_strip(void *state, const pxi_metric_job *job)
{
    flip *self = state;
    pxi_strip_for_tiles(job->strip, self->reach, job->workers, see_tile, self);
    float least = self->least, most = self->most;
    for (uint32_t y = job->strip->top; y < job->strip->bottom; y++) {
        const pxi_row *row = pxi_strip_row(job->strip, y);
        float *errors = pxi_job_errors(job, y);
        if (row->excluded)
            PXI_FOR_EACH_IN_SET (x, row->excluded, row->width)
                errors[x] = 0;
        for (size_t x = 0; x < row->width; x++) {
            if (errors[x] == 0)
                continue;
            self->bins[(int)(errors[x] * BINS)] += errors[x];
            self->nonzero_pixels++;
            least = PXI_MIN(least, errors[x]);
            most = PXI_MAX(most, errors[x]);
        }
    }
    self->least = least;
    self->most = most;
}

// The error up to which pixels' errors add up to `sum`.
static double weighted_quantile(const flip *self, double sum)
{
    size_t bin = 0;
    while (bin < BINS && (sum -= self->bins[bin]) >= 0)
        bin++;
    return fmin(fmax(((double)bin + 0.5) / BINS, self->least), self->most);
}

static void finish(void *state, pxi_comparison *comparison)
{
    const flip *self = state;
    if (!self->nonzero_pixels)
        return;
    pxi_flip *found = &comparison->metrics.flip;
    double total = 0;
    for (size_t bin = 0; bin <= BINS; bin++)
        total += self->bins[bin];
    found->mean = total / (double)comparison->result.compared_pixels;
    found->min = self->nonzero_pixels == comparison->result.compared_pixels ? self->least : 0;
    found->max = self->most;
    found->weighted_first_quartile = weighted_quantile(self, total * 0.25);
    found->weighted_median = weighted_quantile(self, total * 0.5);
    found->weighted_third_quartile = weighted_quantile(self, total * 0.75);
}

static void release(void *state)
{
    flip *self = state;
    free(self->linear);
    free(self->memory);
    free(self->bins);
}

const pxi_metric_method pxi_flip_method = {
    "flip", PXI_MODE_FLIP, pxi_flip_reach, sizeof(flip), begin, see_strip, finish, release,
};
