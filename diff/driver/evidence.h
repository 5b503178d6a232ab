// What driver mode measures. rows.c cuts out the tiles, tile.c measures one, evidence.c adds
// them up and findings.c judges the sums. All of them work in whole 8-bit steps.
#pragma once

#include "diff/colour.h"

#define PXI_TILE 16
#define PXI_DIRECTIONS 8
#define PXI_LONGEST_CHAIN 32 // of crossed pixels that touch, in noise

// To a pixel's neighbours, as x and y.
extern const int8_t pxi_directions[PXI_DIRECTIONS][2];

// One channel of a tile and of a border of one pixel, row after row from PXI_PLANE_START. Past the
// image's edge, the last pixel is repeated. The ends are padding.
#define PXI_TILE_PITCH (PXI_TILE + 2)
#define PXI_PLANE_START 1
#define PXI_PLANE_SIZE ((PXI_TILE_PITCH * PXI_TILE_PITCH / 32 + 1) * 32)
#define PXI_PLANE_LIMIT 16000 // so that a difference fits too
typedef int16_t pxi_plane[PXI_PLANE_SIZE];

typedef struct pxi_tile {
    pxi_plane actual[4], golden[4];
    // If `packed`, 8-bit pixels in the same layout, from which the planes are yet to be made.
    uint32_t packed_actual[PXI_PLANE_SIZE], packed_golden[PXI_PLANE_SIZE];
    // For the tile's own rows: -1 at a compared pixel, and 0 at any other and at the border.
    int16_t inside[PXI_TILE * PXI_TILE_PITCH];
    pxi_rectangle box;
    uint32_t compared; // pixels
    int channels;      // 3 where alpha has one value throughout
    bool packed;
} pxi_tile;

// Sums over a tile. A step is the difference from the pixel to the left or above.
typedef struct pxi_channel_measures {
    int32_t push;  // actual - golden, limited so that an edge pixel counts for little
    int32_t level; // golden
    int32_t error_energy, actual_energy, golden_energy; // squares of steps
    int32_t fine_steps, lost_fine_steps; // the golden's, and how many fewer the actual has
} pxi_channel_measures;

// Each differing pixel is classed by its delta and by the contrast among its neighbours:
//   disturbed  off by more than rounding in a few passes
//   strong     also by more than a quarter of the contrast, as when an edge crosses its centre
//   crossed    by more than half of it, and not foreign
//   foreign    one image has a colour here that the other has nowhere within a pixel
typedef struct pxi_tile_measures {
    uint32_t changed, coarse; // by at least one step, and by at least two
    uint32_t disturbed, strong, foreign;
    uint16_t foreign_in_row[PXI_TILE], crossed_in_row[PXI_TILE]; // one bit for each
    uint32_t came_from[PXI_DIRECTIONS]; // strong pixels that match that neighbour in the golden
    int32_t disturbance;                // the deltas, less rounding
    pxi_channel_measures channels[4];
} pxi_tile_measures;

typedef void pxi_tile_measurer(pxi_tile *tile, pxi_tile_measures *measures);
pxi_tile_measurer *pxi_tile_measurer_in_use(void);

// The tiles that show one symptom.
typedef struct pxi_tile_group {
    pxi_rectangle box;
    double count;
} pxi_tile_group;

// The tile that shows one symptom most.
typedef struct pxi_worst_tile {
    pxi_rectangle box;
    double amount;
    int which; // channel or direction
} pxi_worst_tile;

// Over the tiles with a difference.
typedef struct pxi_evidence {
    pxi_tile_group tiles, biased[4][2], strong, foreign;
    double changed, coarse;
    double came_from[PXI_DIRECTIONS];
    double disturbance, contrast;
    pxi_worst_tile push, crowd, foreign_crowd, moved;

    struct pxi_channel_sums {
        double push, level, actual_energy, golden_energy, fine_steps, lost_fine_steps;
    } channels[4];

    // Over the tiles whose disturbance is large for their contrast.
    struct pxi_rough_sums {
        pxi_tile_group pixels;
        double sharper; // each pixel votes from -1 to 1 as its tile lost or gained detail
    } rough;

    pxi_worst_tile chain; // followed only until one is too long

    // 2x2 blocks of foreign pixels, and the first of them.
    uint64_t blocks;
    uint32_t block_x, block_y;
} pxi_evidence;

void pxi_evidence_add(pxi_evidence *all, const pxi_tile *tile, const pxi_tile_measures *found);
