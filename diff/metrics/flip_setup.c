#include "diff/metrics/flip_setup.h"

#include "diff/metrics/metric.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// The eye's blur in each opponent channel is a sum of terms a·√(π/b)·exp(-π²r²/b), r in degrees.
static const struct {
    double a, b;
} sensitivity[PXI_FLIP_EDGE_X] = {{1, 0.0047}, {1, 0.0053}, {34.1, 0.04}, {13.5, 0.025}};
#define FEATURE_WIDTH 0.082 // degrees

double pxi_flip_pixels_per_degree(const pxi_options *options)
{
    // A screen 0.7 m and 3840 pixels wide, seen from 0.7 m.
    return options->pixels_per_degree > 0 ? options->pixels_per_degree : 3840 * M_PI / 180;
}

uint32_t pxi_flip_reach(const pxi_options *options)
{
    double deviation = sqrt(sensitivity[PXI_FLIP_BLUE_YELLOW_WIDE].b / 2) / M_PI;
    return (uint32_t)ceil(3 * deviation * pxi_flip_pixels_per_degree(options));
}

// Taps too small to change a float are dropped.
static void set_filter(pxi_filter *filter, const double *weights, int radius, double divisor)
{
    for (int tap = 0; tap <= radius; tap++) {
        filter->weights[tap] = (float)(weights[tap] / divisor);
        if (fabs(weights[tap] / divisor) > 1e-8)
            filter->radius = tap;
    }
}

static void make_colour_filters(double ppd, int radius, pxi_filter *filters)
{
    double weights[PXI_FLIP_EDGE_X][PXI_LONGEST_FILTER + 1], sums[PXI_FLIP_EDGE_X] = {0};
    for (size_t signal = 0; signal < PXI_FLIP_EDGE_X; signal++) {
        double a = sensitivity[signal].a, b = sensitivity[signal].b;
        for (int tap = 0; tap <= radius; tap++) {
            weights[signal][tap] = sqrt(a * sqrt(M_PI / b)) * exp(-pow(M_PI * tap / ppd, 2) / b);
            sums[signal] += weights[signal][tap] * (tap ? 2 : 1);
        }
    }
    // Each is applied twice, and the two for blue-yellow must then add up to 1.
    double both = hypot(sums[PXI_FLIP_BLUE_YELLOW_WIDE], sums[PXI_FLIP_BLUE_YELLOW_NARROW]);
    for (size_t signal = 0; signal < PXI_FLIP_EDGE_X; signal++)
        set_filter(&filters[signal], weights[signal], radius,
                   signal < PXI_FLIP_BLUE_YELLOW_WIDE ? sums[signal] : both);
}

// In each derivative, the positive weights add up to 1 and the negative ones to -1.
static void make_feature_filters(double ppd, pxi_flip_filters *filters)
{
    double deviation = FEATURE_WIDTH / 2 * ppd;
    int radius = (int)ceil(3 * deviation);
    double smooth[PXI_LONGEST_FILTER + 1], edge[PXI_LONGEST_FILTER + 1],
        point[PXI_LONGEST_FILTER + 1];
    double smooth_sum = 0, edge_sum = 0, point_sums[2] = {0};
    for (int tap = 0; tap <= radius; tap++) {
        double squared = pow(tap / deviation, 2), copies = tap ? 2 : 1;
        smooth[tap] = exp(-squared / 2);
        edge[tap] = tap * smooth[tap];
        point[tap] = (squared - 1) * smooth[tap];
        smooth_sum += copies * smooth[tap];
        edge_sum += edge[tap];
        point_sums[point[tap] > 0] += copies * fabs(point[tap]);
    }
    for (int tap = 0; tap <= radius; tap++)
        point[tap] /= point_sums[point[tap] > 0];
    set_filter(&filters->smooth, smooth, radius, smooth_sum);
    set_filter(&filters->edge, edge, radius, edge_sum);
    set_filter(&filters->point, point, radius, 1);
    filters->edge.odd = true;
}

void pxi_flip_make_filters(const pxi_options *options, pxi_flip_filters *filters)
{
    *filters = (pxi_flip_filters){0};
    double ppd = pxi_flip_pixels_per_degree(options);
    make_colour_filters(ppd, (int)pxi_flip_reach(options), filters->colour);
    make_feature_filters(ppd, filters);
}

// Positive floats sort as their bits do. Without the lowest 11, a bin is 0.02% wide.
#define DROPPED_BITS 11
#define MOST_EXPOSURES 64
// The light that the tone curve maps to 0.85.
#define BRIGHT 2.1188723

typedef struct luminances {
    uint32_t *counts;
    uint64_t total;
    float highest;
} luminances;

static bool count_luminances(void *context, const pxi_row *row, pxi_error *error)
{
    (void)error;
    luminances *self = context;
    for (size_t x = 0; x < row->width; x++) {
        const float *rgb = (const float *)row->golden + 4 * x;
        float luminance = 0.2126F * rgb[0] + 0.7152F * rgb[1] + 0.0722F * rgb[2];
        if (!isfinite(luminance) || pxi_row_excludes(row, x))
            continue;
        // Black has a floor, or a mostly black image would need endless exposures.
        luminance = PXI_MAX(luminance, FLT_EPSILON);
        uint32_t bits;
        memcpy(&bits, &luminance, sizeof bits);
        self->counts[bits >> DROPPED_BITS]++;
        self->total++;
        self->highest = PXI_MAX(self->highest, luminance);
    }
    return true;
}

static float median_of(const luminances *self)
{
    uint32_t bin = 0;
    for (uint64_t below = 0; self->total && (below += self->counts[bin]) <= self->total / 2;)
        bin++;
    uint32_t bits = bin << DROPPED_BITS | 1U << (DROPPED_BITS - 1);
    float median;
    memcpy(&median, &bits, sizeof median);
    return self->total ? PXI_MIN(median, self->highest) : self->highest;
}

// From the exposure that shows the brightest pixel well to the one that shows the median one.
bool pxi_flip_choose_exposures(pxi_comparison *comparison, pxi_error *error)
{
    luminances found = {.highest = FLT_EPSILON};
    found.counts = pxi_allocate(1U << (31 - DROPPED_BITS), sizeof *found.counts, error);
    bool read =
        found.counts && pxi_scan(comparison->actual, comparison->golden, &comparison->options, true,
                                 count_luminances, &found, error);
    if (read) {
        pxi_flip *flip = &comparison->metrics.flip;
        flip->start_exposure = log2(BRIGHT / found.highest);
        flip->stop_exposure = log2(BRIGHT / median_of(&found));
        flip->exposures = (unsigned)fmin(fmax(ceil(flip->stop_exposure - flip->start_exposure), 2),
                                         MOST_EXPOSURES);
    }
    free(found.counts);
    return read;
}
