// Counts what differs and what fails, and finds the worst pixel and the regions.
#include "diff/comparison.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct tally {
    pxi_result *result;
    const pxi_options *options;
    uint64_t excluded_pixels;
    double colour_squares, alpha_squares;
    uint64_t *selected;
    pxi_region_finder *changed_regions;
    pxi_region_finder *failing_regions; // NULL if every changed pixel fails
} tally;

double pxi_failing_limit(const pxi_options *options)
{
    if (options->mode != PXI_MODE_PIXEL)
        return 0;
    return options->has_hard_limit ? fmin(options->tolerance, options->hard_limit)
                                   : options->tolerance;
}

static bool begin(void *state, pxi_comparison *comparison, pxi_error *error)
{
    tally *self = state;
    self->result = &comparison->result;
    self->options = &comparison->options;
    uint32_t width = self->result->width;
    bool forgives = pxi_failing_limit(self->options) > 0 || self->options->ignore_hidden;
    return (self->selected = pxi_allocate(pxi_set_words(width), sizeof *self->selected, error)) &&
           (self->changed_regions = pxi_regions_begin(width, error)) &&
           (!forgives || (self->failing_regions = pxi_regions_begin(width, error)));
}

// Selects the pixels over `limit` that are not forgiven for being hidden, and counts them.
static uint64_t select_over(tally *self, const pxi_row *row, double limit)
{
    if (row->largest_delta <= limit)
        return 0;
    pxi_row_select_over(row, limit, self->selected);
    for (size_t word = 0; self->options->ignore_hidden && word < pxi_set_words(row->width); word++)
        self->selected[word] &= ~row->hidden[word];
    return pxi_set_count(self->selected, row->width);
}

static void note_worst(pxi_result *result, const pxi_row *row)
{
    uint32_t x = 0;
    while (pxi_row_delta(row, x) != row->largest_delta)
        x++;
    result->max_delta = row->largest_delta;
    result->worst_x = x;
    result->worst_y = row->y;
    pxi_read_pixel(row->actual, row->format, x, result->worst_actual);
    pxi_read_pixel(row->golden, row->format, x, result->worst_golden);
}

static void count_failing(tally *self, const pxi_row *row)
{
    uint64_t failing = select_over(self, row, pxi_failing_limit(self->options));
    if (!failing)
        return;
    self->result->failing_pixels += failing;
    if (self->failing_regions)
        pxi_regions_add(self->failing_regions, row, self->selected);
    for (size_t word = 0; word < pxi_set_words(row->width); word++)
        self->selected[word] &= row->hidden[word];
    self->result->failing_hidden_pixels += pxi_set_count(self->selected, row->width);
}

static void see_row(void *state, const pxi_row *row)
{
    tally *self = state;
    pxi_result *result = self->result;
    if (row->excluded)
        self->excluded_pixels += pxi_set_count(row->excluded, row->width);
    if (!row->differs)
        return;
    result->differing_pixels += pxi_set_count(row->changed, row->width);
    result->hidden_pixels += pxi_set_count(row->hidden, row->width);
    self->colour_squares += row->colour_squares;
    self->alpha_squares += row->alpha_squares;
    if (row->largest_delta > result->max_delta)
        note_worst(result, row);
    pxi_regions_add(self->changed_regions, row, row->changed);
    count_failing(self, row);
    if (self->options->has_hard_limit)
        result->hard_limit_pixels += select_over(self, row, self->options->hard_limit);
    // Not even alpha 0 hides these.
    if (row->largest_delta > DBL_MAX) {
        pxi_row_select_over(row, DBL_MAX, self->selected);
        result->non_finite_pixels += pxi_set_count(self->selected, row->width);
    }
}

static bool finish(void *state, pxi_comparison *comparison, pxi_error *error)
{
    (void)error;
    tally *self = state;
    pxi_result *result = self->result;
    result->compared_pixels = (uint64_t)result->width * result->height - self->excluded_pixels;
    // Counting an alpha that never differs would make opaque images score better than elsewhere.
    double samples = (double)result->compared_pixels * (self->alpha_squares > 0 ? 4 : 3);
    result->rmse = sqrt((self->colour_squares + self->alpha_squares) / fmax(samples, 1));
    result->psnr = result->rmse > 0 ? 20 * (log10(255) - log10(result->rmse)) : INFINITY;
    bool only_failing = self->failing_regions && result->failing_pixels;
    pxi_regions_finish(only_failing ? self->failing_regions : self->changed_regions,
                       &comparison->regions);
    result->region_count = comparison->regions.total;
    return true;
}

static void release(void *state)
{
    tally *self = state;
    pxi_regions_free(self->changed_regions);
    pxi_regions_free(self->failing_regions);
    free(self->selected);
}

const pxi_observer pxi_tally_observer = {
    .state_size = sizeof(tally),
    .begin = begin,
    .see_row = see_row,
    .finish = finish,
    .release = release,
};
