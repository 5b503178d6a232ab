#include "diff/driver/place.h"

#include "diff/regions.h"

#include <stdlib.h>

#define REACH 4       // pixels; a sample of a target that was magnified four times is this wide
#define DISCOUNT 0.22 // for a pixel that has changed as noise changes them

// The pixels of the tile that are within reach of one.
typedef struct window {
    int left, top, right, bottom;
} window;

static window window_around(int x, int y)
{
    return (window){PXI_MAX(x - REACH, 0), PXI_MAX(y - REACH, 0), PXI_MIN(x + REACH, PXI_TILE - 1),
                    PXI_MIN(y + REACH, PXI_TILE - 1)};
}

// Whether one image's colour here lies on the way from the other's to that of its pixel `other`.
static bool is_mixture(const pxi_tile *tile, pxi_side side, ptrdiff_t at, ptrdiff_t other)
{
    int delta = tile->deltas[at],
        whole = PXI_MAX(
            pxi_tile_distance(tile, pxi_other_side(side), at, pxi_other_side(side), other), delta);
    for (int channel = 0; channel < tile->channels; channel++) {
        const int16_t *from = pxi_tile_channel(tile, pxi_other_side(side), channel);
        int moved = pxi_tile_channel(tile, side, channel)[at] - from[at];
        if (abs(moved * whole - (from[other] - from[at]) * delta) >
            (PXI_CLEAR_MARGIN + delta / 4) * whole)
            return false;
    }
    return true;
}

// Whether no sample that fell a little elsewhere could have given it its colour, in either image.
static bool is_alien(const pxi_tile *tile, int x, int y)
{
    window near = window_around(x, y);
    for (pxi_side side = 0; side < PXI_SIDES; side++) {
        bool is_known = false;
        for (int row = near.top; !is_known && row <= near.bottom; row++)
            for (int column = near.left; !is_known && column <= near.right; column++)
                is_known = is_mixture(tile, side, pxi_place_of(x, y), pxi_place_of(column, row));
        if (!is_known)
            return true;
    }
    return false;
}

typedef enum crossing {
    NOT_CROSSED,
    CROSSED_BY_TIP, // of a thin stroke, which has grown or shrunk
    CROSSED_BY_EDGE,
} crossing;

// What has moved across it, if each image has here what the other has next to it, on opposite
// sides. A surface may be shaded or textured, so its pixels need only be alike.
static crossing crossing_at(const pxi_tile *tile, ptrdiff_t at)
{
    int delta = tile->deltas[at], equal = PXI_ROUNDING + delta / 16, alike = delta / 3;
    int nearest = delta, neighbours[PXI_SIDES] = {0, 0};
    bool is_swapped = false;
    for (int cell = 0; cell < 9; cell++) {
        ptrdiff_t next = at + pxi_towards_cell(cell), opposite = at - pxi_towards_cell(cell);
        int ahead = pxi_tile_distance(tile, PXI_ACTUAL, at, PXI_GOLDEN, next),
            behind = pxi_tile_distance(tile, PXI_GOLDEN, at, PXI_ACTUAL, opposite);
        nearest = PXI_MIN(nearest, PXI_MAX(ahead, behind));
        is_swapped |=
            ahead <= equal && pxi_tile_distance(tile, PXI_GOLDEN, at, PXI_ACTUAL, next) <= equal;
    }
    if (nearest > PXI_ROUNDING + delta / 5)
        return NOT_CROSSED;
    for (int cell = 0; cell < 9; cell++)
        for (pxi_side side = 0; side < PXI_SIDES; side++)
            neighbours[side] +=
                pxi_tile_distance(tile, side, at, side, at + pxi_towards_cell(cell)) <= alike;
    if (PXI_MIN(neighbours[PXI_ACTUAL], neighbours[PXI_GOLDEN]) >= 4)
        return CROSSED_BY_EDGE;
    return nearest > equal ? NOT_CROSSED : is_swapped ? CROSSED_BY_EDGE : CROSSED_BY_TIP;
}

// Whether the 2x2 block with this corner has one colour in each image, as a magnified sample has.
static bool is_one_sample(const pxi_tile *tile, ptrdiff_t corner)
{
    for (int cell = 1; cell < 4; cell++)
        for (pxi_side side = 0; side < PXI_SIDES; side++)
            if (pxi_tile_distance(tile, side, corner, side,
                                  corner + cell / 2 * PXI_TILE_PITCH + cell % 2) > 0)
                return false;
    return true;
}

static bool is_part_of_sample(const pxi_tile *tile, ptrdiff_t at)
{
    for (int cell = 0; cell < 4; cell++)
        if (is_one_sample(tile, at - cell / 2 * PXI_TILE_PITCH - cell % 2))
            return true;
    return false;
}

// Whether its colour fills much of its surroundings in either image.
static bool is_on_flat_colour(const pxi_tile *tile, int x, int y)
{
    window near = window_around(x, y);
    int alike[PXI_SIDES] = {0, 0}, all = 0;
    for (int row = near.top; row <= near.bottom; row++)
        for (int column = near.left; column <= near.right; column++, all++)
            for (pxi_side side = 0; side < PXI_SIDES; side++)
                alike[side] += !pxi_tile_distance(tile, side, pxi_place_of(x, y), side,
                                                  pxi_place_of(column, row));
    return 5 * PXI_MAX(alike[PXI_ACTUAL], alike[PXI_GOLDEN]) > 2 * all;
}

// How much the difference changes from this pixel to the next, at most.
static int steepness(const pxi_tile *tile, ptrdiff_t at)
{
    static const ptrdiff_t asides[] = {-1, 1, -PXI_TILE_PITCH, PXI_TILE_PITCH};
    int steepest = 0;
    for (int channel = 0; channel < tile->channels; channel++) {
        const int16_t *actual = pxi_tile_channel(tile, PXI_ACTUAL, channel) + at,
                      *golden = pxi_tile_channel(tile, PXI_GOLDEN, channel) + at;
        for (size_t way = 0; way < PXI_COUNT(asides); way++)
            steepest = PXI_MAX(steepest,
                               abs(*actual - *golden - actual[asides[way]] + golden[asides[way]]));
    }
    return steepest;
}

// Rises from 0 to 1 as the value goes from `low` to `high`.
static double ramp(double value, double low, double high)
{
    return fmax(0, fmin((value - low) / (high - low), 1));
}

// From 0 to 1, how abruptly the difference around x,y ends. A sample that was magnified with
// filtering fades out over two to five pixels; a difference that is softer still is no sample.
static double sharpness_around(const pxi_tile *tile, int x, int y)
{
    window near = window_around(x, y);
    int peak = 1, steepest = 0;
    for (int row = near.top; row <= near.bottom; row++) {
        for (int column = near.left; column <= near.right; column++) {
            ptrdiff_t at = pxi_place_of(column, row);
            peak = PXI_MAX(peak, tile->deltas[at]);
            if (tile->deltas[at] > steepest / 2)
                steepest = PXI_MAX(steepest, steepness(tile, at));
        }
    }
    double share = (double)steepest / peak;
    return share < 0.2 ? 1 : ramp(share, 0.4, 0.8);
}

// The strict weight of a pixel that an edge has crossed goes to `crossings`, without a discount.
static void weigh_pixel(const pxi_tile *tile, int x, int y, bool is_heavy, pxi_weighed_place *place,
                        double *crossings)
{
    ptrdiff_t at = pxi_place_of(x, y);
    double share = (double)tile->deltas[at] / PXI_MAX(tile->ranges[at], 1),
           strict_weight = ramp(share, 0, 0.65);
    crossing crossed = crossing_at(tile, at);
    bool is_speck = share > 0.9 && crossed == NOT_CROSSED && is_heavy && is_alien(tile, x, y);
    bool is_sample = is_part_of_sample(tile, at) && !(is_speck && is_on_flat_colour(tile, x, y));
    if (is_heavy)
        place->weight += ramp(share, 0.25, 0.65) * (is_sample || crossed ? DISCOUNT : 1);
    if (is_speck)
        place->strict_weight += 2;
    else if (is_sample)
        place->strict_weight += DISCOUNT * strict_weight;
    else if (crossed == CROSSED_BY_EDGE)
        *crossings += strict_weight;
    else // the end of a line may differ by one pixel even where all else is equal
        place->strict_weight += (crossed == CROSSED_BY_TIP ? 0.9 : 1) * strict_weight;
}

pxi_weighed_place pxi_place_weigh(const pxi_tile *tile, const pxi_tile_measures *found, int x,
                                  int y)
{
    window near = window_around(x, y);
    pxi_weighed_place place = {0};
    double crossings = 0;
    for (int row = near.top; row <= near.bottom; row++) {
        for (int column = near.left; column <= near.right; column++) {
            if (tile->deltas[pxi_place_of(column, row)] <= 2 * PXI_CLEAR_MARGIN)
                continue;
            bool is_heavy = found->heavy_set[row] >> column & 1;
            weigh_pixel(tile, column, row, is_heavy, &place, &crossings);
            if (is_heavy)
                pxi_box_cover(&place.box, (pxi_rectangle){tile->box.x + (uint32_t)column,
                                                          tile->box.y + (uint32_t)row, 1, 1});
        }
    }
    // An edge without anti-aliasing changes only the pixels that it crosses. Beside pixels that
    // have changed in other ways, one looks crossed only by chance.
    place.strict_weight += crossings * fmax(DISCOUNT, ramp(place.strict_weight, 0, 0.4));
    double sharpness = sharpness_around(tile, x, y);
    place.weight *= sharpness;
    place.strict_weight *= sharpness;
    return place;
}

// Whether deltas like its own go on beyond it, both up and down, as along the seam where a texture
// changes from one mip level to the next.
static bool is_in_rough_area(const pxi_tile *tile, int x, int y)
{
    ptrdiff_t at = pxi_place_of(x, y);
    int delta = tile->deltas[at], counts[2] = {0, 0};
    for (int row = 0; row < PXI_TILE; row++) {
        for (int column = 0; column < PXI_TILE; column++) {
            ptrdiff_t other = pxi_place_of(column, row);
            if (PXI_MAX(abs(row - y), abs(column - x)) < REACH ||
                tile->deltas[other] <= PXI_MAX(delta / 4, PXI_CLEAR_MARGIN))
                continue;
            int sum = 0;
            for (int channel = 0; channel < tile->channels; channel++)
                sum += pxi_tile_channel(tile, PXI_ACTUAL, channel)[other] -
                       pxi_tile_channel(tile, PXI_GOLDEN, channel)[other];
            counts[0] += sum > 0;
            counts[1] += sum < 0;
        }
    }
    return PXI_MIN(counts[0], counts[1]) >= 3;
}

bool pxi_block_may_be_noise(const pxi_tile *tile, int x, int y)
{
    int aliens = 0, samples = 0, delta = 0;
    for (int cell = 0; cell < 4; cell++) {
        ptrdiff_t at = pxi_place_of(x + cell % 2, y + cell / 2);
        aliens += is_alien(tile, x + cell % 2, y + cell / 2);
        samples += is_part_of_sample(tile, at);
        delta = PXI_MAX(delta, tile->deltas[at]);
    }
    // A spot that a fault has painted may show one of these signs by chance, but seldom two.
    int signs = (aliens <= 2) + (delta <= PXI_FAINT) +
                (samples > 2 && !is_on_flat_colour(tile, x, y)) +
                (sharpness_around(tile, x, y) < 0.5);
    return signs >= 2 || is_in_rough_area(tile, x, y);
}

double pxi_count_specks(const pxi_tile *tile, const pxi_tile_set foreign)
{
    double count = 0;
    unsigned above = 0; // the blocks that end in this row
    for (int y = 0; y < PXI_TILE; y++) {
        unsigned pairs = y + 1 < PXI_TILE ? foreign[y] & foreign[y + 1] : 0;
        unsigned corners = pairs & pairs >> 1, below = corners | corners << 1;
        for (unsigned left = foreign[y] & ~(above | below); left; left &= left - 1)
            count += is_alien(tile, __builtin_ctz(left), y) ? 1 : 0.5;
        above = below;
    }
    return count;
}
