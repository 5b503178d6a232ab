// What driver mode gathers over an image. rows.c cuts out the tiles, tile.c measures one, ties.c
// and place.c look closer at a few, evidence.c adds it all up, and findings.c judges the sums.
#pragma once

#include "diff/driver/place.h"
#include "diff/driver/ties.h"

#define PXI_LONGEST_CHAIN 32   // of crossed pixels that touch, in noise
#define PXI_MOST_SPECKS 16     // in one tile
#define PXI_MOST_MOVED 28      // strong pixels in a tile that has moved as a whole
#define PXI_LIGHT_PLACE 1.2    // the weight of one stray sample, and a little more
#define PXI_HEAVIEST_PLACES 10 // more than the tiles that two small faults can touch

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

// Solid 2x2 blocks of foreign pixels, and the corner of the first.
typedef struct pxi_blocks {
    double count;
    uint32_t x, y;
} pxi_blocks;

// Over the tiles with a difference.
typedef struct pxi_evidence {
    pxi_tile_group tiles, biased[4][2], strong, foreign, tied_lines;
    double changed, coarse, specks; // pixels
    double disturbance, contrast;
    pxi_motion motion[PXI_AXES];
    double disturbed; // pixels, with those in ties
    pxi_worst_tile push, crowd, speck_crowd, moved;

    struct pxi_channel_sums {
        double push, level, energy[PXI_SIDES];
    } channels[4];

    // Over the tiles whose deltas are faint, and are not just those of an edge.
    struct pxi_smooth_sums {
        double changed, coarse, fine_steps[4][PXI_SIDES];
    } smooth;

    // Over the tiles whose disturbance is large for their contrast.
    struct pxi_rough_sums {
        pxi_tile_group pixels;
        double sharper; // each pixel votes from -1 to 1 as its tile lost or gained detail
        double gained;  // and with the share of its tile's detail that this is
    } rough;

    pxi_worst_tile chain; // followed only until one is too long

    // Each tile may have one place, around its heaviest pixel.
    pxi_worst_tile heaviest[PXI_HEAVIEST_PLACES]; // in falling order
    pxi_worst_tile strictly_heaviest;
    double heavy_places; // whose strict weight is not light

    // Noise may have made a doubtful one. Once the evidence is conclusive, all count as faulty.
    pxi_blocks faulty_blocks, doubtful_blocks;
} pxi_evidence;

// Adds a tile's motion, which counts its ties too.
void pxi_evidence_add_motion(pxi_evidence *all, const pxi_tile_measures *found);
// Adds all else of a tile, as measured without its ties.
void pxi_evidence_add(pxi_evidence *all, const pxi_tile *tile, const pxi_tile_measures *found,
                      pxi_tie tie);
// Adds the place around x,y, in a tile that was cut out around it.
void pxi_evidence_add_place(pxi_evidence *all, const pxi_tile *tile, const pxi_tile_measures *found,
                            int x, int y);

// Whether the image fails whatever its other rows hold. No closer look is then worth its time.
static inline bool pxi_evidence_is_conclusive(const pxi_evidence *all)
{
    return all->faulty_blocks.count || all->chain.amount > PXI_LONGEST_CHAIN ||
           all->speck_crowd.amount > PXI_MOST_SPECKS || all->moved.amount > PXI_MOST_MOVED;
}

// How many doubtful blocks the noisiest image may have, if it ends with the tiles seen so far.
static inline double pxi_most_doubtful_blocks(const pxi_evidence *all)
{
    return 128 + all->tiles.count;
}

// How far the picture has moved along the axis on which that is more, in pixels. `way` gets 0 to 3
// for right, left, down and up.
double pxi_distance_moved(const pxi_motion motion[PXI_AXES], int *way);
