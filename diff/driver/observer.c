// Driver mode's part in the streaming pass. It keeps one strip of tiles, and the row on each side.
#include "diff/driver/driver.h"
#include "diff/modes.h"

#include <float.h>
#include <stdlib.h>

#define KEPT_ROWS (PXI_TILE + 2)

typedef struct kept_row {
    uint8_t *actual, *golden; // `actual` is not filled unless the row differs
    uint64_t *changed;
    uint64_t *excluded;
    bool differs;
} kept_row;

// Pixels that may be held against the image.
typedef struct held {
    pxi_region_finder *regions;
    uint64_t count, hidden;
} held;

typedef struct driver {
    uint32_t width, height;
    pxi_format format;
    bool ignore_hidden;
    size_t words;
    kept_row rows[KEPT_ROWS];
    uint8_t *pixel_memory;
    uint64_t *set_memory;
    uint64_t *foreign; // a set for the row above the strip, then one for each of its rows
    uint8_t *levels;
    double *deltas;
    double hard_limit;
    uint64_t *over_limit;
    held foreign_pixels, pixels_over_limit;
    pxi_evidence evidence;
} driver;

static bool wanted(const pxi_options *options)
{
    return options->mode == PXI_MODE_DRIVER;
}

static bool begin(void *state, pxi_comparison *comparison, pxi_error *error)
{
    driver *self = state;
    self->width = comparison->result.width;
    self->height = comparison->result.height;
    self->format = pxi_format_common(comparison->actual->format, comparison->golden->format);
    self->ignore_hidden = comparison->options.ignore_hidden;
    self->hard_limit =
        comparison->options.has_hard_limit ? comparison->options.hard_limit : DBL_MAX;
    self->words = pxi_set_words(self->width);
    size_t rows = PXI_MIN(KEPT_ROWS, self->height), padded = self->words * PXI_BLOCK;
    size_t row_size = padded * pxi_format_size(self->format), set_size = self->words * 8;
    if (!(self->pixel_memory = pxi_allocate(2 * rows, row_size, error)) ||
        !(self->set_memory = pxi_allocate(2 * rows, set_size, error)) ||
        !(self->foreign = pxi_allocate(PXI_TILE + 1, set_size, error)) ||
        !(self->over_limit = pxi_allocate(1, set_size, error)) ||
        !(self->levels = pxi_allocate(padded, 1, error)) ||
        !(self->deltas = pxi_allocate(padded, sizeof *self->deltas, error)))
        return false;
    for (size_t index = 0; index < rows; index++)
        self->rows[index] = (kept_row){
            .actual = self->pixel_memory + (rows + index) * row_size,
            .golden = self->pixel_memory + index * row_size,
            .changed = self->set_memory + 2 * index * self->words,
            .excluded = self->set_memory + (2 * index + 1) * self->words,
        };
    return (self->foreign_pixels.regions = pxi_regions_begin(self->width, error)) &&
           (self->pixels_over_limit.regions = pxi_regions_begin(self->width, error));
}

static void keep_row(driver *self, const pxi_row *row)
{
    kept_row *kept = &self->rows[row->y % KEPT_ROWS];
    pxi_row_copy(row, row->golden, 0, self->width, kept->golden);
    if (row->excluded)
        memcpy(kept->excluded, row->excluded, self->words * sizeof *row->excluded);
    kept->differs = row->differs;
    if (!row->differs)
        return;
    pxi_row_copy(row, row->actual, 0, self->width, kept->actual);
    memcpy(kept->changed, row->changed, self->words * sizeof *row->changed);
    size_t size = pxi_format_size(self->format);
    if (self->ignore_hidden)
        PXI_FOR_EACH_IN_SET (x, row->hidden, self->width)
            memcpy(kept->actual + x * size, kept->golden + x * size, size);
}

static inline void load_line(const driver *self, const uint8_t *row, pxi_format format,
                             const pxi_rectangle *box, pxi_colour *line)
{
    line[0] = pxi_colour_load(row, format, box->x - (box->x > 0));
    for (size_t x = 0; x < box->width; x++)
        line[x + 1] = pxi_colour_load(row, format, box->x + x);
    line[box->width + 1] =
        pxi_colour_load(row, format, PXI_MIN(box->x + box->width, self->width - 1));
}

static void load_steps(const driver *self, const uint8_t *row, const pxi_rectangle *box,
                       pxi_colour *line)
{
    if (self->format == PXI_FORMAT_RGBA8) {
        load_line(self, row, PXI_FORMAT_RGBA8, box, line);
        return;
    }
    load_line(self, row, self->format, box, line);
    for (size_t x = 0; x < box->width + 2; x++)
        line[x] = pxi_colour_round(pxi_colour_compress(line[x]));
}

static unsigned tile_bits(const uint64_t *set, size_t left)
{
    return (uint16_t)(set[left / PXI_BLOCK] >> left % PXI_BLOCK);
}

static void examine_tile(driver *self, pxi_rectangle box)
{
    pxi_tile tile;
    tile.box = box;
    tile.compared = box.width * box.height;
    for (uint32_t line = 0; line < box.height + 2; line++) {
        uint32_t y = PXI_MIN(PXI_MAX(box.y + line, 1), self->height) - 1;
        const kept_row *kept = &self->rows[y % KEPT_ROWS];
        load_steps(self, kept->golden, &box, tile.golden[line]);
        load_steps(self, kept->differs ? kept->actual : kept->golden, &box, tile.actual[line]);
        unsigned excluded = tile_bits(kept->excluded, box.x);
        if (excluded && line >= 1 && line <= box.height)
            tile.compared -= (uint32_t)__builtin_popcount(excluded);
    }
    pxi_tile_measures found;
    pxi_tile_measure(&tile, &found);
    pxi_evidence_add(&self->evidence, &tile, &found);
    for (size_t line = 0; found.foreign && line < box.height; line++)
        self->foreign[(line + 1) * self->words + box.x / PXI_BLOCK] |=
            (uint64_t)found.foreign_in_row[line] << box.x % PXI_BLOCK;
}

// Counts the 2x2 blocks whose lower row is `set`, which follows the upper one in memory.
static void count_blocks(driver *self, const uint64_t *set, uint32_t y)
{
    pxi_evidence *evidence = &self->evidence;
    uint64_t carry = 0;
    for (size_t word = 0; word < self->words; word++) {
        uint64_t pairs = set[word] & (set - self->words)[word];
        uint64_t corners = pairs & (pairs << 1 | carry);
        carry = pairs >> (PXI_BLOCK - 1);
        if (!corners)
            continue;
        if (!evidence->blocks) {
            evidence->block_x = (uint32_t)(word * PXI_BLOCK + __builtin_ctzll(corners) - 1);
            evidence->block_y = y - 1;
        }
        evidence->blocks += (uint64_t)__builtin_popcountll(corners);
    }
}

static double exact_delta(const kept_row *kept, pxi_format format, size_t x)
{
    if (format == PXI_FORMAT_RGBA8)
        return pxi_colour_delta(pxi_colour_load(kept->actual, format, x),
                                pxi_colour_load(kept->golden, format, x));
    double actual[4], golden[4];
    pxi_read_pixel(kept->actual, format, x, actual);
    pxi_read_pixel(kept->golden, format, x, golden);
    return pxi_pixel_delta(actual, golden, format);
}

static void add_foreign_row(driver *self, const uint64_t *set, uint32_t y)
{
    if (pxi_set_next(set, 0, self->width) == self->width)
        return;
    count_blocks(self, set, y);
    bool shallow = self->format == PXI_FORMAT_RGBA8;
    PXI_FOR_EACH_IN_SET (x, set, self->width) {
        const kept_row *kept = &self->rows[y % KEPT_ROWS];
        double delta = exact_delta(kept, self->format, x);
        self->foreign_pixels.count++;
        self->foreign_pixels.hidden += pxi_colour_load(kept->actual, self->format, x)[3] == 0 &&
                                       pxi_colour_load(kept->golden, self->format, x)[3] == 0;
        if (shallow)
            self->levels[x] = (uint8_t)delta;
        else
            self->deltas[x] = delta;
    }
    pxi_row row = {.y = y,
                   .width = self->width,
                   .levels = self->levels,
                   .deltas = shallow ? NULL : self->deltas};
    pxi_regions_add(self->foreign_pixels.regions, &row, set);
}

static void examine_strip(driver *self, uint32_t top)
{
    uint32_t height = PXI_MIN(PXI_TILE, self->height - top);
    size_t set_size = self->words * sizeof *self->foreign;
    memcpy(self->foreign, self->foreign + PXI_TILE * self->words, set_size);
    memset(self->foreign + self->words, 0, PXI_TILE * set_size);
    for (size_t word = 0; word < self->words; word++) {
        uint64_t changed = 0;
        for (uint32_t y = top; y < top + height; y++)
            if (self->rows[y % KEPT_ROWS].differs)
                changed |= self->rows[y % KEPT_ROWS].changed[word];
        for (uint32_t x = word * PXI_BLOCK; changed; changed >>= PXI_TILE, x += PXI_TILE)
            if ((uint16_t)changed)
                examine_tile(self,
                             (pxi_rectangle){x, top, PXI_MIN(PXI_TILE, self->width - x), height});
    }
    for (uint32_t line = 0; line < height; line++)
        add_foreign_row(self, self->foreign + (line + 1) * self->words, top + line);
}

static void add_pixels_over_limit(driver *self, const pxi_row *row)
{
    uint64_t *set = self->over_limit;
    pxi_row_select_over(row, self->hard_limit, set);
    for (size_t word = 0; word < self->words; word++) {
        if (self->ignore_hidden)
            set[word] &= ~row->hidden[word];
        self->pixels_over_limit.hidden +=
            pxi_set_count(&(uint64_t){set[word] & row->hidden[word]}, 1);
    }
    self->pixels_over_limit.count += pxi_set_count(set, self->width);
    pxi_regions_add(self->pixels_over_limit.regions, row, set);
}

static void see_row(void *state, const pxi_row *row)
{
    driver *self = state;
    keep_row(self, row);
    if (row->differs && row->largest_delta > self->hard_limit)
        add_pixels_over_limit(self, row);
    if (row->y > 0 && row->y % PXI_TILE == 0)
        examine_strip(self, row->y - PXI_TILE);
    if (row->y == self->height - 1)
        examine_strip(self, row->y - row->y % PXI_TILE);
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
    pxi_driver_judge(&self->evidence, &regions, comparison);
    if (pxi_mode_at(PXI_MODE_DRIVER)->accepts(comparison)) {
        pxi_regions_finish(self->pixels_over_limit.regions, &regions);
        hold_only(&self->pixels_over_limit, &regions, comparison);
    } else if ((self->evidence.blocks || comparison->findings[PXI_FINDING_SPECKLE].failed) &&
               !self->pixels_over_limit.count)
        hold_only(&self->foreign_pixels, &regions, comparison);
    return true;
}

static void release(void *state)
{
    driver *self = state;
    free(self->pixel_memory);
    free(self->set_memory);
    free(self->foreign);
    free(self->levels);
    free(self->deltas);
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
