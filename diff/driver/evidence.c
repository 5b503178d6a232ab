#include "diff/driver/evidence.h"

#include "diff/regions.h"

#define BIASED_TILE 1.5 // mean steps; truncating instead of rounding gives 0.5 in each pass
#define ROUGH_TILE 0.03 // disturbance for each unit of contrast, which is roughly in pixels
#define MOVED_TILE 0.45 // pixels; what has moved by one may fill only half of a tile
#define FEWEST_FOR_A_MEAN 32

static void join(pxi_tile_group *group, const pxi_tile *tile, double count)
{
    if (count > 0)
        pxi_box_cover(&group->box, tile->box);
    group->count += count;
}

static void keep_worst(pxi_worst_tile *worst, const pxi_tile *tile, double amount, int which)
{
    if (amount > worst->amount)
        *worst = (pxi_worst_tile){tile->box, amount, which};
}

double pxi_distance_moved(const pxi_motion motion[PXI_AXES], int *way)
{
    double distances[PXI_AXES];
    // Steps along the other axis count a little, since edges that run along an axis say nothing of
    // a move along it.
    for (pxi_axis axis = 0; axis < PXI_AXES; axis++)
        distances[axis] = motion[axis].drift / (motion[axis].slope + motion[!axis].slope / 50 + 1);
    pxi_axis axis = fabs(distances[PXI_DOWN]) > fabs(distances[PXI_ACROSS]) ? PXI_DOWN : PXI_ACROSS;
    *way = 2 * (int)axis + (distances[axis] < 0);
    return fabs(distances[axis]);
}

void pxi_evidence_add_motion(pxi_evidence *all, const pxi_tile_measures *found)
{
    all->disturbed += found->disturbed;
    for (pxi_axis axis = 0; found->changed && axis < PXI_AXES; axis++) {
        all->motion[axis].drift += found->motion[axis].drift;
        all->motion[axis].slope += found->motion[axis].slope;
    }
}

static void add_channel(pxi_evidence *all, const pxi_tile *tile, const pxi_tile_measures *found,
                        int channel)
{
    struct pxi_channel_sums *sums = &all->channels[channel];
    const pxi_channel_measures *more = &found->channels[channel];
    sums->push += more->push;
    sums->level += more->level / 2.0;
    for (pxi_side side = 0; side < PXI_SIDES; side++)
        sums->energy[side] += more->energy[side];

    double push = more->push / (double)PXI_MAX(tile->compared, FEWEST_FOR_A_MEAN);
    bool up = push > 0;
    join(&all->biased[channel][up], tile, fabs(push) > BIASED_TILE);
    keep_worst(&all->push, tile, fabs(push), 2 * channel + up);
}

static void add_smooth(struct pxi_smooth_sums *sums, const pxi_tile_measures *found)
{
    sums->changed += found->changed;
    sums->coarse += found->coarse;
    for (int channel = 0; channel < 4; channel++)
        for (pxi_side side = 0; side < PXI_SIDES; side++)
            sums->fine_steps[channel][side] += found->channels[channel].fine_steps[side];
}

static void add_local_move(pxi_evidence *all, const pxi_tile *tile, const pxi_tile_measures *found)
{
    int way;
    if (pxi_distance_moved(found->motion, &way) > MOVED_TILE)
        keep_worst(&all->moved, tile, found->strong - found->foreign, way);
}

static void add_strong(pxi_evidence *all, const pxi_tile *tile, const pxi_tile_measures *found)
{
    join(&all->strong, tile, found->strong);
    join(&all->foreign, tile, found->foreign);
    keep_worst(&all->crowd, tile, found->strong, 0);
    double specks = !found->foreign || pxi_evidence_is_conclusive(all)
                        ? found->foreign
                        : pxi_count_specks(tile, found->foreign_set);
    all->specks += specks;
    keep_worst(&all->speck_crowd, tile, specks, 0);
    add_local_move(all, tile, found);
}

void pxi_evidence_add(pxi_evidence *all, const pxi_tile *tile, const pxi_tile_measures *found,
                      pxi_tie tie)
{
    join(&all->tied_lines, tile, tie == PXI_LINE_TIE);
    join(&all->tiles, tile, found->changed || tie != PXI_NO_TIE);
    if (!found->changed)
        return;
    all->changed += found->changed;
    all->coarse += found->coarse;
    double energy = 0, gained = 0, total = 0, error = 0;
    for (int channel = 0; channel < tile->channels; channel++) {
        const int32_t *energies = found->channels[channel].energy;
        add_channel(all, tile, found, channel);
        energy = PXI_MAX(energy, PXI_MAX(energies[PXI_ACTUAL], energies[PXI_GOLDEN]));
        gained += energies[PXI_ACTUAL] - energies[PXI_GOLDEN];
        total += PXI_MAX(energies[PXI_ACTUAL], energies[PXI_GOLDEN]);
        error += found->channels[channel].error_energy;
    }
    // A faint edge that is anti-aliased in another way changes only a line of pixels.
    uint32_t parts = found->largest <= PXI_CLEAR_MARGIN ? 10 : 3;
    if (found->largest <= PXI_FAINT && parts * found->changed > tile->compared)
        add_smooth(&all->smooth, found);
    if (found->strong)
        add_strong(all, tile, found);
    double contrast = sqrt(energy * tile->compared);
    all->disturbance += found->disturbance;
    all->contrast += contrast;
    if (found->disturbed >= PXI_TILE / 2 && found->disturbance > ROUGH_TILE * contrast) {
        // When both images err alike their energies are equal. When one is the other with detail
        // added, they differ by just the energy of the error.
        join(&all->rough.pixels, tile, found->disturbed);
        all->rough.sharper += found->disturbed * fmax(-1, fmin(gained / fmax(error, 1), 1));
        all->rough.gained += found->disturbed * gained / fmax(total, 1);
    }
}

void pxi_evidence_add_place(pxi_evidence *all, const pxi_tile *tile, const pxi_tile_measures *found,
                            int x, int y)
{
    add_local_move(all, tile, found);
    pxi_weighed_place place = pxi_place_weigh(tile, found, x, y);
    all->heavy_places += place.strict_weight > PXI_LIGHT_PLACE;
    if (place.strict_weight > all->strictly_heaviest.amount)
        all->strictly_heaviest = (pxi_worst_tile){place.box, place.strict_weight, 0};
    pxi_worst_tile next = {place.box, place.weight, 0};
    for (size_t rank = 0; rank < PXI_HEAVIEST_PLACES; rank++) {
        if (next.amount > all->heaviest[rank].amount) {
            pxi_worst_tile lighter = all->heaviest[rank];
            all->heaviest[rank] = next;
            next = lighter;
        }
    }
}
