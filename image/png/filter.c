#include "image/png/filter.h"

#include "base/size.h"
#include "image/kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

// The compiler turns these into the vector instructions that every processor of the target has.
typedef uint8_t block __attribute__((vector_size(16), aligned(1), may_alias));
#define BLOCK sizeof(block)

static block load(const uint8_t *at)
{
    return *(const block *)at;
}

static block choose(block mask, block if_set, block if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

static block distance(block first, block second)
{
    return choose((block)(first > second), first - second, second - first);
}

// The distances from left + above - corner are worked out without leaving 8 bits.
static block paeth(block left, block above, block corner)
{
    block to_left = distance(above, corner), to_above = distance(left, corner);
    // With both on one side of the corner, the corner is the farthest of the three.
    block to_corner = distance(to_left, to_above) | (block)((above > corner) == (left > corner));
    block left_wins = (block)(to_left <= to_above);
    block nearer = choose(left_wins, to_left, to_above);
    return choose((block)(nearer <= to_corner), choose(left_wins, left, above), corner);
}

static inline block predict(pxi_filter kind, block left, block above, block corner)
{
    switch (kind) {
    case PXI_FILTER_SUB:
        return left;
    case PXI_FILTER_UP:
        return above;
    case PXI_FILTER_AVERAGE:
        return (left & above) + ((left ^ above) >> 1);
    case PXI_FILTER_PAETH:
        return paeth(left, above, corner);
    default:
        return (block){0};
    }
}

static void apply(const pxi_png_filter *self, pxi_filter kind, uint8_t *to)
{
    const uint8_t *row = self->row, *above = self->above;
    const size_t size = self->size, back = self->pixel_size;
    for (size_t at = 0; at < size; at += BLOCK)
        *(block *)(to + at) = load(row + at) - predict(kind, load(row + at - back),
                                                       load(above + at), load(above + at - back));
    memset(to + size, 0, BLOCK);
}

// Counts the bytes that are not zero, and those that differ from the pixel before. On rendered
// frames this foretells the compressed size better than the usual sum of magnitudes does.
static size_t cost_of(const pxi_png_filter *self, const uint8_t *bytes)
{
    size_t cost = 0;
    for (size_t at = 0; at < self->size;) {
        block counts = {0};
        // A comparison gives -1 where it holds, and 127 blocks cannot overflow a count.
        for (size_t end = PXI_MIN(at + 127 * BLOCK, self->size); at < end; at += BLOCK)
            counts += 2 + (block)(load(bytes + at) == 0) +
                      (block)(load(bytes + at) == load(bytes + at - self->pixel_size));
        for (size_t lane = 0; lane < BLOCK; lane++)
            cost += counts[lane];
    }
    return cost;
}

static void swap(uint8_t **first, uint8_t **second)
{
    uint8_t *kept = *first;
    *first = *second;
    *second = kept;
}

void pxi_png_filter_row(pxi_png_filter *self, uint8_t *to)
{
    // The quickest to undo come first, and so win a tie.
    static const pxi_filter order[] = {PXI_FILTER_NONE, PXI_FILTER_UP, PXI_FILTER_SUB,
                                       PXI_FILTER_PAETH, PXI_FILTER_AVERAGE};
    size_t least = SIZE_MAX;
    for (size_t index = 0; index < PXI_COUNT(order) && least > 0; index++) {
        apply(self, order[index], self->tried);
        size_t cost = cost_of(self, self->tried);
        if (cost < least) {
            least = cost;
            to[0] = (uint8_t)order[index];
            swap(&self->tried, &self->best);
        }
    }
    memcpy(to + 1, self->best, self->size);
    swap(&self->row, &self->above);
}

bool pxi_png_filter_open(pxi_png_filter *self, size_t size, size_t pixel_size, pxi_error *error)
{
    size_t stride = (pxi_divide_up(size, BLOCK) + 2) * BLOCK;
    *self =
        (pxi_png_filter){pxi_allocate(4, stride, error), .size = size, .pixel_size = pixel_size};
    if (!self->memory)
        return false;
    self->row = self->memory + BLOCK;
    self->above = self->row + stride;
    self->tried = self->above + stride;
    self->best = self->tried + stride;
    return true;
}

void pxi_png_filter_close(pxi_png_filter *self)
{
    free(self->memory);
}
