// Wang, Bovik, Sheikh and Simoncelli's structural similarity (2004), for each of R, G and B.
//
// It is worked out as a loss, 1 - SSIM, from the images' sum and difference. That needs four
// filtered planes instead of five, and is exactly 0 wherever the images are equal.
#include "diff/metrics/metric.h"

#include <math.h>
#include <stdlib.h>

#define RADIUS 5
#define SIGMA 1.5
#define C1 (0.01 * 255 * 0.01 * 255)
#define C2 (0.03 * 255 * 0.03 * 255)
#define WINDOW (2 * RADIUS + 1)

// Of the sum and the difference, then of their squares.
typedef double moments __attribute__((vector_size(4 * sizeof(double)), aligned(sizeof(double))));

typedef struct losses {
    double inner[3]; // where the window lies within the image
    double all[3];
} losses;

typedef struct ssim {
    const pxi_metric_job *job;
    double weights[WINDOW];
    moments (*scratch)[PXI_TILE_HEIGHT + 2 * RADIUS][PXI_TILE_WIDTH]; // for each worker
    losses *tiles; // summed in order, so that the threads cannot change the rounding
    size_t across;
    losses total;
} ssim;

static bool begin(void *state, const pxi_metric_job *job, pxi_error *error)
{
    ssim *self = state;
    self->job = job;
    double sum = 0;
    for (int tap = -RADIUS; tap <= RADIUS; tap++)
        sum += self->weights[tap + RADIUS] = exp(-tap * tap / (2 * SIGMA * SIGMA));
    for (int tap = 0; tap < WINDOW; tap++)
        self->weights[tap] /= sum;
    self->across = pxi_divide_up(job->strip->width, PXI_TILE_WIDTH);
    return (self->scratch = pxi_allocate(job->workers, sizeof *self->scratch, error)) &&
           (self->tiles = pxi_allocate(self->across * (PXI_STRIP_HEIGHT / PXI_TILE_HEIGHT),
                                       sizeof *self->tiles, error));
}

// Along a side too short for any window to fit, every place counts.
static bool is_inner(size_t place, size_t side)
{
    return side < WINDOW || (place >= RADIUS && place < side - RADIUS);
}

static double inner_length(uint32_t side)
{
    return side < WINDOW ? side : side - 2 * RADIUS;
}

PXI_INLINE void blur(const double *weights, const moments *centre, ptrdiff_t step, moments *blurred)
{
    moments sum = *centre * weights[RADIUS];
#pragma GCC unroll 5
    for (int tap = 1; tap <= RADIUS; tap++)
        sum += (centre[-tap * step] + centre[tap * step]) * weights[RADIUS + tap];
    *blurred = sum;
}

static double finite_sample(const uint8_t *row, pxi_format format, size_t index)
{
    double sample = pxi_sample_in_steps(row, format, index);
    return isfinite(sample) ? sample : 0;
}

static void blur_across(const ssim *self, const pxi_row *row, const pxi_rectangle *tile,
                        size_t channel, moments *blurred)
{
    moments line[PXI_TILE_WIDTH + 2 * RADIUS];
    for (int64_t at = 0; at < tile->width + 2 * RADIUS; at++) {
        size_t x = (size_t)PXI_MIN(PXI_MAX(tile->x + at - RADIUS, 0), row->width - 1);
        double actual = finite_sample(row->actual, row->format, 4 * x + channel);
        double golden = finite_sample(row->golden, row->format, 4 * x + channel);
        double sum = actual + golden, difference = actual - golden;
        line[at] = (moments){sum, difference, sum * sum, difference * difference};
    }
    for (size_t x = 0; x < tile->width; x++)
        blur(self->weights, &line[x + RADIUS], 1, &blurred[x]);
}

static double loss_of(const moments *window)
{
    double sum = (*window)[0] * (*window)[0], difference = (*window)[1] * (*window)[1];
    double sum_variance = PXI_MAX((*window)[2] - sum, 0);
    double difference_variance = PXI_MAX((*window)[3] - difference, 0);
    double luminance = 2 * difference / (sum + difference + 2 * C1);
    double structure = 2 * difference_variance / (sum_variance + difference_variance + 2 * C2);
    return luminance + structure - luminance * structure;
}

static void finish_row(const ssim *self, const moments *across, const pxi_rectangle *tile,
                       uint32_t y, size_t channel, losses *sums)
{
    const pxi_strip *strip = self->job->strip;
    const pxi_row *row = pxi_strip_row(strip, y);
    float *errors = pxi_job_errors(self->job, y);
    double all = 0, inner = 0;
    for (size_t x = tile->x; x < tile->x + tile->width; x++) {
        if (pxi_row_excludes(row, x))
            continue;
        moments window;
        blur(self->weights, across + (x - tile->x), PXI_TILE_WIDTH, &window);
        double loss = loss_of(&window);
        all += loss;
        inner += is_inner(x, strip->width) ? loss : 0;
        errors[x] = PXI_MAX(errors[x], (float)PXI_MIN(loss, 1));
    }
    sums->all[channel] += all;
    sums->inner[channel] += is_inner(y, strip->height) ? inner : 0;
}

static void see_tile(void *context, size_t worker, const pxi_rectangle *tile, const bool *affected)
{
    const ssim *self = context;
    const pxi_strip *strip = self->job->strip;
    moments(*rows)[PXI_TILE_WIDTH] = self->scratch[worker];
    losses *sums = &self->tiles[(tile->y - strip->top) / PXI_TILE_HEIGHT * self->across +
                                tile->x / PXI_TILE_WIDTH];
    for (size_t channel = 0; channel < 3; channel++) {
        for (int64_t at = 0; at < tile->height + 2 * RADIUS; at++) {
            blur_across(self, pxi_strip_row(strip, tile->y + at - RADIUS), tile, channel, rows[at]);
            int64_t y = at - 2 * RADIUS;
            if (y >= 0 && affected[y])
                finish_row(self, rows[y + RADIUS], tile, tile->y + (uint32_t)y, channel, sums);
        }
    }
}

static void see_strip(void *state, const pxi_metric_job *job)
{
    ssim *self = state;
    const pxi_strip *strip = job->strip;
    pxi_strip_for_tiles(strip, RADIUS, job->workers, see_tile, self);
    for (size_t tile = 0; tile < self->across * (PXI_STRIP_HEIGHT / PXI_TILE_HEIGHT); tile++) {
        for (size_t channel = 0; channel < 3; channel++) {
            self->total.inner[channel] += self->tiles[tile].inner[channel];
            self->total.all[channel] += self->tiles[tile].all[channel];
        }
        self->tiles[tile] = (losses){0};
    }
}

// The published mean leaves out the rim, where the window would overhang. With exclusions the
// rim counts too, since they may hide every other window that covers a difference there.
static void finish(void *state, pxi_comparison *comparison)
{
    const ssim *self = state;
    pxi_ssim *found = &comparison->metrics.ssim;
    const pxi_result *result = &comparison->result;
    bool whole = result->compared_pixels == (uint64_t)result->width * result->height;
    const double *loss = whole ? self->total.inner : self->total.all;
    double pixels = whole ? inner_length(result->width) * inner_length(result->height)
                          : fmax((double)result->compared_pixels, 1);
    for (size_t channel = 0; channel < 3; channel++)
        found->channels[channel] = 1 - loss[channel] / pixels;
    found->mean = (found->channels[0] + found->channels[1] + found->channels[2]) / 3;
    found->lowest = fmin(fmin(found->channels[0], found->channels[1]), found->channels[2]);
}

static void release(void *state)
{
    ssim *self = state;
    free(self->scratch);
    free(self->tiles);
}

static uint32_t reach(const pxi_options *options)
{
    (void)options;
    return RADIUS;
}

const pxi_metric_method pxi_ssim_method = {
    "ssim", PXI_MODE_SSIM, reach, sizeof(ssim), begin, see_strip, finish, release,
};
