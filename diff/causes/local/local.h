// Causes that hold in one place. places.c cuts the kept differences into places, and inquiry.c
// tries the hypotheses of moved.c, outline.c and colours.c on each. What is left is for edges.c.
#pragma once

#include "diff/causes/local/tiles.h"

#define PXI_PROBES 96
#define PXI_MOST_PLACES 64
// Another rasteriser's noise joins everything into one place. So a second round looks only at
// differences that are thicker than a pixel and over this.
#define PXI_ABOVE_NOISE 12

// Differing pixels that lie together: the members of some tiles that touch.
typedef struct pxi_place {
    const pxi_tiles *kept;
    pxi_kept_tile **tiles;
    size_t tile_count, pixels;
    double weight;
    uint8_t highest_level;
    pxi_rectangle box;
    pxi_point first, last, peak;  // in row order, and the member that differs most
    pxi_point probes[PXI_PROBES]; // members from all over it, for a first quick trial
    size_t probe_count;
} pxi_place;

typedef struct pxi_places {
    const pxi_tiles *kept;
    bool is_second_round;
    pxi_kept_tile **queue; // with room for every tile
    size_t queued;
    pxi_place of[PXI_MOST_PLACES]; // the heaviest, in that order
    size_t count;
} pxi_places;

void pxi_places_find(pxi_places *self);

// Of some of a tile's pixels.
double pxi_tile_weight(const pxi_kept_tile *tile, uint64_t set);
pxi_rectangle pxi_tile_box(const pxi_kept_tile *tile, uint64_t set);
// The greatest of its levels and `highest`.
uint8_t pxi_tile_highest(const pxi_kept_tile *tile, uint8_t highest);

typedef struct pxi_hypothesis {
    pxi_suspect suspect;
    // How much one member speaks against it, from 0 to 1. NULL if only the whole place can tell.
    float (*doubt)(const struct pxi_hypothesis *self, const pxi_tiles *kept, pxi_point at);
    double most_doubt; // on average over a place
    // Whether a place can have this cause at all. NULL if its members alone decide.
    bool (*suits)(const struct pxi_hypothesis *self, const pxi_place *place);
    bool is_weak;        // it fits some part of most large changes by chance
    pxi_colour from, to; // of a colour that was replaced
} pxi_hypothesis;

static inline float pxi_place_peak(const pxi_place *place)
{
    return pxi_spot_delta(pxi_spot_at(place->kept, place->peak));
}

// The share of the probes that a hypothesis explains, or 0 if that is too little to go on with.
double pxi_place_probe(const pxi_place *place, const pxi_hypothesis *hypothesis);
// The share of a place's members that lie in a square of 3 by 3 of them.
double pxi_place_solidity(const pxi_place *place);

// Each fills in a zeroed hypothesis, or returns false if it has none. A move may lead to one of
// `others`, however far away that is.
bool pxi_propose_move(const pxi_place *place, const pxi_place *others, size_t count,
                      pxi_hypothesis *found);
bool pxi_propose_object(const pxi_place *place, pxi_hypothesis *found);
bool pxi_propose_colour(const pxi_place *place, pxi_hypothesis *found);
bool pxi_propose_brightness(const pxi_place *place, pxi_hypothesis *found);

// Calls `visit` for pixels side by side, of which only the first is a member. In a large place it
// takes some from all over.
typedef void pxi_outline_visitor(void *context, const pxi_spot *inside, const pxi_spot *outside);
void pxi_place_outline(const pxi_place *place, pxi_outline_visitor *visit, void *context);

// Whether a tile's open pixels are all on edges that both images have in the same place.
bool pxi_only_edges_differ(const pxi_tiles *kept, const pxi_kept_tile *tile);

bool pxi_explain_places(const pxi_tiles *kept, double total_weight, pxi_account *account,
                        pxi_error *error);
// How many rows may have been put in, or taken out if it is negative. 0 if there is no sign of any.
int pxi_guess_rows(const pxi_tiles *kept, const pxi_account *places,
                   const pxi_comparison *comparison);
// Leaves the account empty unless that guess holds.
bool pxi_explain_rows(const pxi_tiles *kept, const pxi_comparison *comparison, int dy,
                      pxi_account *account, pxi_error *error);
