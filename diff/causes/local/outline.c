// An object that only one image has leaves an outline in only that image. In the other, the
// surroundings run on across it.
#include "diff/causes/local/local.h"

#define MOST_TILES 512     // that are looked at
#define MOST_VISITS 384    // in those
#define MOST_SURVEYED 24   // tiles, for what lies inside
#define LEAST_OUTLINE 8    // pixels
#define LEAST_STEP 6       // across the outline, on average
#define CLEARLY_STRONGER 3 // times
#define MOST_CONTRARY 0.04 // of the outline may speak for the other image

static uint64_t outsiders(const pxi_kept_tile *tile)
{
    return tile ? tile->known & ~tile->members : 0;
}

// The members whose neighbour in one direction is known and is no member.
static uint64_t bordering(const pxi_tiles *kept, const pxi_kept_tile *tile, pxi_point way)
{
    pxi_point next = {tile->corner.x + way.x * PXI_KEPT_TILE,
                      tile->corner.y + way.y * PXI_KEPT_TILE};
    uint64_t own = outsiders(tile), beside = outsiders(pxi_tile_at(kept, next));
    int last = PXI_KEPT_TILE - 1;
    return tile->members &
           (way.x > 0   ? (own >> 1 & ~PXI_RIGHT_COLUMN) | (beside << last & PXI_RIGHT_COLUMN)
            : way.x < 0 ? (own << 1 & ~PXI_LEFT_COLUMN) | (beside >> last & PXI_LEFT_COLUMN)
            : way.y > 0 ? own >> PXI_KEPT_TILE | beside << last * PXI_KEPT_TILE
                        : own << PXI_KEPT_TILE | beside >> last * PXI_KEPT_TILE);
}

void pxi_place_outline(const pxi_place *place, pxi_outline_visitor *visit, void *context)
{
    const pxi_tiles *kept = place->kept;
    size_t stride = pxi_divide_up(place->tile_count, MOST_TILES), length = 0, passed = 0;
    for (size_t turn = 0; turn < place->tile_count; turn += stride)
        for (int way = 1; way < 9; way += 2)
            length +=
                (size_t)__builtin_popcountll(bordering(kept, place->tiles[turn], pxi_way(way)));
    size_t spacing = pxi_divide_up(length, MOST_VISITS);
    for (size_t turn = 0; length && turn < place->tile_count; turn += stride)
        for (int way = 1; way < 9; way += 2)
            PXI_FOR_EACH_BIT (index, bordering(kept, place->tiles[turn], pxi_way(way))) {
                if (++passed < spacing)
                    continue;
                passed = 0;
                pxi_point at = pxi_tile_point(place->tiles[turn], index);
                pxi_spot inside = pxi_spot_at(kept, at);
                pxi_spot outside = pxi_spot_at(kept, pxi_point_plus(at, pxi_way(way)));
                visit(context, &inside, &outside);
            }
}

typedef struct outline {
    double length;
    double steps[2];            // summed, on each side
    double stronger[2];         // the pixels at which that side's step is clearly the greater
    pxi_colour lowest, highest; // outside it
} outline;

static void add_step(void *context, const pxi_spot *inside, const pxi_spot *outside)
{
    outline *self = context;
    float steps[2];
    for (int side = 0; side < 2; side++)
        self->steps[side] += steps[side] = pxi_colour_delta(inside->of[side], outside->of[side]);
    for (int side = 0; side < 2; side++)
        self->stronger[side] += steps[side] > 2 + CLEARLY_STRONGER * steps[1 - side];
    self->lowest = pxi_colour_min(self->lowest, outside->of[PXI_GOLDEN]);
    self->highest = pxi_colour_max(self->highest, outside->of[PXI_GOLDEN]);
    self->length++;
}

// Sums over the members, on each side.
typedef struct interior {
    double count;
    double steps[2];     // to the next member
    double foreign[2];   // whose colour is far from all those around the outline
    double backdrop[2];  // that have the colour of the picture's corner
    double edges[2];     // where the step is an edge
    double shared_edges; // where it is on both sides
} interior;

static void add_member(const pxi_tiles *kept, const outline *seen, pxi_point at, interior *sum)
{
    pxi_spot here = pxi_spot_at(kept, at);
    pxi_spot next = pxi_spot_at(kept, pxi_point_plus(at, (pxi_point){1, 1}));
    int edges = 0;
    for (int side = 0; side < 2; side++) {
        pxi_colour colour = here.of[side];
        float step = next.is_member ? pxi_colour_delta(colour, next.of[side]) : 0;
        pxi_colour beyond = pxi_colour_max(seen->lowest - colour, colour - seen->highest);
        sum->steps[side] += step;
        sum->foreign[side] += pxi_colour_largest(beyond) > PXI_HEAVIEST;
        sum->backdrop[side] += pxi_colour_delta(colour, kept->backdrop) <= 1;
        sum->edges[side] += step > PXI_HEAVIEST;
        edges += step > PXI_HEAVIEST;
    }
    sum->shared_edges += edges == 2;
    sum->count++;
}

// One side must be alike inside the outline and across it, or it has an object of its own.
static bool is_bare(const pxi_place *place, const outline *seen, pxi_side empty)
{
    interior sum = {0};
    size_t stride = pxi_divide_up(place->tile_count, MOST_SURVEYED);
    for (size_t turn = 0; turn < place->tile_count; turn += stride)
        PXI_FOR_EACH_BIT (index, place->tiles[turn]->members)
            add_member(place->kept, seen, pxi_tile_point(place->tiles[turn], index), &sum);
    for (size_t index = 0; stride > 1 && index < place->probe_count; index++)
        add_member(place->kept, seen, place->probes[index], &sum);
    double across = seen->steps[empty] / seen->length, within = sum.steps[empty] / sum.count;
    if (within > 2 + 2.5 * across || sum.foreign[empty] > 0.03 * sum.count ||
        (across > 3 + 3 * within && pxi_place_solidity(place) > 0.5))
        return false;
    // An object hides the edges behind it. One in the backdrop's colour may as well be a hole.
    return sum.shared_edges <= 0.7 * sum.edges[empty] + 4 &&
           sum.backdrop[pxi_other_side(empty)] <= sum.count / 2;
}

bool pxi_propose_object(const pxi_place *place, pxi_hypothesis *found)
{
    if (place->box.width == place->kept->width && place->box.height == place->kept->height)
        return false;
    outline seen = {.lowest = pxi_colour_all(INFINITY), .highest = pxi_colour_all(-INFINITY)};
    pxi_place_outline(place, add_step, &seen);
    pxi_side full = seen.steps[PXI_GOLDEN] > seen.steps[PXI_ACTUAL] ? PXI_GOLDEN : PXI_ACTUAL;
    pxi_side empty = pxi_other_side(full);
    if (seen.length < LEAST_OUTLINE || seen.steps[full] < LEAST_STEP * seen.length ||
        seen.steps[full] < CLEARLY_STRONGER * seen.steps[empty] ||
        seen.stronger[full] < 0.6 * seen.length ||
        seen.stronger[empty] > MOST_CONTRARY * seen.length || !is_bare(place, &seen, empty))
        return false;
    found->suspect.cause.kind =
        full == PXI_GOLDEN ? PXI_CAUSE_OBJECT_MISSING : PXI_CAUSE_OBJECT_ADDED;
    pxi_suspect_describe(&found->suspect, "%s",
                         full == PXI_GOLDEN ? "something in the golden is gone"
                                            : "something is drawn that the golden lacks");
    return true;
}
