// Each patch lands on a differing pixel with a chance in proportion to that pixel's weight. The
// choice is made while the rows stream by, and is the same on every run.
#include "diff/causes/causes.h"

#include "diff/exclusion.h"

#include <stdlib.h>

bool pxi_samples_begin(pxi_samples *self, const pxi_comparison *comparison, pxi_error *error)
{
    self->width = comparison->result.width;
    self->height = comparison->result.height;
    self->format = pxi_format_common(comparison->actual->format, comparison->golden->format);
    self->ignore_hidden = comparison->options.ignore_hidden;
    self->skips = self->ignore_hidden || pxi_options_exclude(&comparison->options);
    size_t line = PXI_PATCH_WIDTH * pxi_format_size(self->format), side = PXI_PATCH_HEIGHT * line;
    size_t words = pxi_set_words(self->width);
    return (self->block_weights = pxi_allocate(words, sizeof *self->block_weights, error)) &&
           (self->patches = pxi_allocate(PXI_PATCHES, sizeof *self->patches, error)) &&
           (self->memory = pxi_allocate(PXI_PATCHES, 2 * side + 3 * line, error));
}

void pxi_samples_release(pxi_samples *self)
{
    free(self->block_weights);
    free(self->patches);
    free(self->memory);
}

// Above 0 and below 1, from Knuth's MMIX generator.
static double next_random(pxi_samples *self)
{
    self->random = self->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return ((double)(self->random >> 12) + 0.5) * 0x1p-52;
}

static uint64_t weigh_row(pxi_samples *self, const pxi_row *row)
{
    uint64_t total = 0;
    for (size_t word = 0; word < pxi_set_words(row->width); word++) {
        bool counts = row->changed[word] & ~(self->ignore_hidden ? row->hidden[word] : 0);
        total += self->block_weights[word] =
            counts ? pxi_quarters_in_block(row->levels + word * PXI_BLOCK) : 0;
    }
    return total;
}

static uint32_t choose_pixel(pxi_samples *self, const pxi_row *row, uint64_t row_weight)
{
    uint64_t rest = PXI_MIN((uint64_t)(next_random(self) * (double)row_weight), row_weight - 1);
    uint32_t x = 0;
    for (; rest >= self->block_weights[x / PXI_BLOCK]; x += PXI_BLOCK)
        rest -= self->block_weights[x / PXI_BLOCK];
    for (; rest >= pxi_quarters_of(row->levels[x]); x++)
        rest -= pxi_quarters_of(row->levels[x]);
    return x;
}

static void start_patch(pxi_samples *self, pxi_patch *patch, const pxi_row *row, uint32_t x)
{
    size_t line = PXI_PATCH_WIDTH * pxi_format_size(self->format), side = PXI_PATCH_HEIGHT * line;
    patch->actual = self->memory + (size_t)(patch - self->patches) * (2 * side + 3 * line);
    patch->golden = patch->actual + side;
    patch->from_below = patch->golden + side;
    patch->from_across = patch->from_below + line;
    patch->from_opposite = patch->from_across + line;

    uint32_t width = PXI_MIN(PXI_PATCH_WIDTH, self->width);
    uint32_t left = PXI_MIN(x - PXI_MIN(x, PXI_PATCH_WIDTH / 2), self->width - width);
    patch->box = (pxi_rectangle){left, row->y, width, 0};
    patch->anchor = x - left;
    patch->has_from_below = false;
    patch->replaced_at = self->total_weight / next_random(self);
    pxi_row_copy(row, row->golden, self->width - left - width, width, patch->from_across);
}

static void extend_patch(const pxi_samples *self, pxi_patch *patch, const pxi_row *row)
{
    pxi_rectangle *box = &patch->box;
    size_t start = (size_t)box->height * PXI_PATCH_WIDTH * pxi_format_size(self->format);
    pxi_row_copy(row, row->actual, box->x, box->width, patch->actual + start);
    pxi_row_copy(row, row->golden, box->x, box->width, patch->golden + start);
    for (size_t x = 0; self->skips && x < box->width; x++)
        patch->skipped[box->height][x] = pxi_row_skips(row, box->x + x, self->ignore_hidden);
    box->height++;
}

void pxi_samples_see_row(pxi_samples *self, const pxi_row *row)
{
    uint64_t row_weight = row->differs ? weigh_row(self, row) : 0;
    self->total_weight += (double)row_weight / PXI_QUARTERS;
    if (self->total_weight == 0)
        return;
    for (pxi_patch *patch = self->patches; patch < self->patches + PXI_PATCHES; patch++) {
        if (row_weight && self->total_weight > patch->replaced_at)
            start_patch(self, patch, row, choose_pixel(self, row, row_weight));
        if (patch->box.height < PXI_PATCH_HEIGHT)
            extend_patch(self, patch, row);
        if (row->y == self->height - 1 - patch->box.y) {
            pxi_row_copy(row, row->golden, patch->box.x, patch->box.width, patch->from_below);
            pxi_row_copy(row, row->golden, self->width - patch->box.x - patch->box.width,
                         patch->box.width, patch->from_opposite);
            patch->has_from_below = true;
        }
    }
}
