// A region is unstable where large deltas crowd together, as on a clock or a particle effect. Those
// of rasteriser noise lie apart, or along one edge.

#include "inspector/tolerance/unstable.h"

#include "inspector/compare/pair.h"

#define CELL 4
#define LARGE_DELTA 8
#define CROWD (2 * CELL) // one straight edge through two cells by two

typedef struct grid {
    size_t columns, rows;
    uint8_t *counts;                  // of large deltas in one pair
    bool *unstable, *has_large_delta; // in any pair
    pxi_pixels *mask;
    const pxi_options *given;
} grid;

static bool count_row(void *context, const pxi_row *row, pxi_error *error)
{
    (void)error;
    grid *self = context;
    size_t first_cell = row->y / CELL * self->columns;
    if (row->excluded)
        PXI_FOR_EACH_IN_SET (x, row->excluded, row->width)
            pxi_pixels_row(self->mask, row->y)[x] = 1;
    if (!row->differs || row->largest_delta <= LARGE_DELTA)
        return true;
    PXI_FOR_EACH_IN_SET (x, row->changed, row->width) {
        if (self->given->ignore_hidden && pxi_set_has(row->hidden, x) &&
            !isinf(pxi_row_delta(row, x)))
            continue;
        size_t cell = first_cell + x / CELL;
        self->counts[cell] += row->levels[x] > LARGE_DELTA;
        self->has_large_delta[cell] |= row->levels[x] > LARGE_DELTA;
        // No tolerance can accept an infinite delta, so only a mask helps.
        self->unstable[cell] |= isinf(pxi_row_delta(row, x));
    }
    return true;
}

static void mark_crowds(const grid *self)
{
    for (size_t y = 0; y < self->rows; y++)
        for (size_t x = 0; x < self->columns; x++) {
            size_t first = y * self->columns + x, cells[4] = {first}, count = 1, sum = 0;
            if (x + 1 < self->columns)
                cells[count++] = first + 1;
            for (size_t above = 0, across = count; y + 1 < self->rows && above < across; above++)
                cells[count++] = cells[above] + self->columns;
            for (size_t index = 0; index < count; index++)
                sum += self->counts[cells[index]];
            for (size_t index = 0; sum > CROWD && index < count; index++)
                self->unstable[cells[index]] |= self->counts[cells[index]] > 0;
        }
}

static bool touches(const grid *self, const bool *cells, size_t x, size_t y)
{
    for (size_t row = y - (y > 0); row <= y + 1 && row < self->rows; row++)
        for (size_t column = x - (x > 0); column <= x + 1 && column < self->columns; column++)
            if (cells[row * self->columns + column])
                return true;
    return false;
}

// Takes in the stray pixels on a crowd's fringe, then a margin for the runs that were not seen.
static void paint(const grid *self)
{
    for (size_t y = 0; y < self->rows; y++)
        for (size_t x = 0; x < self->columns; x++) {
            bool *cell = &self->has_large_delta[y * self->columns + x];
            *cell = *cell && touches(self, self->unstable, x, y);
        }
    for (uint32_t y = 0; y < self->mask->height; y++)
        for (uint32_t x = 0; x < self->mask->width; x += CELL)
            if (touches(self, self->has_large_delta, x / CELL, y / CELL))
                memset(pxi_pixels_row(self->mask, y) + x, 255,
                       PXI_MIN(CELL, self->mask->width - x));
}

// In the mask, unstable pixels are 255 and those that the rule leaves out are 1. Both become 255.
static void list_regions(calibration *self, const pxi_pixels *mask, uint64_t *pixels)
{
    size_t words = pxi_set_words(mask->width);
    pxi_region_finder *finder = must_have(pxi_regions_begin(mask->width, NULL));
    uint64_t *set = must_allocate(words, sizeof *set);
    uint8_t *levels = must_allocate(words, PXI_BLOCK);
    for (uint32_t y = 0; y < mask->height; y++) {
        uint8_t *row = pxi_pixels_row(mask, y);
        memcpy(levels, row, mask->width);
        pxi_row line = {.y = y, .width = mask->width, .levels = levels};
        pxi_row_select_over(&line, 1, set);
        pxi_regions_add(finder, &line, set);
        *pixels += pxi_set_count(set, mask->width);
        for (size_t x = 0; x < mask->width; x++)
            row[x] = row[x] ? 255 : 0;
    }
    pxi_region_list list;
    pxi_regions_finish(finder, &list);
    self->unstable_region_count = list.total;
    for (size_t index = 0; index < list.kept; index++)
        LIST_ADD(self->unstable_regions, list.worst[index]);
    pxi_regions_free(finder);
    free(set);
    free(levels);
}

// Where one pair differs by no more than rasteriser noise, limits are the remedy, not a mask.
static bool mark_pair(void *context, const pairing *pair, pxi_error *error)
{
    grid *cells = context;
    const pxi_options *given = cells->given;
    pxi_options options =
        PXI_OPTIONS(.mode = PXI_MODE_DRIVER, .no_causes = true, .ignore_metadata = true,
                    .ignore_hidden = given->ignore_hidden, .ignore = given->ignore,
                    .ignore_count = given->ignore_count, .mask = given->mask);
    pxi_result *verdict = pxi_compare(pair->actual, pair->golden, &options, error);
    bool ok = verdict != NULL;
    if (ok && !verdict->passed) {
        memset(cells->counts, 0, cells->columns * cells->rows);
        ok = pxi_scan(pair->actual, pair->golden, &options, false, count_row, cells, error);
        mark_crowds(cells);
    }
    pxi_result_free(verdict);
    return ok;
}

bool unstable_find(calibration *self, const renderings *all, pxi_pixels *mask, uint64_t *pixels,
                   pxi_error *error)
{
    uint32_t width = all->sets.items->size.width, height = all->sets.items->size.height;
    grid cells = {pxi_divide_up(width, CELL), pxi_divide_up(height, CELL), .mask = mask};
    size_t total = cells.columns * cells.rows;
    cells.counts = must_allocate(total, sizeof *cells.counts);
    cells.unstable = must_allocate(total, sizeof *cells.unstable);
    cells.has_large_delta = must_allocate(total, sizeof *cells.has_large_delta);
    comparer given;
    bool ok = comparer_open(&given, &self->rule, error) &&
              pxi_pixels_allocate(mask, width, height, PXI_FORMAT_GREY8, error);
    cells.given = &given.options;
    ok = ok && renderings_visit(all, false, mark_pair, &cells, error);
    if (ok) {
        paint(&cells);
        list_regions(self, mask, pixels);
    }
    comparer_close(&given);
    free(cells.counts);
    free(cells.unstable);
    free(cells.has_large_delta);
    return ok;
}
