// Finds each place's cause, and then looks at what is left.
#include "diff/causes/local/local.h"

#include <stdlib.h>

#define MOST_SEARCHES 6        // for a move, which is the costliest hypothesis
#define LEAST_PIXELS 6         // fewer would fit anything
#define LEAST_FAINT_PIXELS 256 // and so would fewer that are no stronger than noise
#define LEAST_IF_WEAK 0.25     // of the difference, unless all of it has a cause

typedef struct inquiry {
    pxi_places places;
    pxi_account *account;
    double total_weight;
    size_t searches;
    pxi_hypothesis accepted[PXI_MOST_CAUSES];
} inquiry;

static bool holds(const pxi_place *place, const pxi_hypothesis *hypothesis)
{
    if ((hypothesis->doubt && pxi_place_probe(place, hypothesis) == 0) ||
        (hypothesis->suits && !hypothesis->suits(hypothesis, place)))
        return false;
    double sum = 0;
    for (size_t turn = 0; turn < place->tile_count; turn++) {
        pxi_kept_tile *tile = place->tiles[turn];
        tile->doubted = 0;
        PXI_FOR_EACH_BIT (index, hypothesis->doubt ? tile->members : 0) {
            float doubt = hypothesis->doubt(hypothesis, place->kept, pxi_tile_point(tile, index));
            tile->doubted |= (uint64_t)(doubt > 0) << index;
            sum += doubt;
        }
    }
    return sum <= hypothesis->most_doubt * (double)place->pixels;
}

// Whether a member is among the 3 by 3 pixels around a point, or in the tiles around it.
static bool is_near_members(const pxi_tiles *kept, pxi_point at, bool by_tiles)
{
    for (int way = 0; way < 9; way++) {
        int reach = by_tiles ? PXI_KEPT_TILE : 1;
        pxi_point next = {at.x + pxi_way(way).x * reach, at.y + pxi_way(way).y * reach};
        const pxi_kept_tile *tile = pxi_tile_at(kept, next);
        if (tile && (by_tiles ? tile->members : tile->members >> pxi_tile_index(next) & 1))
            return true;
    }
    return false;
}

// Closes the members that a hypothesis explains, and the faint pixels that touch or follow them.
static void credit(const inquiry *self, const pxi_place *place, const pxi_hypothesis *proven,
                   pxi_cause *cause)
{
    for (size_t turn = 0; turn < place->tile_count; turn++) {
        pxi_kept_tile *tile = place->tiles[turn];
        if (!is_near_members(place->kept, tile->corner, true))
            continue;
        uint64_t left = tile->doubted;
        PXI_FOR_EACH_BIT (index, tile->open & ~tile->members) {
            pxi_point at = pxi_tile_point(tile, index);
            if (!is_near_members(place->kept, at, false) &&
                (!proven->doubt || proven->doubt(proven, place->kept, at) > 0))
                left |= UINT64_C(1) << index;
        }
        cause->explained += pxi_tile_weight(tile, ~left) / self->total_weight;
        tile->has_cause |= !self->places.is_second_round;
        tile->open = left;
        PXI_FOR_EACH_BIT (index, left ? ~left : 0)
            tile->levels[index] = 0;
    }
    pxi_box_cover(&cause->box, place->box);
}

static bool propose(inquiry *self, const pxi_place *place, pxi_hypothesis *found)
{
    static bool (*const others[])(const pxi_place *, pxi_hypothesis *) = {
        pxi_propose_object, pxi_propose_colour, pxi_propose_brightness};
    *found = (pxi_hypothesis){0};
    if (self->searches++ < MOST_SEARCHES &&
        pxi_propose_move(place, self->places.of, self->places.count, found) && holds(place, found))
        return true;
    // The strongest part of a change in a gradient is always brighter or darker.
    for (size_t index = 0; index < PXI_COUNT(others) - self->places.is_second_round; index++) {
        *found = (pxi_hypothesis){0};
        if (others[index](place, found) && holds(place, found))
            return true;
    }
    return false;
}

// A cause that is known already is tried first, so that one move or one new colour is named once.
static void explain(inquiry *self, const pxi_place *place)
{
    // The second round need not try what the first has tried.
    if (self->places.is_second_round &&
        10 * place->pixels > 9 * (size_t)place->tiles[0]->tried_among)
        return;
    for (size_t turn = 0; !self->places.is_second_round && turn < place->tile_count; turn++)
        place->tiles[turn]->tried_among = (uint32_t)place->pixels;
    pxi_account *account = self->account;
    size_t index = 0;
    while (index < account->count &&
           !(self->accepted[index].doubt && holds(place, &self->accepted[index])))
        index++;
    if (index == account->count) {
        // The last entry is kept for the edges.
        size_t least = pxi_place_peak(place) > PXI_ABOVE_NOISE ? LEAST_PIXELS : LEAST_FAINT_PIXELS;
        if (place->pixels < least || index == PXI_MOST_CAUSES - 1 ||
            !propose(self, place, &self->accepted[index]))
            return;
        account->causes[account->count++] = self->accepted[index].suspect.cause;
    }
    credit(self, place, &self->accepted[index], &account->causes[index]);
}

// "Only edges" speaks of all that is left, so one pixel that is on no edge withholds it.
static bool explain_the_rest(const inquiry *self)
{
    pxi_cause edges = {.kind = PXI_CAUSE_EDGES_ONLY};
    uint8_t highest = 0;
    const pxi_tiles *kept = self->places.kept;
    for (const pxi_kept_tile *tile = kept->all; tile < kept->all + kept->count; tile++) {
        if (tile->open && !pxi_only_edges_differ(kept, tile))
            return false;
        if (tile->open && !tile->has_cause) {
            edges.explained += pxi_tile_weight(tile, UINT64_MAX) / self->total_weight;
            highest = pxi_tile_highest(tile, highest);
            pxi_box_cover(&edges.box, pxi_tile_box(tile, tile->open));
        }
    }
    pxi_account *account = self->account;
    // A few edges do not account for a picture that is mostly off by a step. And one spot among
    // edges that are otherwise the same is no other way of drawing them.
    if (!account->count &&
        (edges.explained < 0.5 || PXI_MAX(edges.box.width, edges.box.height) <= 2 * PXI_KEPT_TILE))
        return false;
    snprintf(edges.text, sizeof edges.text, "%s the edges are drawn differently",
             account->count ? "elsewhere, only" : "only");
    if (edges.explained > 0.01 || highest > PXI_ABOVE_NOISE)
        account->causes[account->count++] = edges;
    return true;
}

static void drop_the_weak(const inquiry *self)
{
    pxi_account *account = self->account;
    size_t count = 0;
    for (size_t index = 0; index < account->count; index++)
        if (!self->accepted[index].is_weak || account->causes[index].explained >= LEAST_IF_WEAK)
            account->causes[count++] = account->causes[index];
    account->count = count;
}

// The edges stay last, since they speak of what the others leave.
static int by_share(const void *first, const void *second)
{
    const pxi_cause *a = first, *b = second;
    if (a->kind == PXI_CAUSE_EDGES_ONLY || b->kind == PXI_CAUSE_EDGES_ONLY)
        return (int)a->kind - (int)b->kind;
    if (a->explained != b->explained)
        return a->explained < b->explained ? 1 : -1;
    return a->box.y != b->box.y ? (int)a->box.y - (int)b->box.y : (int)a->box.x - (int)b->box.x;
}

static void inquire(inquiry *self)
{
    const pxi_tiles *kept = self->places.kept;
    bool has_all = kept->kept_rows == kept->height;
    for (int round = 0; round < 2; round++) {
        self->places.is_second_round = round;
        self->searches /= 2;
        pxi_places_find(&self->places);
        for (pxi_place *place = self->places.of; place < self->places.of + self->places.count;
             place++)
            if (place->pixels &&
                (has_all || place->box.y + place->box.height + PXI_KEPT_TILE < kept->kept_rows))
                explain(self, place);
    }
    self->account->is_complete = has_all && explain_the_rest(self);
    if (!self->account->is_complete)
        drop_the_weak(self);
    qsort(self->account->causes, self->account->count, sizeof(pxi_cause), by_share);
}

bool pxi_explain_places(const pxi_tiles *kept, double total_weight, pxi_account *account,
                        pxi_error *error)
{
    if (!kept->count)
        return true;
    inquiry *self = pxi_allocate(1, sizeof *self, error);
    pxi_kept_tile **queue = self ? pxi_allocate(kept->count, sizeof(void *), error) : NULL;
    bool sound = queue != NULL;
    if (sound) {
        self->places.kept = kept;
        self->account = account;
        self->total_weight = total_weight;
        self->places.queue = queue;
        inquire(self);
    }
    free(queue);
    free(self);
    return sound;
}
