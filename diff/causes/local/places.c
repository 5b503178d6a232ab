// Cuts the kept differences into places.
#include "diff/causes/local/local.h"

#define FAINT_SHARE 8 // a member differs by more than one part in this of its place's peak

// The pixels whose neighbours to the right and below are in the set too, within the tile.
static uint64_t shrunk(uint64_t set)
{
    set &= set >> 1 & ~PXI_RIGHT_COLUMN;
    return set & set >> PXI_KEPT_TILE;
}

static uint64_t open_over(const pxi_kept_tile *tile, unsigned level)
{
    uint64_t set;
    pxi_diff_kernels_in_use()->select_over(tile->levels, 1, (uint8_t)level, &set);
    return set & tile->open;
}

uint8_t pxi_tile_highest(const pxi_kept_tile *tile, uint8_t highest)
{
    for (size_t index = 0; index < PXI_COUNT(tile->levels); index++)
        highest = PXI_MAX(highest, tile->levels[index]);
    return highest;
}

double pxi_tile_weight(const pxi_kept_tile *tile, uint64_t set)
{
    unsigned quarters = pxi_quarters_in_block(tile->levels);
    if (~set)
        PXI_FOR_EACH_BIT (index, ~set & open_over(tile, 0))
            quarters -= pxi_quarters_of(tile->levels[index]);
    return (double)quarters / PXI_QUARTERS;
}

pxi_rectangle pxi_tile_box(const pxi_kept_tile *tile, uint64_t set)
{
    uint64_t folded = set | set >> 32;
    folded |= folded >> 16;
    unsigned columns = (folded | folded >> 8) & 0xff, left = (unsigned)__builtin_ctz(columns);
    unsigned top = (unsigned)__builtin_ctzll(set) / PXI_KEPT_TILE;
    return (pxi_rectangle){(uint32_t)tile->corner.x + left, (uint32_t)tile->corner.y + top,
                           32 - (unsigned)__builtin_clz(columns) - left,
                           PXI_KEPT_TILE - (unsigned)__builtin_clzll(set) / PXI_KEPT_TILE - top};
}

static bool starts_a_place(const pxi_places *self, const pxi_kept_tile *tile)
{
    return tile->open && (!self->is_second_round || shrunk(open_over(tile, PXI_ABOVE_NOISE)));
}

// In the second round a thin tile joins a place only to complete its outline.
static pxi_place gather(pxi_places *self, pxi_kept_tile *start)
{
    pxi_place place = {.kept = self->kept, .tiles = self->queue + self->queued};
    start->is_placed = true;
    place.tiles[place.tile_count++] = start;
    for (size_t next = 0; next < place.tile_count; next++) {
        const pxi_kept_tile *tile = place.tiles[next];
        place.weight += pxi_tile_weight(tile, UINT64_MAX);
        place.highest_level = pxi_tile_highest(tile, place.highest_level);
        for (int way = starts_a_place(self, tile) ? 0 : 9; way < 9; way++) {
            pxi_point step = {pxi_way(way).x * PXI_KEPT_TILE, pxi_way(way).y * PXI_KEPT_TILE};
            pxi_kept_tile *beside = pxi_tile_at(self->kept, pxi_point_plus(tile->corner, step));
            if (beside && beside->open && !beside->is_placed) {
                beside->is_placed = true;
                place.tiles[place.tile_count++] = beside;
            }
        }
    }
    self->queued += place.tile_count;
    return place;
}

static void choose_members(const pxi_places *self, pxi_place *place)
{
    unsigned peak = place->highest_level;
    unsigned faint = PXI_MAX(PXI_MIN(peak / FAINT_SHARE, PXI_ABOVE_NOISE),
                             self->is_second_round ? PXI_ABOVE_NOISE : 0);
    bool has_peak = false;
    for (size_t index = 0; index < place->tile_count; index++) {
        pxi_kept_tile *tile = place->tiles[index];
        if (!(tile->members = open_over(tile, faint)))
            continue;
        pxi_point first = pxi_tile_point(tile, (unsigned)__builtin_ctzll(tile->members));
        pxi_point last = pxi_tile_point(tile, 63 - (unsigned)__builtin_clzll(tile->members));
        place->first =
            !place->pixels || pxi_point_precedes(first, place->first) ? first : place->first;
        place->last = pxi_point_precedes(place->last, last) ? last : place->last;
        uint64_t peaks = has_peak ? 0 : open_over(tile, peak - 1);
        if (peaks || !place->pixels)
            place->peak = peaks ? pxi_tile_point(tile, (unsigned)__builtin_ctzll(peaks)) : first;
        has_peak |= peaks != 0;
        place->pixels += (size_t)__builtin_popcountll(tile->members);
        pxi_box_cover(&place->box, pxi_tile_box(tile, tile->members));
    }
}

static void choose_probes(pxi_place *place)
{
    size_t wanted = PXI_MIN(place->pixels, PXI_PROBES), passed = 0, rank = 0;
    for (size_t index = 0; index < place->tile_count; index++) {
        const pxi_kept_tile *tile = place->tiles[index];
        size_t end = passed + (size_t)__builtin_popcountll(tile->members);
        for (uint64_t rest = tile->members; rank < end; rest &= rest - 1)
            if (passed++ == rank) {
                place->probes[place->probe_count++] =
                    pxi_tile_point(tile, (unsigned)__builtin_ctzll(rest));
                rank = place->probe_count * place->pixels / wanted;
            }
        passed = end;
    }
    // The levels take no account of alpha.
    for (size_t index = 0; index < place->probe_count; index++)
        if (pxi_spot_delta(pxi_spot_at(place->kept, place->probes[index])) > pxi_place_peak(place))
            place->peak = place->probes[index];
}

void pxi_places_find(pxi_places *self)
{
    self->queued = self->count = 0;
    pxi_kept_tile *all = self->kept->all, *end = all + self->kept->count;
    for (pxi_kept_tile *tile = all; self->is_second_round && tile < end; tile++) {
        tile->is_placed = false;
        tile->members = 0;
    }
    for (pxi_kept_tile *tile = all; tile < end; tile++) {
        if (tile->is_placed || !starts_a_place(self, tile))
            continue;
        pxi_place place = gather(self, tile);
        size_t rank = self->count;
        for (; rank > 0 && self->of[rank - 1].weight < place.weight; rank--)
            if (rank < PXI_MOST_PLACES)
                self->of[rank] = self->of[rank - 1];
        if (rank < PXI_MOST_PLACES)
            self->of[rank] = place;
        self->count = PXI_MIN(self->count + 1, PXI_MOST_PLACES);
    }
    for (pxi_place *place = self->of; place < self->of + self->count; place++) {
        choose_members(self, place);
        choose_probes(place);
    }
}

double pxi_place_probe(const pxi_place *place, const pxi_hypothesis *hypothesis)
{
    size_t count = place->probe_count;
    double doubt = 0;
    // The stride is a prime, so that a wrong hypothesis soon meets all parts of the place.
    for (size_t turn = 0; turn < count; turn++) {
        doubt += hypothesis->doubt(hypothesis, place->kept, place->probes[turn * 101 % count]);
        if (doubt > 3 + hypothesis->most_doubt * (double)turn)
            return 0;
    }
    return 1 - doubt / (double)count;
}

double pxi_place_solidity(const pxi_place *place)
{
    size_t solid = 0;
    for (size_t index = 0; index < place->probe_count; index++) {
        bool is_solid = true;
        for (int way = 0; is_solid && way < 9; way++) {
            is_solid = pxi_spot_at(place->kept, pxi_point_plus(place->probes[index], pxi_way(way)))
                           .is_member;
        }
        solid += is_solid;
    }
    return (double)solid / (double)place->probe_count;
}
