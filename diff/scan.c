#include "diff/scan.h"

#include "diff/bands.h"
#include "diff/exclusion.h"
#include "diff/float_copies.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct scan {
    pxi_row row;
    bool pixels_of_every_row;
    pxi_row_visitor *visit;
    void *context;
    bool excludes;
    pxi_exclusion exclusion;
    size_t blocks;
    uint8_t *actual, *golden, *levels;
    uint8_t *last_of_band; // the golden's row, since the band is reused
    double *deltas;
    uint64_t *changed, *hidden;
} scan;

double pxi_sample_difference(double actual, double golden)
{
    return actual == golden || (isnan(actual) && isnan(golden)) ? 0 : actual - golden;
}

// Dividing by 257 keeps whole 8-bit steps exact.
static double steps_between(double actual, double golden, pxi_format format, unsigned copy_scale)
{
    if (copy_scale) {
        double ours = pxi_copied_sample(actual, copy_scale);
        double theirs = pxi_copied_sample(golden, copy_scale);
        if (ours >= 0 && theirs >= 0)
            return fabs(ours - theirs) / (copy_scale == 65535 ? 257 : 1);
    }
    double difference = pxi_sample_difference(actual, golden);
    if (!isfinite(difference))
        return INFINITY;
    if (format == PXI_FORMAT_RGBA_FLOAT)
        return fabs(difference) * 255;
    return fabs(difference) / (format == PXI_FORMAT_RGBA16 ? 257 : 1);
}

double pxi_pixel_delta(const double actual[4], const double golden[4], pxi_format format,
                       unsigned copy_scale)
{
    double delta = 0;
    for (int channel = 0; channel < 4; channel++)
        delta = fmax(delta, steps_between(actual[channel], golden[channel], format, copy_scale));
    return delta;
}

void pxi_row_select_over(const pxi_row *row, double limit, uint64_t *set)
{
    size_t blocks = pxi_set_words(row->width);
    // Rounding a delta up does not take it over a whole number.
    if (!row->deltas || (limit < 255 && limit == floor(limit))) {
        pxi_diff_kernels_in_use()->select_over(row->levels, blocks, (uint8_t)fmin(limit, 255), set);
        return;
    }
    memset(set, 0, blocks * sizeof *set);
    PXI_FOR_EACH_IN_SET (x, row->changed, row->width)
        if (row->deltas[x] > limit)
            pxi_set_add(set, x);
}

void pxi_row_forgive_hidden(const pxi_row *row, uint8_t *actual, uint8_t *golden)
{
    size_t size = pxi_format_size(row->format);
    PXI_FOR_EACH_IN_SET (x, row->hidden, row->width) {
        uint8_t *ours = actual + x * size, *theirs = golden + x * size;
        bool keeps_ours = memcmp(ours, theirs, size) < 0;
        memcpy(keeps_ours ? theirs : ours, keeps_ours ? ours : theirs, size);
    }
}

static void measure_shallow(scan *self)
{
    pxi_row_sums sums = {0};
    pxi_diff_kernels_in_use()->measure(self->row.actual, self->row.golden, self->blocks,
                                       self->levels, self->hidden, &sums);
    self->row.largest_delta = sums.largest;
    self->row.colour_squares = (double)sums.colour_squares;
    self->row.alpha_squares = (double)sums.alpha_squares;
}

PXI_INLINE void set_delta(scan *self, size_t x, double delta, bool is_transparent)
{
    double capped = PXI_MIN(delta, 255);
    int whole = (int)capped;
    self->deltas[x] = delta;
    self->levels[x] = (uint8_t)(whole + (whole < capped));
    if (is_transparent && delta > 0)
        pxi_set_add(self->hidden, x);
}

// The sums of one block stay exact in whole numbers.
static void measure_16_bits(scan *self, size_t first)
{
    pxi_row *row = &self->row;
    const uint16_t *actual = (const uint16_t *)row->actual + 4 * first;
    const uint16_t *golden = (const uint16_t *)row->golden + 4 * first;
    int64_t colour_squares = 0, alpha_squares = 0, largest = 0;
    for (size_t x = first; x < first + PXI_BLOCK; x++, actual += 4, golden += 4) {
        int64_t red = abs(actual[0] - golden[0]), green = abs(actual[1] - golden[1]);
        int64_t blue = abs(actual[2] - golden[2]), alpha = abs(actual[3] - golden[3]);
        int64_t apart = PXI_MAX(PXI_MAX(red, green), PXI_MAX(blue, alpha));
        colour_squares += red * red + green * green + blue * blue;
        alpha_squares += alpha * alpha;
        largest = PXI_MAX(largest, apart);
        set_delta(self, x, (double)apart / 257, !(actual[3] | golden[3]));
    }
    row->colour_squares += (double)colour_squares / (257 * 257);
    row->alpha_squares += (double)alpha_squares / (257 * 257);
    row->largest_delta = PXI_MAX(row->largest_delta, (double)largest / 257);
}

static void measure_floats(scan *self, size_t first)
{
    pxi_row *row = &self->row;
    const float *actual = (const float *)row->actual + 4 * first;
    const float *golden = (const float *)row->golden + 4 * first;
    const unsigned copy_scale = row->copy_scale;
    double colour_squares = 0, alpha_squares = 0, largest = row->largest_delta;
    for (size_t x = first; x < first + PXI_BLOCK; x++, actual += 4, golden += 4) {
        double steps[4];
#pragma GCC unroll 4
        for (int channel = 0; channel < 4; channel++) {
            steps[channel] = fabs((double)actual[channel] - golden[channel]) * 255;
            // That is all there is to it, except for NaN, infinities and copies of whole numbers.
            if (!isfinite(steps[channel]) || (copy_scale && steps[channel] > 0))
                steps[channel] = steps_between(actual[channel], golden[channel],
                                               PXI_FORMAT_RGBA_FLOAT, copy_scale);
        }
        double delta = PXI_MAX(PXI_MAX(steps[0], steps[1]), PXI_MAX(steps[2], steps[3]));
        colour_squares += steps[0] * steps[0] + steps[1] * steps[1] + steps[2] * steps[2];
        alpha_squares += steps[3] * steps[3];
        largest = PXI_MAX(largest, delta);
        set_delta(self, x, delta, actual[3] == 0 && golden[3] == 0);
    }
    row->colour_squares += colour_squares;
    row->alpha_squares += alpha_squares;
    row->largest_delta = largest;
}

static void measure_deep(scan *self)
{
    pxi_row *row = &self->row;
    size_t size = pxi_format_size(row->format);
    row->largest_delta = row->colour_squares = row->alpha_squares = 0;
    memset(self->hidden, 0, self->blocks * sizeof *self->hidden);
    for (size_t x = 0; x < row->width; x += PXI_BLOCK) {
        if (memcmp(row->actual + x * size, row->golden + x * size, PXI_BLOCK * size) == 0) {
            memset(self->deltas + x, 0, PXI_BLOCK * sizeof *self->deltas);
            memset(self->levels + x, 0, PXI_BLOCK);
        } else if (row->format == PXI_FORMAT_RGBA16) {
            measure_16_bits(self, x);
        } else {
            measure_floats(self, x);
        }
    }
}

// The band's own row where it is already RGBA, with its padding cleared; else a converted copy.
static uint8_t *as_rgba(const scan *self, const pxi_pixels *band, uint32_t y, uint8_t *buffer)
{
    uint8_t *row = pxi_pixels_row(band, y);
    size_t width = self->row.width, size = pxi_format_size(self->row.format);
    size_t padding = (self->blocks * PXI_BLOCK - width) * size;
    if (band->format != self->row.format || width * size + padding > (size_t)band->stride) {
        pxi_convert_row(buffer, self->row.format, row, band->format, width);
        return buffer;
    }
    memset(row + width * size, 0, padding);
    return row;
}

static void compare_row(scan *self, const pxi_pixels *actual, const pxi_pixels *golden, uint32_t y)
{
    pxi_row *row = &self->row;
    bool same_bytes = actual->format == golden->format &&
                      memcmp(pxi_pixels_row(actual, y), pxi_pixels_row(golden, y),
                             row->width * pxi_format_size(golden->format)) == 0;
    row->stored = pxi_pixels_row(golden, y);
    row->stored_format = golden->format;
    row->differs = false;
    row->actual = row->golden = NULL;
    if (same_bytes && !self->pixels_of_every_row)
        return;
    uint8_t *theirs = as_rgba(self, golden, y, self->golden);
    row->actual = row->golden = theirs;
    if (same_bytes)
        return;

    uint8_t *ours = as_rgba(self, actual, y, self->actual);
    size_t size = pxi_format_size(row->format);
    if (row->excluded)
        PXI_FOR_EACH_IN_SET (x, row->excluded, row->width)
            memcpy(ours + x * size, row->golden + x * size, size);
    const pxi_pixels sides[2] = {{ours, row->width, 1, 0, row->format},
                                 {theirs, row->width, 1, 0, row->format}};
    size_t floats = golden->format == PXI_FORMAT_RGBA_FLOAT;
    pxi_match_copies(&sides[floats], &sides[1 - floats], row->copy_scale);
    row->actual = ours;
    if (row->deltas)
        measure_deep(self);
    else
        measure_shallow(self);
    row->differs = row->largest_delta > 0;
    pxi_diff_kernels_in_use()->select_over(self->levels, self->blocks, 0, self->changed);
}

static bool visit_bands(void *context, uint32_t top, const pxi_pixels *actual,
                        const pxi_pixels *golden, pxi_error *error)
{
    scan *self = context;
    for (uint32_t y = 0; y < PXI_MIN(actual->height, golden->height); y++) {
        if (self->excludes && !pxi_exclusion_next_row(&self->exclusion, error))
            return false;
        self->row.y = top + y;
        self->row.stored_above = y ? self->row.stored : self->last_of_band;
        compare_row(self, actual, golden, y);
        if (!self->visit(self->context, &self->row, error))
            return false;
    }
    memcpy(self->last_of_band, self->row.stored, self->row.width * pxi_format_size(golden->format));
    return true;
}

static bool allocate_rows(scan *self, pxi_error *error)
{
    pxi_row *row = &self->row;
    size_t padded = self->blocks * PXI_BLOCK, size = pxi_format_size(row->format);
    row->levels = self->levels = pxi_allocate(padded, 1, error);
    row->changed = self->changed = pxi_allocate(self->blocks, sizeof *self->changed, error);
    row->hidden = self->hidden = pxi_allocate(self->blocks, sizeof *self->hidden, error);
    self->actual = pxi_allocate(padded, size, error);
    self->golden = pxi_allocate(padded, size, error);
    self->last_of_band = pxi_allocate(row->width, size, error);
    return self->last_of_band && self->levels && self->changed && self->hidden && self->actual &&
           self->golden &&
           (row->format == PXI_FORMAT_RGBA8 ||
            (row->deltas = self->deltas = pxi_allocate(padded, sizeof *self->deltas, error)));
}

bool pxi_scan(const pxi_image *actual, const pxi_image *golden, const pxi_options *options,
              bool pixels_of_every_row, pxi_row_visitor *visit, void *context, pxi_error *error)
{
    scan self = {
        .row.width = PXI_MIN(actual->width, golden->width),
        .row.format = pxi_format_common(actual->format, golden->format),
        .row.copy_scale = pxi_copy_scale(actual->format, golden->format),
        .pixels_of_every_row = pixels_of_every_row,
        .visit = visit,
        .context = context,
        .excludes = pxi_options_exclude(options),
    };
    self.blocks = pxi_set_words(self.row.width);
    bool scanned = pxi_exclusion_open(&self.exclusion, options, actual, golden, error) &&
                   allocate_rows(&self, error);
    self.row.excluded = self.excludes ? self.exclusion.set : NULL;
    scanned =
        scanned && pxi_walk_bands(actual, golden, options->threads, visit_bands, &self, error);
    pxi_exclusion_close(&self.exclusion);
    free(self.actual);
    free(self.golden);
    free(self.last_of_band);
    free(self.levels);
    free(self.deltas);
    free(self.changed);
    free(self.hidden);
    return scanned;
}
