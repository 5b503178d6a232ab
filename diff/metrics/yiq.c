// The pixels that pixelmatch 7.2 counts: Kotsarenko and Ramos's colour difference in YIQ, and
// Vysniauskas's test for anti-aliasing. To match its counts exactly, the arithmetic is in doubles
// and neighbours are visited column by column.
#include "diff/metrics/metric.h"

#include <math.h>
#include <string.h>

#define LARGEST_DIFFERENCE 35215
#define GOLDEN_RATIO 1.618033988749895

typedef enum side {
    ACTUAL,
    GOLDEN
} side;

typedef struct point {
    uint32_t x, y;
} point;

static const uint8_t *pixels_of(const pxi_strip *strip, side which, uint32_t y)
{
    const pxi_row *row = pxi_strip_row(strip, y);
    return which == ACTUAL ? row->actual : row->golden;
}

static void read_pixel(const pxi_strip *strip, side which, point at, double rgba[4])
{
    const uint8_t *row = pixels_of(strip, which, at.y);
    for (size_t channel = 0; channel < 4; channel++)
        rgba[channel] = pxi_sample_in_steps(row, strip->format, 4 * (size_t)at.x + channel);
}

// Translucent pixels are laid over a backdrop whose colour hops about with the pixel's place.
static void subtract(const pxi_strip *strip, point at, const double from[4], const double taken[4],
                     double rgb[3])
{
    static const double periods[3] = {1, GOLDEN_RATIO, GOLDEN_RATIO + 1};
    bool opaque = from[3] >= 255 && taken[3] >= 255;
    double offset = 4 * ((double)at.y * strip->width + at.x);
    for (size_t channel = 0; channel < 3; channel++) {
        rgb[channel] = from[channel] - taken[channel];
        if (opaque)
            continue;
        double backdrop = (uint64_t)(offset / periods[channel]) % 2 ? 207 : 48;
        rgb[channel] = (from[channel] * from[3] - taken[channel] * taken[3] -
                        backdrop * (from[3] - taken[3])) /
                       255;
    }
}

static double brightness(const double rgb[3])
{
    return rgb[0] * 0.29889531 + rgb[1] * 0.58662247 + rgb[2] * 0.11448223;
}

static double squared_difference(const pxi_strip *strip, point at)
{
    double actual[4], golden[4], rgb[3];
    read_pixel(strip, ACTUAL, at, actual);
    read_pixel(strip, GOLDEN, at, golden);
    subtract(strip, at, actual, golden, rgb);
    double y = brightness(rgb);
    double i = rgb[0] * 0.59597799 - rgb[1] * 0.27417610 - rgb[2] * 0.32180189;
    double q = rgb[0] * 0.21147017 - rgb[1] * 0.52261711 + rgb[2] * 0.31114694;
    double squared = 0.5053 * y * y + 0.299 * i * i + 0.1957 * q * q;
    return isnan(squared) ? INFINITY : squared;
}

static size_t list_neighbours(const pxi_strip *strip, point at, point neighbours[8])
{
    size_t count = 0;
    for (uint32_t x = at.x - (at.x > 0); x <= at.x + 1 && x < strip->width; x++)
        for (uint32_t y = at.y - (at.y > 0); y <= at.y + 1 && y < strip->height; y++)
            if (x != at.x || y != at.y)
                neighbours[count++] = (point){x, y};
    return count;
}

// Three like neighbours make a pixel part of a flat area. The image's edge counts as one.
static bool is_flat(size_t alike, size_t neighbours)
{
    return alike + (neighbours < 8) >= 3;
}

static bool is_flat_in_both(const pxi_strip *strip, point at)
{
    point around[8];
    size_t count = list_neighbours(strip, at, around), size = pxi_format_size(strip->format);
    for (side which = ACTUAL; which <= GOLDEN; which++) {
        const uint8_t *centre = pixels_of(strip, which, at.y) + at.x * size;
        size_t alike = 0;
        for (const point *next = around; next < around + count; next++)
            alike += memcmp(centre, pixels_of(strip, which, next->y) + next->x * size, size) == 0;
        if (!is_flat(alike, count))
            return false;
    }
    return true;
}

// It lies on a slope of brightness, and one end of the slope is flat in both images.
static bool is_antialiased(const pxi_strip *strip, side which, point at)
{
    point around[8];
    double centre[4], steps[8];
    size_t count = list_neighbours(strip, at, around), alike = 0, lowest = 0, highest = 0;
    read_pixel(strip, which, at, centre);
    for (size_t index = 0; index < count; index++) {
        double neighbour[4], rgb[3];
        read_pixel(strip, which, around[index], neighbour);
        subtract(strip, at, centre, neighbour, rgb);
        steps[index] = brightness(rgb);
        alike += steps[index] == 0;
        lowest = steps[index] < steps[lowest] ? index : lowest;
        highest = steps[index] > steps[highest] ? index : highest;
    }
    return count && !is_flat(alike, count) && steps[lowest] < 0 && steps[highest] > 0 &&
           (is_flat_in_both(strip, around[lowest]) || is_flat_in_both(strip, around[highest]));
}

static void see_row(const pxi_metric_job *job, const pxi_row *row)
{
    const pxi_options *options = &job->comparison->options;
    pxi_yiq *found = &job->comparison->metrics.yiq;
    double limit = LARGEST_DIFFERENCE * options->yiq_threshold * options->yiq_threshold;
    PXI_FOR_EACH_IN_SET (x, row->changed, row->width) {
        if (options->ignore_hidden && pxi_set_has(row->hidden, x))
            continue;
        point at = {(uint32_t)x, row->y};
        double squared = squared_difference(job->strip, at);
        double difference = sqrt(squared / LARGEST_DIFFERENCE);
        pxi_job_errors(job, row->y)[x] = (float)PXI_MIN(difference, 1);
        found->max = PXI_MAX(found->max, difference);
        if (squared <= limit)
            continue;
        bool forgiven = options->ignore_antialiasing && (is_antialiased(job->strip, ACTUAL, at) ||
                                                         is_antialiased(job->strip, GOLDEN, at));
        ++*(forgiven ? &found->antialiased_pixels : &found->pixels);
        if (!forgiven && job->counted)
            pxi_set_add(pxi_job_counted(job, row->y), x);
    }
}

static void see_strip(void *state, const pxi_metric_job *job)
{
    (void)state;
    for (uint32_t y = job->strip->top; y < job->strip->bottom; y++)
        if (pxi_strip_row(job->strip, y)->differs)
            see_row(job, pxi_strip_row(job->strip, y));
}

static uint32_t reach(const pxi_options *options)
{
    return options->ignore_antialiasing ? 2 : 0;
}

const pxi_metric_method pxi_yiq_method = {
    .name = "yiq",
    .mode = PXI_MODE_YIQ,
    .reach = reach,
    .see_strip = see_strip,
};
