// Two rasterisers disagree on how much of a pixel an edge covers. They agree on where the edge is,
// on the colours of its sides, and nearly on the amount of each.
#include "diff/causes/local/local.h"

#define LEAST_CONTRAST 12 // of an edge, in each image
#define ROUNDING 2        // steps
// These are for one tile.
#define MOST_ROUNDED 16 // pixels off any edge that differ by little more than rounding
#define MOST_STRAY 4    // pixels off the edge that differ by a small part of the tile's contrast
#define MOST_CROSSED 3  // pixels that are on the edge's other side
#define MOST_GAINED 4   // whole pixels' worth of one side's colour

typedef struct ranges {
    pxi_colour lowest[2], highest[2];
} ranges;

static void include(ranges *self, pxi_spot spot)
{
    for (int side = 0; spot.is_known && side < 2; side++) {
        self->lowest[side] = pxi_colour_min(self->lowest[side], spot.of[side]);
        self->highest[side] = pxi_colour_max(self->highest[side], spot.of[side]);
    }
}

static ranges ranges_of(pxi_spot spot)
{
    return (ranges){{spot.of[0], spot.of[1]}, {spot.of[0], spot.of[1]}};
}

// The contrast that both images have.
static float contrast_of(const ranges *self)
{
    return fminf(pxi_colour_delta(self->lowest[0], self->highest[0]),
                 pxi_colour_delta(self->lowest[1], self->highest[1]));
}

// How far either image's colour is from those that the other has around it.
static float beyond(pxi_spot spot, const ranges *around)
{
    pxi_colour most = {0};
    for (int side = 0; side < 2; side++)
        most = pxi_colour_max(most, pxi_colour_max(around->lowest[1 - side] - spot.of[side],
                                                   spot.of[side] - around->highest[1 - side]));
    return pxi_colour_largest(most);
}

// A sliver of a shape nearby, and no spot of its own, whose pixels would all have changed alike.
static bool is_stray(const pxi_tiles *kept, const pxi_kept_tile *tile, const pxi_spot around[9])
{
    pxi_spot spot = around[4];
    unsigned alike = 0;
    for (int way = 0; way < 9; way++)
        alike += pxi_colour_delta(around[way].of[0] - around[way].of[1], spot.of[0] - spot.of[1]) <=
                 ROUNDING;
    if (alike >= 4 && pxi_spot_delta(spot) > PXI_ABOVE_NOISE)
        return false;
    ranges whole = ranges_of(spot);
    PXI_FOR_EACH_BIT (index, tile->known)
        include(&whole, pxi_spot_in(kept, tile, index));
    return 3 * pxi_spot_delta(spot) <= contrast_of(&whole);
}

// An edge without anti-aliasing gives single pixels to the other side. Several together, or one on
// a thin stroke, make another shape, as in a changed digit.
static bool may_cross(const pxi_spot around[9], float contrast)
{
    const pxi_spot *here = &around[4];
    unsigned alike[2] = {0};
    for (const pxi_spot *beside = around; beside < around + 9; beside++) {
        if (beside == here || !beside->is_known)
            continue;
        if (pxi_spot_delta(*beside) > contrast / 3)
            return false;
        for (int side = 0; side < 2; side++)
            alike[side] += pxi_colour_delta(beside->of[side], here->of[side]) <= contrast / 4;
    }
    return alike[0] >= 3 && alike[1] >= 3;
}

bool pxi_only_edges_differ(const pxi_tiles *kept, const pxi_kept_tile *tile)
{
    unsigned rounded = 0, stray = 0, crossed = 0;
    pxi_colour gained = {0};
    PXI_FOR_EACH_BIT (index, tile->open) {
        pxi_spot here = pxi_spot_in(kept, tile, index), spots[9];
        ranges around = ranges_of(here);
        for (int way = 0; way < 9; way++) {
            spots[way] =
                pxi_spot_at(kept, pxi_point_plus(pxi_tile_point(tile, index), pxi_way(way)));
            include(&around, spots[way]);
        }
        float delta = pxi_spot_delta(here), contrast = contrast_of(&around);
        // A line that is thinner than a pixel has no side whose colour is certain.
        if (contrast >= LEAST_CONTRAST && beyond(here, &around) <= ROUNDING + contrast / 2) {
            gained += (here.of[0] - here.of[1]) / contrast;
            if (delta > ROUNDING + 0.6F * contrast && delta > PXI_HEAVIEST &&
                (++crossed > MOST_CROSSED || !may_cross(spots, contrast)))
                return false;
        } else if (delta <= ROUNDING + contrast / 2) {
            rounded++;
        } else if (++stray > MOST_STRAY || !is_stray(kept, tile, spots)) {
            return false;
        }
    }
    return rounded <= MOST_ROUNDED && pxi_colour_largest(pxi_colour_abs(gained)) <= MOST_GAINED;
}
