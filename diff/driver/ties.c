#include "diff/driver/ties.h"

enum {
    SHORTEST_LINE = 6,
    FEWEST_TEXELS = 3,
};

// A row or a column of the tile.
typedef struct course {
    const pxi_tile *tile;
    ptrdiff_t start, along;
    unsigned off; // its pixels that differ by more than the margin
} course;

// One of a course's two sides, and the pixels that are off there and on the other side.
typedef struct flank {
    ptrdiff_t aside;
    unsigned off, off_opposite;
} flank;

static bool is_most_of(course self, unsigned members, int fewest)
{
    int count = __builtin_popcount(members);
    return count >= fewest && 2 * count > __builtin_popcount(self.off);
}

// The pixels in which a line has changed places with the background on that side.
static unsigned find_moved_line(course self, flank beside)
{
    unsigned members = 0, left = self.off & ~beside.off_opposite;
    if (!is_most_of(self, left, SHORTEST_LINE))
        return 0;
    for (; left; left &= left - 1) {
        ptrdiff_t at = self.start + __builtin_ctz(left) * self.along;
        int slack = self.tile->deltas[at] / 4;
        if (pxi_tile_distance(self.tile, PXI_ACTUAL, at, PXI_GOLDEN, at + beside.aside) <= slack &&
            pxi_tile_distance(self.tile, PXI_GOLDEN, at, PXI_ACTUAL, at + beside.aside) <= slack)
            members |= left & -left;
    }
    return is_most_of(self, members, SHORTEST_LINE) ? members : 0;
}

// Whether both images have the colour of this one's pixel next to it.
static bool repeats(const pxi_tile *tile, pxi_side side, ptrdiff_t at, ptrdiff_t next)
{
    return pxi_tile_distance(tile, side, at, side, next) <= PXI_ROUNDING &&
           pxi_tile_distance(tile, side, at, pxi_other_side(side), next) <= PXI_CLEAR_MARGIN;
}

// The pixels in which one image repeats the texel on that side, and the other the opposite one.
// Both must vary along the way, as they do not along the edge of a shape.
static unsigned find_texel_border(course self, flank beside)
{
    unsigned members = 0, left = self.off & ~(beside.off | beside.off_opposite);
    if (!is_most_of(self, left, FEWEST_TEXELS))
        return 0;
    int texels[PXI_SIDES] = {0, 0};
    ptrdiff_t previous = 0;
    for (; left; left &= left - 1) {
        ptrdiff_t at = self.start + __builtin_ctz(left) * self.along;
        if (!repeats(self.tile, PXI_ACTUAL, at, at + beside.aside) ||
            !repeats(self.tile, PXI_GOLDEN, at, at - beside.aside))
            continue;
        for (pxi_side side = 0; side < PXI_SIDES; side++)
            texels[side] += !members || pxi_tile_distance(self.tile, side, at, side, previous) > 1;
        members |= left & -left;
        previous = at;
    }
    return texels[PXI_ACTUAL] > 1 && texels[PXI_GOLDEN] > 1 &&
                   is_most_of(self, members, FEWEST_TEXELS)
               ? members
               : 0;
}

// `off` has a set for each of the parallel courses, and an empty one before and after them.
static unsigned find_tie(const pxi_tile *tile, pxi_axis axis, const uint16_t *off, int index,
                         pxi_tie *found)
{
    if (!(off[index] & (off[index] - 1)))
        return 0;
    bool is_row = axis == PXI_ACROSS;
    course self = {tile, is_row ? pxi_place_of(0, index) : pxi_place_of(index, 0),
                   is_row ? 1 : PXI_TILE_PITCH, off[index]};
    unsigned texels = 0, line = 0;
    for (int way = -1; way <= 1; way += 2) {
        flank beside = {way * (is_row ? PXI_TILE_PITCH : 1), off[index + way], off[index - way]};
        texels |= find_texel_border(self, beside);
        line |= find_moved_line(self, beside);
    }
    *found = PXI_MAX(*found, line ? PXI_LINE_TIE : texels ? PXI_TEXEL_TIE : PXI_NO_TIE);
    return texels | line;
}

pxi_tie pxi_leave_out_ties(pxi_tile *tile, const pxi_tile_measures *measures)
{
    uint16_t off[PXI_AXES][PXI_TILE + 2] = {{0}};
    uint16_t *in_row = off[PXI_ACROSS] + 1, *in_column = off[PXI_DOWN] + 1;
    memcpy(in_row, measures->off_set, sizeof measures->off_set);
    for (int y = 0; y < PXI_TILE; y++)
        for (int x = 0; x < PXI_TILE; x++)
            in_column[x] |=
                (uint16_t)((in_row[y] & pxi_column_bits[x] ? UINT16_MAX : 0) & pxi_column_bits[y]);
    pxi_tie found = PXI_NO_TIE;
    pxi_tile_set inside;
    for (int y = 0; y < PXI_TILE; y++)
        inside[y] = tile->inside_set[y] & ~find_tie(tile, PXI_ACROSS, in_row, y, &found);
    for (int x = 0; x < PXI_TILE; x++)
        for (unsigned left = find_tie(tile, PXI_DOWN, in_column, x, &found); left; left &= left - 1)
            inside[__builtin_ctz(left)] &= ~(1U << x);
    if (found != PXI_NO_TIE)
        pxi_tile_set_inside(tile, inside);
    return found;
}
