#include "diff/driver/examine.h"

static pxi_tie measure_without_ties(const pxi_examiner *self, pxi_tile *tile,
                                    pxi_tile_measures *found)
{
    pxi_tie tie = found->strong >= 3 ? pxi_leave_out_ties(tile, found) : PXI_NO_TIE;
    if (tie != PXI_NO_TIE)
        self->measure(tile, found);
    return tie;
}

// A fault may lie across the borders of the tiles, so the closer looks cut out one of their own.
static pxi_tile *measure_around(pxi_examiner *self, uint32_t x, uint32_t y,
                                pxi_tile_measures *found)
{
    const uint32_t half = PXI_TILE / 2;
    pxi_tile *tile = pxi_kept_rows_tile(&self->kept, x - PXI_MIN(x, half), y - PXI_MIN(y, half));
    self->measure(tile, found);
    return tile;
}

static void examine_heaviest_place(pxi_examiner *self, const pxi_tile *tile,
                                   const pxi_tile_measures *found)
{
    uint32_t x = 0, y = 0;
    int largest = 0;
    for (int row = 0; row < PXI_TILE; row++) {
        for (unsigned left = found->heavy_set[row]; left; left &= left - 1) {
            int column = __builtin_ctz(left), delta = tile->deltas[pxi_place_of(column, row)];
            if (delta <= largest)
                continue;
            largest = delta;
            x = tile->box.x + (uint32_t)column;
            y = tile->box.y + (uint32_t)row;
        }
    }
    pxi_tile_measures around;
    pxi_tile *centred = measure_around(self, x, y, &around);
    measure_without_ties(self, centred, &around);
    pxi_evidence_add_place(&self->evidence, centred, &around, (int)(x - centred->box.x),
                           (int)(y - centred->box.y));
}

void pxi_examine_tile(pxi_examiner *self, uint32_t x, uint32_t y, pxi_tile_measures *found)
{
    pxi_tile *tile = pxi_kept_rows_tile(&self->kept, x, y);
    self->measure(tile, found);
    pxi_evidence_add_motion(&self->evidence, found);
    bool is_settled = pxi_evidence_is_conclusive(&self->evidence);
    pxi_tie tie = is_settled ? PXI_NO_TIE : measure_without_ties(self, tile, found);
    pxi_evidence_add(&self->evidence, tile, found, tie);
    if (found->heavy && !is_settled)
        examine_heaviest_place(self, tile, found);
}

void pxi_examine_block(pxi_examiner *self, uint32_t x, uint32_t y)
{
    pxi_evidence *evidence = &self->evidence;
    pxi_blocks *blocks = &evidence->faulty_blocks;
    if (!pxi_evidence_is_conclusive(evidence) &&
        evidence->doubtful_blocks.count < pxi_most_doubtful_blocks(evidence)) {
        pxi_tile_measures found;
        const pxi_tile *tile = measure_around(self, x, y, &found);
        if (pxi_block_may_be_noise(tile, (int)(x - tile->box.x), (int)(y - tile->box.y)))
            blocks = &evidence->doubtful_blocks;
    }
    if (blocks->count++ == 0) {
        blocks->x = x;
        blocks->y = y;
    }
}
