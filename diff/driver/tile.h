// One tile of both images, and what is measured in it. All values are whole 8-bit steps. No measure
// favours either image: swapping the two at most changes a sign.
#pragma once

#include "diff/colour.h"

#define PXI_TILE 16
#define PXI_ROUNDING 2     // steps that filtering and blending may add up to
#define PXI_CLEAR_MARGIN 4 // steps by which a strong or a foreign pixel is off, even on flat colour
#define PXI_FAINT 12       // the largest delta that 5-bit colour and rounding stay below

// One channel of a tile and of a border of one pixel, row after row from PXI_PLANE_START. Past the
// image's edge, the last pixel is repeated. The ends are padding.
#define PXI_TILE_PITCH (PXI_TILE + 2)
#define PXI_PLANE_START 1
#define PXI_PLANE_SIZE ((PXI_TILE_PITCH * PXI_TILE_PITCH / 32 + 1) * 32)
#define PXI_PLANE_LIMIT 16000 // so that a difference fits too
typedef int16_t pxi_plane[PXI_PLANE_SIZE];

// One value for each place in the tile's own rows, with the border on both sides.
#define PXI_PLACES (PXI_TILE * PXI_TILE_PITCH)
typedef int16_t pxi_layer[PXI_PLACES];

// A set of the tile's pixels, with one bit for each.
typedef uint16_t pxi_tile_set[PXI_TILE];
static const uint16_t pxi_column_bits[PXI_TILE] = {1,   2,   4,    8,    16,   32,   64,    128,
                                                   256, 512, 1024, 2048, 4096, 8192, 16384, 32768};

typedef enum pxi_axis {
    PXI_ACROSS,
    PXI_DOWN,
    PXI_AXES
} pxi_axis;

typedef struct pxi_tile {
    pxi_plane planes[PXI_SIDES][4];
    // If `is_packed`, 8-bit pixels in the same layout, from which the planes are yet to be made.
    uint32_t packed[PXI_SIDES][PXI_PLANE_SIZE];
    pxi_layer inside; // -1 at a compared pixel, and 0 at any other and at the border
    pxi_tile_set inside_set;
    pxi_rectangle box;
    uint32_t compared; // pixels
    bool is_packed;

    // These are set by measuring it.
    int channels; // 3 where alpha has one value throughout
    pxi_layer deltas;
    pxi_layer ranges; // of each pixel's 3x3 neighbourhood, in the image where that is larger; only
                      // set in a tile with a strong pixel
} pxi_tile;

PXI_INLINE ptrdiff_t pxi_place_of(int x, int y)
{
    return y * PXI_TILE_PITCH + 1 + x;
}

// From a place to one of the nine cells around it, counted in row order.
PXI_INLINE ptrdiff_t pxi_towards_cell(int cell)
{
    return (cell / 3 - 1) * PXI_TILE_PITCH + cell % 3 - 1;
}

// A channel, to be indexed by place. The rows above and below the tile are there too.
PXI_INLINE const int16_t *pxi_tile_channel(const pxi_tile *tile, pxi_side side, int channel)
{
    return tile->planes[side][channel] + PXI_PLANE_START + PXI_TILE_PITCH;
}

// The largest difference in any channel between two pixels, each of either image.
PXI_INLINE int pxi_tile_distance(const pxi_tile *tile, pxi_side side, ptrdiff_t place,
                                 pxi_side other_side, ptrdiff_t other_place)
{
    int distance = 0;
    for (int channel = 0; channel < tile->channels; channel++) {
        int apart = pxi_tile_channel(tile, side, channel)[place] -
                    pxi_tile_channel(tile, other_side, channel)[other_place];
        distance = PXI_MAX(distance, PXI_MAX(apart, -apart));
    }
    return distance;
}

// Sums over a tile. A step is the difference from the pixel to the left or above.
typedef struct pxi_channel_measures {
    int32_t push;  // actual - golden, limited so that an edge pixel counts for little
    int32_t level; // of both images together
    int32_t energy[PXI_SIDES], error_energy; // squares of steps
    int32_t fine_steps[PXI_SIDES];           // only in a tile whose deltas are faint
} pxi_channel_measures;

// Divided by the slope, the drift is how many pixels the picture has moved along one axis.
typedef struct pxi_motion {
    double drift, slope;
} pxi_motion;

// Each differing pixel is classed by its delta and by the contrast among its neighbours:
//   disturbed  off by more than rounding in a few passes
//   strong     also by more than a quarter of the contrast, as when an edge crosses its centre
//   crossed    by more than half of it, and not foreign
//   foreign    one image has a colour here that the other has nowhere within a pixel
//   heavy      off by more than two ways of anti-aliasing one edge commonly are
typedef struct pxi_tile_measures {
    uint32_t changed, coarse; // by at least one step, and by at least two
    uint32_t disturbed, strong, foreign, heavy;
    pxi_tile_set off_set; // by more than the margin; only in a tile with a strong pixel
    pxi_tile_set foreign_set, crossed_set, heavy_set;
    int largest;         // delta
    int32_t disturbance; // the deltas, less rounding
    pxi_channel_measures channels[4];
    pxi_motion motion[PXI_AXES];
} pxi_tile_measures;

typedef void pxi_tile_measurer(pxi_tile *tile, pxi_tile_measures *measures);
pxi_tile_measurer *pxi_tile_measurer_in_use(void);
// Says which pixels are compared from now on.
void pxi_tile_set_inside(pxi_tile *tile, const pxi_tile_set inside);
