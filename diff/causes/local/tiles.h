// The pixels of both images around their differences, kept during the one pass so that local causes
// need no second. Where no pixel is kept, the images agree.
#pragma once

#include "diff/causes/causes.h"

#define PXI_KEPT_TILE 8
#define PXI_TILE_PIXELS (PXI_KEPT_TILE * PXI_KEPT_TILE)

typedef struct pxi_point {
    int x, y;
} pxi_point;

#define PXI_LEFT_COLUMN UINT64_C(0x0101010101010101)
#define PXI_RIGHT_COLUMN (PXI_LEFT_COLUMN << (PXI_KEPT_TILE - 1))

// Each set has one bit for each pixel, row by row.
typedef struct pxi_kept_tile {
    pxi_point corner;
    uint64_t known;       // kept, and not left out by the rule
    uint64_t open;        // differing by more than the floor, and not explained so far
    uint64_t members;     // of the place that the tile is in
    uint64_t doubted;     // members that the hypothesis being tried does not explain
    uint32_t tried_among; // the members of the last place that it was tried in
    bool is_placed;
    bool has_cause; // its whole place has, though some pixels may still be open
    uint8_t levels[PXI_TILE_PIXELS];
    uint8_t *pixels; // the actual image's, then the golden's, at the compared depth
} pxi_kept_tile;

typedef struct pxi_tiles {
    uint32_t width, height;
    pxi_format format;
    size_t pixel_size;
    bool ignore_hidden;
    double floor;        // a delta up to this is rounding or tolerated, and needs no cause
    uint32_t kept_rows;  // below these, the memory was full
    pxi_colour backdrop; // the golden's first pixel
    pxi_kept_tile *all;  // from the top down
    size_t count;
    pxi_kept_tile ***strips; // by row and column; either level may be NULL

    size_t room; // in the block at `all`, whose end holds the pixels and the tables
    bool lacks_memory;
    uint64_t *over, *wanted; // pixels over the floor; and those or their neighbours, a row ago
    bool wants_next_row;
} pxi_tiles;

bool pxi_tiles_begin(pxi_tiles *self, const pxi_comparison *comparison, pxi_error *error);
void pxi_tiles_see_row(pxi_tiles *self, const pxi_row *row);
void pxi_tiles_release(pxi_tiles *self);

static inline pxi_point pxi_point_plus(pxi_point at, pxi_point by)
{
    return (pxi_point){at.x + by.x, at.y + by.y};
}

static inline pxi_point pxi_point_minus(pxi_point to, pxi_point from)
{
    return (pxi_point){to.x - from.x, to.y - from.y};
}

// In row order.
static inline bool pxi_point_precedes(pxi_point a, pxi_point b)
{
    return a.y != b.y ? a.y < b.y : a.x < b.x;
}

// To each of the 3 by 3 pixels around one, in row order. The odd ones share a side with it.
static inline pxi_point pxi_way(int index)
{
    return (pxi_point){index % 3 - 1, index / 3 - 1};
}

static inline bool pxi_tiles_contain(const pxi_tiles *self, pxi_point at)
{
    return (uint32_t)at.x < self->width && (uint32_t)at.y < self->height;
}

// NULL if there is none.
static inline pxi_kept_tile *pxi_tile_at(const pxi_tiles *self, pxi_point at)
{
    pxi_kept_tile **strip =
        pxi_tiles_contain(self, at) ? self->strips[(unsigned)at.y / PXI_KEPT_TILE] : NULL;
    return strip ? strip[(unsigned)at.x / PXI_KEPT_TILE] : NULL;
}

static inline unsigned pxi_tile_index(pxi_point at)
{
    return (unsigned)at.y % PXI_KEPT_TILE * PXI_KEPT_TILE + (unsigned)at.x % PXI_KEPT_TILE;
}

static inline bool pxi_is_kept(const pxi_tiles *self, pxi_point at)
{
    const pxi_kept_tile *tile = pxi_tile_at(self, at);
    return tile && tile->known >> pxi_tile_index(at) & 1;
}

static inline pxi_point pxi_tile_point(const pxi_kept_tile *tile, unsigned index)
{
    return pxi_point_plus(tile->corner, (pxi_point){index % PXI_KEPT_TILE, index / PXI_KEPT_TILE});
}

#define PXI_FOR_EACH_BIT(index, set)                                                    \
    for (uint64_t rest_ = (set), index; rest_ && ((index) = __builtin_ctzll(rest_), 1); \
         rest_ &= rest_ - 1)

PXI_INLINE pxi_colour pxi_tile_stored(const pxi_tiles *self, const pxi_kept_tile *tile,
                                      pxi_side side, size_t index)
{
    return pxi_colour_load(tile->pixels, self->format, (size_t)side * PXI_TILE_PIXELS + index);
}

// Multiplied by alpha, so that an edge is a blend of its two sides on any background.
PXI_INLINE pxi_colour pxi_tile_colour(const pxi_tiles *self, const pxi_kept_tile *tile,
                                      pxi_side side, size_t index)
{
    pxi_colour colour = pxi_tile_stored(self, tile, side, index);
    if (self->format == PXI_FORMAT_RGBA_FLOAT)
        return pxi_colour_compress(colour);
    float alpha = colour[3] / 255;
    return colour[3] == 255 ? colour : colour * (pxi_colour){alpha, alpha, alpha, 1};
}

// One pixel on both sides. The colours are zero unless it is known.
typedef struct pxi_spot {
    pxi_colour of[2];
    bool is_known, is_member;
} pxi_spot;

PXI_INLINE pxi_spot pxi_spot_in(const pxi_tiles *self, const pxi_kept_tile *tile, size_t index)
{
    if (!tile || !(tile->known >> index & 1))
        return (pxi_spot){.is_known = false};
    return (pxi_spot){{pxi_tile_colour(self, tile, PXI_ACTUAL, index),
                       pxi_tile_colour(self, tile, PXI_GOLDEN, index)},
                      true,
                      tile->members >> index & 1};
}

PXI_INLINE pxi_spot pxi_spot_at(const pxi_tiles *self, pxi_point at)
{
    return pxi_spot_in(self, pxi_tile_at(self, at), pxi_tile_index(at));
}

PXI_INLINE float pxi_spot_delta(pxi_spot spot)
{
    return pxi_colour_delta(spot.of[PXI_ACTUAL], spot.of[PXI_GOLDEN]);
}
