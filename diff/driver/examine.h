// Takes the tiles that differ through each look that they need, and gathers the evidence.
#pragma once

#include "diff/driver/evidence.h"
#include "diff/driver/rows.h"

typedef struct pxi_examiner {
    pxi_kept_rows kept;
    pxi_tile_measurer *measure;
    pxi_evidence evidence;
} pxi_examiner;

// Both take the top left corner. `found` gets the tile's measures, without its ties.
void pxi_examine_tile(pxi_examiner *self, uint32_t x, uint32_t y, pxi_tile_measures *found);
// For a 2x2 block of foreign pixels.
void pxi_examine_block(pxi_examiner *self, uint32_t x, uint32_t y);
