// A closer look at one suspicious place, in a measured tile that has it near the middle.
#pragma once

#include "diff/driver/tile.h"

// How much has changed in one place. A pixel that is wholly wrong weighs 1, and one that noise
// could account for weighs less.
typedef struct pxi_weighed_place {
    pxi_rectangle box;    // around its heavy pixels
    double weight;        // of those
    double strict_weight; // of all its pixels, for an image whose edges are otherwise the same
} pxi_weighed_place;

// The place is what lies within four pixels of x,y.
pxi_weighed_place pxi_place_weigh(const pxi_tile *tile, const pxi_tile_measures *found, int x,
                                  int y);

// Whether noise could have made the 2x2 block of foreign pixels whose top left corner is x,y.
bool pxi_block_may_be_noise(const pxi_tile *tile, int x, int y);

// How many of a tile's foreign pixels are in no 2x2 block. One counts half if a sample that fell a
// few pixels away could have given it its colour.
double pxi_count_specks(const pxi_tile *tile, const pxi_tile_set foreign);
