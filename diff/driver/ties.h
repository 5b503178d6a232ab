// Where a level or upright line, or a border between texels, lies exactly on pixel centres, each
// rasteriser's own tie rule puts all of it on one side.
#pragma once

#include "diff/driver/tile.h"

typedef enum pxi_tie {
    PXI_NO_TIE,
    PXI_TEXEL_TIE,
    PXI_LINE_TIE, // which a line that was moved by mistake looks just like
} pxi_tie;

// Leaves such rows and columns of a measured tile out of the comparison. Returns the more doubtful
// kind that it found; if any, the tile has to be measured again.
pxi_tie pxi_leave_out_ties(pxi_tile *tile, const pxi_tile_measures *measures);
