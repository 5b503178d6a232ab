// The second pass, which measures the suspects on the whole images and stops when none is left.
#include "diff/causes/causes.h"

#include <stdlib.h>

// An upside-down picture is confirmed on as many evenly spaced rows as fit in this.
#define FLIP_MEMORY (16 << 20)
#define BLANK_RANGE 8 // steps, which leaves room for dithering

typedef struct kept_rows {
    uint8_t *memory;
    size_t count;
} kept_rows;

typedef struct line {
    uint8_t *actual, *golden;
    bool *skipped;
} line;

typedef struct trial {
    pxi_suspects *suspects;
    uint32_t width, height;
    pxi_format format;
    bool ignore_hidden;
    double total_weight;
    bool all_cleared;
    kept_rows recent, upper;
    uint32_t upper_spacing;

    double whole_weight, differing_pixels;
    pxi_pixel_pair lowest, highest;
} trial;

static size_t line_size(const trial *self)
{
    return self->width * (2 * pxi_format_size(self->format) + sizeof(bool));
}

static line line_at(const trial *self, const kept_rows *rows, size_t index)
{
    uint8_t *start = rows->memory + index % rows->count * line_size(self);
    size_t side = self->width * pxi_format_size(self->format);
    return (line){start, start + side, (bool *)(start + 2 * side)};
}

static void keep(const trial *self, line to, const pxi_row *row)
{
    pxi_row_copy(row, row->actual, 0, self->width, to.actual);
    pxi_row_copy(row, row->golden, 0, self->width, to.golden);
    for (size_t x = 0; (row->excluded || self->ignore_hidden) && x < self->width; x++)
        to.skipped[x] = pxi_row_skips(row, x, self->ignore_hidden);
}

static inline pxi_pixel_pair pair_at(const trial *self, line from, size_t x)
{
    return (pxi_pixel_pair){pxi_colour_load(from.actual, self->format, x),
                            pxi_colour_load(from.golden, self->format, x)};
}

// Holds each pixel of the actual image in `to` against where the golden in `from` had it.
// One that came from outside the picture or from a masked part counts neither way.
static void weigh_moved(const trial *self, pxi_suspect *suspect, line to, line from)
{
    ptrdiff_t step = suspect->move.horizontal ? -1 : 1;
    ptrdiff_t first = suspect->move.horizontal ? (ptrdiff_t)self->width - 1 : -suspect->move.dx;
    for (size_t x = 0; x < self->width; x++) {
        size_t source = (size_t)(first + step * (ptrdiff_t)x);
        if (source >= self->width || to.skipped[x] || from.skipped[source])
            continue;
        pxi_pixel_pair pixel = pair_at(self, to, x);
        suspect->balance.before += pxi_weigh(pixel.actual, pixel.golden);
        pixel.golden = pxi_colour_load(from.golden, self->format, source);
        float left = suspect->left_over ? suspect->left_over(suspect, pixel)
                                        : pxi_weigh(pixel.actual, pixel.golden);
        suspect->balance.after += left;
        suspect->worst_left = PXI_MAX(suspect->worst_left, left);
    }
}

static void weigh_flipped(const trial *self, pxi_suspect *suspect, line here, const pxi_row *row)
{
    uint32_t from_edge = PXI_MIN(row->y, self->height - 1 - row->y);
    if (from_edge % self->upper_spacing)
        return;
    line upper = line_at(self, &self->upper, from_edge / self->upper_spacing);
    if (row->y == from_edge)
        keep(self, upper, row);
    else
        weigh_moved(self, suspect, upper, here);
    if (row->y == self->height - 1 - from_edge)
        weigh_moved(self, suspect, here, upper);
}

static void weigh_row(const trial *self, pxi_suspect *suspect, line here, const pxi_row *row)
{
    int dy = suspect->move.dy;
    if (suspect->move.vertical)
        weigh_flipped(self, suspect, here, row);
    else if (row->y >= (uint32_t)abs(dy)) {
        line earlier = line_at(self, &self->recent, row->y - (uint32_t)abs(dy));
        weigh_moved(self, suspect, dy < 0 ? earlier : here, dy < 0 ? here : earlier);
    }
}

static bool is_hopeless(const trial *self, const pxi_suspect *suspect)
{
    return suspect->balance.after > (1 - pxi_suspect_needs(suspect)) * self->total_weight;
}

static void survey_row(trial *self, line here)
{
    for (size_t x = 0; x < self->width; x++) {
        if (here.skipped[x])
            continue;
        pxi_pixel_pair pixel = pair_at(self, here, x);
        self->whole_weight += pxi_weigh(pixel.actual, pixel.golden);
        self->lowest.actual = pxi_colour_min(self->lowest.actual, pixel.actual);
        self->lowest.golden = pxi_colour_min(self->lowest.golden, pixel.golden);
        self->highest.actual = pxi_colour_max(self->highest.actual, pixel.actual);
        self->highest.golden = pxi_colour_max(self->highest.golden, pixel.golden);
    }
}

static bool see_row(void *context, const pxi_row *row, pxi_error *error)
{
    trial *self = context;
    line here = line_at(self, &self->recent, row->y);
    keep(self, here, row);
    survey_row(self, here);
    self->all_cleared = true;
    for (size_t index = 0; index < self->suspects->count; index++) {
        pxi_suspect *suspect = &self->suspects->of[index];
        if (is_hopeless(self, suspect))
            continue;
        weigh_row(self, suspect, here, row);
        self->all_cleared = false;
    }
    return !self->all_cleared || pxi_fail(error, "no suspect is left");
}

static bool prepare(trial *self, pxi_error *error)
{
    self->recent.count = 1;
    for (size_t index = 0; index < self->suspects->count; index++) {
        pxi_suspect *suspect = &self->suspects->of[index];
        suspect->balance = (pxi_balance){0};
        self->recent.count = PXI_MAX(self->recent.count, 1 + (size_t)abs(suspect->move.dy));
        if (!suspect->move.vertical)
            continue;
        size_t half = pxi_divide_up(self->height, 2);
        self->upper_spacing = (uint32_t)pxi_divide_up(half, FLIP_MEMORY / line_size(self) + 1);
        self->upper.count = pxi_divide_up(half, self->upper_spacing);
        // The rows that are passed over may hold anything.
        suspect->worst_left = self->upper_spacing > 1 ? PXI_HEAVIEST : 0;
    }
    return (self->recent.memory = pxi_allocate(self->recent.count, line_size(self), error)) &&
           (!self->upper.count ||
            (self->upper.memory = pxi_allocate(self->upper.count, line_size(self), error)));
}

static bool stands(const trial *self, const pxi_suspect *suspect)
{
    if (is_hopeless(self, suspect))
        return false;
    // Most of the difference must lie where a shift can be checked.
    if ((suspect->move.dx || suspect->move.dy) && suspect->balance.before < self->whole_weight / 2)
        return false;
    // A gain roughly fits many things that went dark, and a changed alpha outweighs any other
    // change, so what they leave must be as slight as noise.
    if (suspect->cause.kind == PXI_CAUSE_BRIGHTNESS || suspect->cause.kind == PXI_CAUSE_ALPHA_ONLY)
        return suspect->balance.after <= 2 * self->differing_pixels;
    // Blank means that nothing is left of a picture, so there must have been one.
    if (suspect->cause.kind == PXI_CAUSE_BLANK)
        return pxi_balance_explained(suspect->balance) >= 0.99 &&
               pxi_colour_delta(self->lowest.actual, self->highest.actual) <= BLANK_RANGE &&
               pxi_colour_delta(self->lowest.golden, self->highest.golden) > 1;
    return true;
}

bool pxi_suspects_confirm(pxi_suspects *suspects, const pxi_comparison *comparison,
                          double total_weight, pxi_error *error)
{
    trial self = {
        .suspects = suspects,
        .width = comparison->result.width,
        .height = comparison->result.height,
        .format = pxi_format_common(comparison->actual->format, comparison->golden->format),
        .ignore_hidden = comparison->options.ignore_hidden,
        .total_weight = total_weight,
        .differing_pixels = (double)comparison->result.differing_pixels,
        .lowest = {pxi_colour_all(INFINITY), pxi_colour_all(INFINITY)},
        .highest = {pxi_colour_all(-INFINITY), pxi_colour_all(-INFINITY)},
    };
    bool sound =
        prepare(&self, error) && (pxi_scan(comparison->actual, comparison->golden,
                                           &comparison->options, false, see_row, &self, error) ||
                                  self.all_cleared);
    for (size_t index = 0; index < suspects->count; index++)
        if (!stands(&self, &suspects->of[index]))
            suspects->of[index].balance = (pxi_balance){0};
    free(self.recent.memory);
    free(self.upper.memory);
    return sound;
}
