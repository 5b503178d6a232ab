// A move neither makes nor destroys anything: each colour that left a pixel arrives at another.
#include "diff/causes/local/local.h"

#include <limits.h>
#include <stdlib.h>

#define REACH 40         // pixels, within which a place's counterpart is sought everywhere
#define LONGEST_FLAT 640 // pixels, through the inside of a flat shape
#define LEAST_PEAK 12    // of the deltas, since a fainter place fits many moves
#define LEAST_PIXELS 16
#define WORTH_A_LONGER 0.04 // of the members, which a longer move must explain besides
// The doubt from an outline that stayed, which may be the background's; and from an anti-aliased
// pixel, whose colour changes with the background.
#define OF_AN_OUTLINE 0.6F
#define OF_A_BLEND 0.25F
#define MOST_TILES 256 // of a place that is searched for a colour
#define CANDIDATES 6
#define STENCIL 9

// One bit for each of the four neighbours that is known to differ from a pixel by over `least`.
// With `unknown`, also for those that are not known.
PXI_INLINE unsigned steps_around(const pxi_tiles *kept, pxi_point at, pxi_side side, float least,
                                 bool unknown)
{
    pxi_colour colour = pxi_spot_at(kept, at).of[side];
    unsigned steps = 0;
    for (int way = 1; way < STENCIL; way += 2) {
        pxi_spot beside = pxi_spot_at(kept, pxi_point_plus(at, pxi_way(way)));
        steps |= (beside.is_known ? pxi_colour_delta(beside.of[side], colour) > least : unknown)
                 << way;
    }
    return steps;
}

// The last pixel that is known on the way from `at` to one that is not.
static pxi_spot last_known(const pxi_tiles *kept, pxi_point at, pxi_point by)
{
    pxi_spot last = pxi_spot_at(kept, at);
    int length = PXI_MAX(abs(by.x), abs(by.y));
    for (int64_t step = 1; step < length && pxi_spot_delta(last) > kept->floor; step++) {
        pxi_point part = {(int)(by.x * step / length), (int)(by.y * step / length)};
        pxi_spot next = pxi_spot_at(kept, pxi_point_plus(at, part));
        if (!next.is_known)
            break;
        last = next;
    }
    return last;
}

// Whether one side's outline at a pixel, if it has one there, is `by` further on in the other side.
static bool outline_arrives(const pxi_tiles *kept, pxi_point at, pxi_side side, pxi_point by,
                            float delta)
{
    pxi_point to = pxi_point_plus(at, by);
    unsigned steps = steps_around(kept, at, side, delta / 2, false);
    return !steps || (pxi_is_kept(kept, to) &&
                      !(steps & ~steps_around(kept, to, pxi_other_side(side), delta / 8, true)));
}

// The same for its colour. Inside a flat shape a move changes nothing, so there the colour is
// followed until it makes a difference.
PXI_INLINE bool colour_arrives(const pxi_tiles *kept, pxi_point at, pxi_side side, pxi_point by,
                               float delta)
{
    pxi_colour colour = pxi_spot_at(kept, at).of[side];
    float slack = PXI_MIN(2 + delta / 8, delta / 3);
    pxi_point to = pxi_point_plus(at, by);
    if (!pxi_is_kept(kept, to) &&
        pxi_colour_delta(last_known(kept, at, by).of[pxi_other_side(side)], colour) > slack)
        return false;
    for (int gone = 0; gone < LONGEST_FLAT; gone += abs(by.x) + abs(by.y)) {
        if (pxi_is_kept(kept, to)) {
            pxi_spot there = pxi_spot_at(kept, to);
            if (pxi_colour_delta(there.of[pxi_other_side(side)], colour) > slack)
                return false;
            if (pxi_spot_delta(there) > slack)
                return true;
        }
        to = pxi_point_plus(to, by);
    }
    return false;
}

// Whether a pixel lies between two opposite neighbours in colour, on either side.
static bool is_blend(const pxi_tiles *kept, pxi_point at)
{
    pxi_spot here = pxi_spot_at(kept, at);
    for (int way = 0; way < STENCIL / 2; way++) {
        pxi_spot one = pxi_spot_at(kept, pxi_point_plus(at, pxi_way(way)));
        pxi_spot other = pxi_spot_at(kept, pxi_point_plus(at, pxi_way(STENCIL - 1 - way)));
        for (int side = 0; one.is_known && other.is_known && side < 2; side++) {
            float near = pxi_colour_delta(here.of[side], one.of[side]);
            float far = pxi_colour_delta(here.of[side], other.of[side]);
            float across = pxi_colour_delta(one.of[side], other.of[side]);
            if (across > 2 * PXI_HEAVIEST && fmaxf(near, far) < 0.92F * across)
                return true;
        }
    }
    return false;
}

// A pixel is one that the object has left or one that it has reached. Its other side may show any
// background, but no outline may have come or gone.
static float doubt(const pxi_hypothesis *self, const pxi_tiles *kept, pxi_point at)
{
    pxi_point on = {self->suspect.cause.dx, self->suspect.cause.dy}, back = {-on.x, -on.y};
    float delta = pxi_spot_delta(pxi_spot_at(kept, at));
    bool left = colour_arrives(kept, at, PXI_GOLDEN, on, delta);
    bool reached = colour_arrives(kept, at, PXI_ACTUAL, back, delta);
    if (left && reached)
        return 0;
    if (!left && !reached && !is_blend(kept, at))
        return 1;
    bool outlines = outline_arrives(kept, at, PXI_GOLDEN, on, delta) &&
                    outline_arrives(kept, at, PXI_ACTUAL, back, delta);
    if (left || reached)
        return outlines ? 0 : OF_AN_OUTLINE;
    return outlines ? OF_A_BLEND : 1;
}

static bool suits(const pxi_hypothesis *self, const pxi_place *place)
{
    (void)self;
    return pxi_place_peak(place) >= LEAST_PEAK;
}

typedef struct candidate {
    pxi_point by;
    float cost;
} candidate;

// Looks in one image for the pixels around an anchor in the other.
typedef struct search {
    const pxi_tiles *kept;
    pxi_point anchor;
    pxi_side side;
    pxi_spot stencil[STENCIL];
    float slack;
    candidate best[CANDIDATES];
    size_t count;
} search;

// Shorter moves win ties, because a flat shape also fits some that are longer than the true one.
static void consider(search *self, const pxi_kept_tile *tile, unsigned index)
{
    pxi_side other = pxi_other_side(self->side);
    if (pxi_colour_delta(pxi_tile_colour(self->kept, tile, other, index),
                         self->stencil[STENCIL / 2].of[self->side]) > self->slack)
        return;
    pxi_point at = pxi_tile_point(tile, index), by = pxi_point_minus(at, self->anchor);
    float cost = PXI_MIN((float)(abs(by.x) + abs(by.y)) / REACH, 2);
    float limit = self->count == CANDIDATES ? self->best[CANDIDATES - 1].cost : 6 * PXI_HEAVIEST;
    for (int way = 0; way < STENCIL && cost < limit; way++) {
        pxi_spot there = pxi_spot_at(self->kept, pxi_point_plus(at, pxi_way(way)));
        if (self->stencil[way].is_known)
            cost += there.is_known ? pxi_weigh(there.of[other], self->stencil[way].of[self->side])
                                   : PXI_HEAVIEST / 2.0F;
    }
    if (cost >= limit)
        return;
    size_t rank = PXI_MIN(self->count, CANDIDATES - 1);
    for (; rank > 0 && self->best[rank - 1].cost > cost; rank--)
        self->best[rank] = self->best[rank - 1];
    self->best[rank] = (candidate){self->side == PXI_GOLDEN ? by : (pxi_point){-by.x, -by.y}, cost};
    self->count = PXI_MIN(self->count + 1, CANDIDATES);
}

// A place's first pixel belongs to the earlier of the two positions, so its counterpart lies below
// it. For the last pixel, `down` is -1.
static void look_around(search *self, int down)
{
    for (int y = 0; y <= REACH; y += PXI_KEPT_TILE)
        for (int x = -REACH; x <= REACH; x += PXI_KEPT_TILE) {
            const pxi_kept_tile *tile =
                pxi_tile_at(self->kept, pxi_point_plus(self->anchor, (pxi_point){x, y * down}));
            PXI_FOR_EACH_BIT (index, tile ? tile->known : 0)
                consider(self, tile, index);
        }
}

typedef struct choice {
    const pxi_place *place;
    pxi_hypothesis *trial;
    pxi_point by;
    double share;
} choice;

static void try_move(choice *self, pxi_point by)
{
    self->trial->suspect.cause.dx = by.x;
    self->trial->suspect.cause.dy = by.y;
    bool is_shorter = abs(by.x) + abs(by.y) < abs(self->by.x) + abs(self->by.y);
    if ((!by.x && !by.y) || (self->share > 1 - WORTH_A_LONGER && !is_shorter))
        return;
    double share = pxi_place_probe(self->place, self->trial);
    if (share > 0 && share > self->share + (is_shorter ? -WORTH_A_LONGER : WORTH_A_LONGER)) {
        self->share = share;
        self->by = by;
    }
}

static void try_from(choice *self, pxi_point anchor, pxi_side side, int down)
{
    search near = {.kept = self->place->kept, .anchor = anchor, .side = side};
    float delta = pxi_spot_delta(pxi_spot_at(near.kept, anchor));
    if (!steps_around(near.kept, anchor, side, delta / 2, false))
        return;
    near.slack = 2 + delta / 8;
    for (int way = 0; way < STENCIL; way++)
        near.stencil[way] = pxi_spot_at(near.kept, pxi_point_plus(anchor, pxi_way(way)));
    look_around(&near, down);
    for (size_t index = 0; index < near.count; index++)
        try_move(self, near.best[index].by);
}

// On a busy background no two neighbourhoods are alike, but the object's colour begins and ends at
// the same points of it.
static void try_colour(choice *self, pxi_colour colour)
{
    const pxi_place *place = self->place;
    pxi_point first[2] = {{0, INT_MAX}, {0, INT_MAX}}, last[2] = {{0, -1}, {0, -1}};
    for (size_t turn = 0; turn < place->tile_count; turn++)
        PXI_FOR_EACH_BIT (index, place->tiles[turn]->known) {
            pxi_spot spot = pxi_spot_in(place->kept, place->tiles[turn], index);
            pxi_point at = pxi_tile_point(place->tiles[turn], index);
            for (int side = 0; side < 2; side++)
                if (pxi_colour_delta(spot.of[side], colour) <= 1) {
                    first[side] = pxi_point_precedes(at, first[side]) ? at : first[side];
                    last[side] = pxi_point_precedes(last[side], at) ? at : last[side];
                }
        }
    if (last[PXI_ACTUAL].y < 0 || last[PXI_GOLDEN].y < 0)
        return;
    try_move(self, pxi_point_minus(first[PXI_ACTUAL], first[PXI_GOLDEN]));
    try_move(self, pxi_point_minus(last[PXI_ACTUAL], last[PXI_GOLDEN]));
}

static bool is_about(uint32_t first, uint32_t second)
{
    return first <= second + 2 && second <= first + 2;
}

// The other place may be where the content came from or where it went.
static void try_towards(choice *self, const pxi_rectangle *other)
{
    const pxi_rectangle *box = &self->place->box;
    if (other == box || !is_about(box->width, other->width) ||
        !is_about(box->height, other->height))
        return;
    for (int corner = 0; corner < 4; corner++) {
        int dx = (int)(other->x - box->x + (corner & 1 ? other->width - box->width : 0));
        int dy = (int)(other->y - box->y + (corner & 2 ? other->height - box->height : 0));
        if ((corner & 1 && other->width == box->width) ||
            (corner & 2 && other->height == box->height))
            continue;
        try_move(self, (pxi_point){dx, dy});
        try_move(self, (pxi_point){-dx, -dy});
    }
}

bool pxi_propose_move(const pxi_place *place, const pxi_place *others, size_t count,
                      pxi_hypothesis *found)
{
    found->doubt = doubt;
    found->most_doubt = 0.15;
    found->suits = suits;
    if (place->pixels < LEAST_PIXELS || !suits(found, place))
        return false;
    choice best = {.place = place, .trial = found};
    for (pxi_side side = PXI_ACTUAL; side <= PXI_GOLDEN; side++) {
        try_from(&best, place->first, side, 1);
        try_from(&best, place->last, side, -1);
        if (place->tile_count <= MOST_TILES)
            try_colour(&best, pxi_spot_at(place->kept, place->peak).of[side]);
    }
    for (const pxi_place *other = others; other < others + count; other++)
        try_towards(&best, &other->box);
    // Along a straight edge or a pattern, a move looks the same with and without that part.
    pxi_point by = best.by;
    if (by.x && by.y) {
        try_move(&best, (pxi_point){by.x, 0});
        try_move(&best, (pxi_point){0, by.y});
    }
    found->suspect.cause.kind = PXI_CAUSE_REGION_MOVED;
    pxi_cause_set_move(&found->suspect.cause, "something", best.by.x, best.by.y);
    return best.share > 0;
}
