// Driver mode's part in the streaming pass.
#include "diff/driver/driver.h"
#include "diff/driver/examine.h"
#include "diff/triage.h"

#include <float.h>
#include <stdlib.h>

// Pixels that may be held against the image.
typedef struct held {
    pxi_region_finder *regions;
    uint64_t count, hidden;
} held;

typedef struct driver {
    uint32_t width, height;
    uint32_t next_strip; // the top of the first that has not been examined
    size_t words;
    bool decides; // else it only serves the triage
    pxi_examiner examiner;
    uint64_t *foreign; // a set for the row above the strip, then one for each of its rows
    uint64_t *crossed; // a set for each of the strip's rows
    uint8_t *chains;   // for two rows in turn, the length of the chain that ends at each pixel
    double hard_limit;
    uint64_t *over_limit;
    held foreign_pixels, pixels_over_limit;
} driver;

static bool wanted(const pxi_options *options)
{
    return options->mode == PXI_MODE_DRIVER || pxi_triages_in_one_pass(options);
}

static bool begin(void *state, pxi_comparison *comparison, pxi_error *error)
{
    driver *self = state;
    self->width = comparison->result.width;
    self->height = comparison->result.height;
    self->decides = comparison->options.mode == PXI_MODE_DRIVER;
    self->hard_limit =
        comparison->options.has_hard_limit ? comparison->options.hard_limit : DBL_MAX;
    self->examiner.measure = pxi_tile_measurer_in_use();
    self->words = pxi_set_words(self->width);
    size_t set_size = self->words * sizeof(uint64_t);
    return pxi_kept_rows_begin(&self->examiner.kept, comparison, error) &&
           (self->foreign = pxi_allocate(PXI_TILE + 1, set_size, error)) &&
           (self->crossed = pxi_allocate(PXI_TILE, set_size, error)) &&
           (self->chains = pxi_allocate(2, self->width + 2, error)) &&
           (self->over_limit = pxi_allocate(1, set_size, error)) &&
           (self->foreign_pixels.regions = pxi_regions_begin(self->width, error)) &&
           (self->pixels_over_limit.regions = pxi_regions_begin(self->width, error));
}

static void examine_tile(driver *self, uint32_t x, uint32_t y)
{
    pxi_tile_measures found;
    pxi_examine_tile(&self->examiner, x, y, &found);
    for (size_t line = 0; found.strong && line < PXI_TILE; line++) {
        size_t word = line * self->words + x / PXI_BLOCK, bit = x % PXI_BLOCK;
        self->foreign[self->words + word] |= (uint64_t)found.foreign_set[line] << bit;
        self->crossed[word] |= (uint64_t)found.crossed_set[line] << bit;
    }
}

// Counts the 2x2 blocks whose lower row is `set`, which follows the upper one in memory.
static void count_blocks(driver *self, const uint64_t *set, uint32_t y)
{
    pxi_blocks *faulty = &self->examiner.evidence.faulty_blocks;
    uint64_t carry = 0;
    for (size_t word = 0; word < self->words; word++) {
        uint64_t pairs = set[word] & (set - self->words)[word];
        uint64_t corners = pairs & (pairs << 1 | carry);
        carry = pairs >> (PXI_BLOCK - 1);
        for (; corners && !faulty->count; corners &= corners - 1)
            pxi_examine_block(&self->examiner,
                              (uint32_t)(word * PXI_BLOCK + __builtin_ctzll(corners) - 1), y - 1);
        faulty->count += __builtin_popcountll(corners);
    }
}

static uint64_t count_common(const driver *self, const uint64_t *first, const uint64_t *second)
{
    uint64_t count = 0;
    for (size_t word = 0; word < self->words; word++)
        if (first[word] & second[word])
            count += (uint64_t)__builtin_popcountll(first[word] & second[word]);
    return count;
}

static void add_foreign_row(driver *self, const uint64_t *set, uint32_t y)
{
    uint64_t count = pxi_set_count(set, self->width);
    if (!count)
        return;
    count_blocks(self, set, y);
    const pxi_kept_row *kept = pxi_kept_row_at(&self->examiner.kept, y);
    self->foreign_pixels.count += count;
    self->foreign_pixels.hidden += count_common(self, set, kept->hidden);
    pxi_row row = {.y = y, .width = self->width, .levels = kept->levels, .deltas = kept->deltas};
    pxi_regions_add(self->foreign_pixels.regions, &row, set);
}

// Each run of crossed pixels extends the longest chain that it touches in the row above.
static void follow_chains(driver *self, const uint64_t *set, uint32_t y)
{
    pxi_worst_tile *longest = &self->examiner.evidence.chain;
    if (longest->amount > PXI_LONGEST_CHAIN)
        return;
    size_t width = self->width;
    uint8_t *here = self->chains + y % 2 * (width + 2) + 1;
    const uint8_t *above = self->chains + (y + 1) % 2 * (width + 2) + 1;
    memset(here, 0, width);
    for (size_t start = pxi_set_next(set, 0, width), end; start < width;
         start = pxi_set_next(set, end, width)) {
        size_t before = (above - 1)[start];
        for (end = start; end < width && pxi_set_has(set, end); end++)
            before = PXI_MAX(before, PXI_MAX(above[end], above[end + 1]));
        size_t length = before + end - start;
        memset(here + start, (int)PXI_MIN(length, UINT8_MAX), end - start);
        if ((double)length > longest->amount)
            *longest = (pxi_worst_tile){
                {(uint32_t)start, y, (uint32_t)(end - start), 1}, (double)length, 0};
    }
}

static void examine_strip(driver *self, uint32_t top)
{
    uint32_t height = PXI_MIN(PXI_TILE, self->height - top);
    size_t set_size = self->words * sizeof *self->foreign;
    memcpy(self->foreign, self->foreign + PXI_TILE * self->words, set_size);
    memset(self->foreign + self->words, 0, PXI_TILE * set_size);
    memset(self->crossed, 0, PXI_TILE * set_size);
    const pxi_kept_row *rows[PXI_TILE];
    for (uint32_t line = 0; line < height; line++)
        rows[line] = pxi_kept_row_at(&self->examiner.kept, top + line);
    for (size_t word = 0; word < self->words; word++) {
        uint64_t changed = 0;
        for (uint32_t line = 0; line < height; line++)
            if (rows[line]->differs)
                changed |= rows[line]->changed[word];
        for (uint32_t x = word * PXI_BLOCK; changed; changed >>= PXI_TILE, x += PXI_TILE)
            if ((uint16_t)changed)
                examine_tile(self, x, top);
    }
    for (uint32_t line = 0; line < height; line++) {
        add_foreign_row(self, self->foreign + (line + 1) * self->words, top + line);
        follow_chains(self, self->crossed + line * self->words, top + line);
    }
}

static void add_pixels_over_limit(driver *self, const pxi_row *row)
{
    uint64_t *set = self->over_limit;
    pxi_row_select_over(row, self->hard_limit, set);
    for (size_t word = 0; self->examiner.kept.ignore_hidden && word < self->words; word++)
        set[word] &= ~row->hidden[word];
    self->pixels_over_limit.hidden += count_common(self, set, row->hidden);
    self->pixels_over_limit.count += pxi_set_count(set, self->width);
    pxi_regions_add(self->pixels_over_limit.regions, row, set);
}

static void see_row(void *state, const pxi_row *row)
{
    driver *self = state;
    if (!self->decides && pxi_evidence_is_conclusive(&self->examiner.evidence))
        return;
    pxi_kept_rows_add(&self->examiner.kept, row);
    if (self->decides && row->differs && row->largest_delta > self->hard_limit)
        add_pixels_over_limit(self, row);
    uint32_t arrived = row->y + 1;
    for (; self->next_strip < self->height &&
           PXI_MIN(self->next_strip + PXI_TILE + PXI_ROWS_AHEAD, self->height) <= arrived;
         self->next_strip += PXI_TILE)
        examine_strip(self, self->next_strip);
}

static void hold_only(const held *pixels, const pxi_region_list *regions,
                      pxi_comparison *comparison)
{
    comparison->result.failing_pixels = pixels->count;
    comparison->result.failing_hidden_pixels = pixels->hidden;
    if (pixels->count) {
        comparison->regions = *regions;
        comparison->result.region_count = regions->total;
    }
}

// A patch or specks can be picked out from the noise around them. Other findings are about the
// difference as a whole, so all of it fails, as the tally has it.
static bool finish(void *state, pxi_comparison *comparison, pxi_error *error)
{
    (void)error;
    driver *self = state;
    pxi_region_list regions;
    pxi_regions_finish(self->foreign_pixels.regions, &regions);
    pxi_driver_judge(&self->examiner.evidence, &regions, comparison);
    if (!self->decides)
        return true;
    if (pxi_mode_at(PXI_MODE_DRIVER)->accepts(comparison)) {
        pxi_regions_finish(self->pixels_over_limit.regions, &regions);
        hold_only(&self->pixels_over_limit, &regions, comparison);
    } else if ((self->examiner.evidence.faulty_blocks.count ||
                comparison->findings[PXI_FINDING_SPECKLE].failed) &&
               !self->pixels_over_limit.count)
        hold_only(&self->foreign_pixels, &regions, comparison);
    return true;
}

static void release(void *state)
{
    driver *self = state;
    pxi_kept_rows_release(&self->examiner.kept);
    free(self->foreign);
    free(self->crossed);
    free(self->chains);
    free(self->over_limit);
    pxi_regions_free(self->foreign_pixels.regions);
    pxi_regions_free(self->pixels_over_limit.regions);
}

const pxi_observer pxi_driver_observer = {
    .wanted = wanted,
    .state_size = sizeof(driver),
    .begin = begin,
    .see_row = see_row,
    .finish = finish,
    .release = release,
};
