#include "diff/regions.h"

#include <stdlib.h>
#include <string.h>

// What the current strip, one cell tall, has seen in one cell.
typedef struct cell {
    double max_delta;
    uint8_t columns, rows; // one bit for each that has a pixel
    uint8_t pixels, worst_column, worst_row;
} cell;

// Neighbouring cells with pixels, within one strip. Runs of one region are joined in a tree whose
// root holds the region.
typedef struct run {
    uint32_t first, last; // cells
    uint32_t parent;
    pxi_region region;
} run;

struct pxi_region_finder {
    cell *cells;
    size_t cell_count;
    uint32_t strip;
    bool strip_has_pixels;
    run *runs; // those of the strip before, then those of this one
    uint32_t earlier_runs;
    pxi_region_list list;
};

static bool comes_first(const pxi_region *a, const pxi_region *b)
{
    return a->worst_y != b->worst_y ? a->worst_y < b->worst_y : a->worst_x < b->worst_x;
}

static bool is_worse(const pxi_region *a, const pxi_region *b)
{
    if (a->max_delta != b->max_delta)
        return a->max_delta > b->max_delta;
    return a->pixels != b->pixels ? a->pixels > b->pixels : comes_first(a, b);
}

static void keep_if_among_worst(pxi_region_list *list, const pxi_region *region)
{
    list->total++;
    size_t place = list->kept;
    while (place > 0 && is_worse(region, &list->worst[place - 1]))
        place--;
    if (place == PXI_KEPT_REGIONS)
        return;
    list->kept = PXI_MIN(list->kept + 1, PXI_KEPT_REGIONS);
    memmove(&list->worst[place + 1], &list->worst[place],
            (list->kept - 1 - place) * sizeof *region);
    list->worst[place] = *region;
}

static void absorb(pxi_region *into, const pxi_region *other)
{
    pxi_rectangle *box = &into->box;
    uint32_t right = PXI_MAX(box->x + box->width, other->box.x + other->box.width);
    uint32_t bottom = PXI_MAX(box->y + box->height, other->box.y + other->box.height);
    box->x = PXI_MIN(box->x, other->box.x);
    box->y = PXI_MIN(box->y, other->box.y);
    box->width = right - box->x;
    box->height = bottom - box->y;
    into->pixels += other->pixels;
    if (other->max_delta > into->max_delta ||
        (other->max_delta == into->max_delta && comes_first(other, into))) {
        into->max_delta = other->max_delta;
        into->worst_x = other->worst_x;
        into->worst_y = other->worst_y;
    }
}

static pxi_region region_of_cell(const cell *seen, uint32_t left, uint32_t top)
{
    uint32_t x = (uint32_t)__builtin_ctz(seen->columns), y = (uint32_t)__builtin_ctz(seen->rows);
    uint32_t right = 32 - (uint32_t)__builtin_clz(seen->columns);
    uint32_t bottom = 32 - (uint32_t)__builtin_clz(seen->rows);
    return (pxi_region){{left + x, top + y, right - x, bottom - y},
                        seen->pixels,
                        seen->max_delta,
                        left + seen->worst_column,
                        top + seen->worst_row};
}

// Turns the strip's cells into runs, after the earlier ones, and returns where they end.
static uint32_t collect_runs(pxi_region_finder *finder)
{
    uint32_t end = finder->earlier_runs;
    for (uint32_t index = 0; finder->strip_has_pixels && index < finder->cell_count; index++) {
        cell *seen = &finder->cells[index];
        if (!seen->pixels)
            continue;
        pxi_region region = region_of_cell(seen, index * PXI_CELL, finder->strip * PXI_CELL);
        if (end > finder->earlier_runs && finder->runs[end - 1].last + 1 == index) {
            absorb(&finder->runs[end - 1].region, &region);
            finder->runs[end - 1].last = index;
        } else {
            finder->runs[end] = (run){index, index, end, region};
            end++;
        }
        *seen = (cell){0};
    }
    return end;
}

static uint32_t root_of(run *runs, uint32_t index)
{
    while (runs[index].parent != index)
        index = runs[index].parent = runs[runs[index].parent].parent;
    return index;
}

// The later run becomes the root, so a region that goes on has its root in the newest strip.
static void join(run *runs, uint32_t first, uint32_t second)
{
    first = root_of(runs, first);
    second = root_of(runs, second);
    if (first == second)
        return;
    uint32_t root = PXI_MAX(first, second), child = PXI_MIN(first, second);
    absorb(&runs[root].region, &runs[child].region);
    runs[child].parent = root;
}

static void close_strip(pxi_region_finder *finder)
{
    run *runs = finder->runs;
    uint32_t start = finder->earlier_runs, end = collect_runs(finder);
    for (uint32_t above = 0, below = start; above < start && below < end;) {
        if (runs[above].first <= runs[below].last + 1 && runs[below].first <= runs[above].last + 1)
            join(runs, above, below);
        if (runs[above].last < runs[below].last)
            above++;
        else
            below++;
    }
    for (uint32_t index = 0; index < start; index++)
        if (runs[index].parent == index)
            keep_if_among_worst(&finder->list, &runs[index].region);
    for (uint32_t index = start; index < end; index++) {
        runs[index - start] = runs[index];
        runs[index - start].parent -= start;
    }
    finder->earlier_runs = end - start;
    finder->strip_has_pixels = false;
    finder->strip++;
}

pxi_region_finder *pxi_regions_begin(uint32_t width, pxi_error *error)
{
    pxi_region_finder *finder = pxi_allocate(1, sizeof *finder, error);
    if (!finder)
        return NULL;
    finder->cell_count = pxi_divide_up(width, PXI_CELL);
    finder->cells = pxi_allocate(finder->cell_count, sizeof *finder->cells, error);
    finder->runs = pxi_allocate(finder->cell_count + 1, sizeof *finder->runs, error);
    if (finder->cells && finder->runs)
        return finder;
    pxi_regions_free(finder);
    return NULL;
}

// Whether any of eight levels is over `limit`, to spare most cells a look at each pixel.
static bool any_level_over(const uint8_t *levels, double limit)
{
    typedef uint8_t eight __attribute__((vector_size(PXI_CELL), aligned(1), may_alias));
    return (uint64_t)(*(const eight *)levels > (uint8_t)limit) != 0;
}

static void add_to_cell(cell *seen, const pxi_row *row, size_t left, unsigned members)
{
    static const uint8_t bits_in[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    seen->columns |= (uint8_t)members;
    seen->rows |= (uint8_t)(1U << row->y % PXI_CELL);
    seen->pixels += bits_in[members & 15] + bits_in[members >> 4];
    if (!row->deltas && !any_level_over(row->levels + left, seen->max_delta))
        return;
    for (; members; members &= members - 1) {
        unsigned column = (unsigned)__builtin_ctz(members);
        double delta = pxi_row_delta(row, left + column);
        if (delta > seen->max_delta) {
            seen->max_delta = delta;
            seen->worst_column = (uint8_t)column;
            seen->worst_row = (uint8_t)(row->y % PXI_CELL);
        }
    }
}

void pxi_regions_add(pxi_region_finder *finder, const pxi_row *row, const uint64_t *set)
{
    while (finder->strip < row->y / PXI_CELL)
        close_strip(finder);
    finder->strip_has_pixels = true;
    for (size_t word = 0; word < pxi_set_words(row->width); word++) {
        size_t left = word * PXI_BLOCK;
        for (uint64_t rest = set[word]; rest; rest >>= PXI_CELL, left += PXI_CELL)
            if (rest & 0xff)
                add_to_cell(&finder->cells[left / PXI_CELL], row, left, rest & 0xff);
    }
}

void pxi_regions_finish(pxi_region_finder *finder, pxi_region_list *list)
{
    close_strip(finder);
    close_strip(finder);
    *list = finder->list;
}

void pxi_regions_free(pxi_region_finder *finder)
{
    if (!finder)
        return;
    free(finder->cells);
    free(finder->runs);
    free(finder);
}

void pxi_box_cover(pxi_rectangle *box, pxi_rectangle more)
{
    if (box->width == 0) {
        *box = more;
        return;
    }
    uint32_t right = PXI_MAX(box->x + box->width, more.x + more.width);
    uint32_t bottom = PXI_MAX(box->y + box->height, more.y + more.height);
    box->x = PXI_MIN(box->x, more.x);
    box->y = PXI_MIN(box->y, more.y);
    box->width = right - box->x;
    box->height = bottom - box->y;
}
