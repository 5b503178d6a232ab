// What driver mode measures. observer.c cuts out the tiles, tile.c measures one, evidence.c adds
// them up and findings.c judges the sums. All of them work in whole 8-bit steps.
#pragma once

#include "diff/colour.h"

#define PXI_TILE 16
#define PXI_DIRECTIONS 8

// To a pixel's neighbours, as x and y.
extern const int8_t pxi_directions[PXI_DIRECTIONS][2];

// A tile with a border of one pixel. Past the image's edge, the last pixel is repeated.
typedef struct pxi_tile {
    pxi_rectangle box;
    pxi_colour actual[PXI_TILE + 2][PXI_TILE + 2], golden[PXI_TILE + 2][PXI_TILE + 2];
    uint32_t compared; // pixels
} pxi_tile;

// Each differing pixel is classed by its delta and by the contrast among its neighbours:
//   disturbed  off by more than rounding in a few passes
//   strong     also by more than a quarter of the contrast, as when an edge crosses its centre
//   foreign    one image has a colour here that the other has nowhere within a pixel
typedef struct pxi_tile_measures {
    uint32_t changed, coarse; // by at least one step, and by at least two
    uint32_t disturbed, strong, foreign;
    uint16_t foreign_in_row[PXI_TILE];  // one bit for each
    uint32_t came_from[PXI_DIRECTIONS]; // strong pixels that match that neighbour in the golden
    float disturbance;                  // the deltas, less rounding

    // Sums for each channel. A step is the difference from the pixel to the left or above.
    pxi_colour push;  // actual - golden, limited so that an edge pixel counts for little
    pxi_colour level; // golden
    pxi_colour error_energy, actual_energy, golden_energy; // squares of steps
    pxi_colour_test fine_steps, lost_fine_steps; // the golden's, and how many fewer the actual has
} pxi_tile_measures;

void pxi_tile_measure(const pxi_tile *tile, pxi_tile_measures *measures);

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

    // 2x2 blocks of foreign pixels, and the first of them.
    uint64_t blocks;
    uint32_t block_x, block_y;
} pxi_evidence;

void pxi_evidence_add(pxi_evidence *evidence, const pxi_tile *tile,
                      const pxi_tile_measures *measures);
