#include "diff/driver/evidence.h"

#define BIASED_TILE 1.5 // mean steps; truncating instead of rounding gives 0.5 in each pass
#define ROUGH_TILE 0.03 // disturbance for each unit of contrast, which is roughly in pixels
#define FEWEST_FOR_A_MEAN 32

static void cover(pxi_rectangle *box, pxi_rectangle more)
{
    if (box->width == 0) {
        *box = more;
        return;
    }
    uint32_t right = PXI_MAX(box->x + box->width, more.x + more.width);
    uint32_t bottom = PXI_MAX(box->y + box->height, more.y + more.height);
    box->x = PXI_MIN(box->x, more.x);
    box->y = PXI_MIN(box->y, more.y);
    box->width = right - box->x;
    box->height = bottom - box->y;
}

static void join(pxi_tile_group *group, const pxi_tile *tile, double count)
{
    if (count > 0)
        cover(&group->box, tile->box);
    group->count += count;
}

static void keep_worst(pxi_worst_tile *worst, const pxi_tile *tile, double amount, int which)
{
    if (amount > worst->amount)
        *worst = (pxi_worst_tile){tile->box, amount, which};
}

static void add_channel(pxi_evidence *all, const pxi_tile *tile, const pxi_tile_measures *found,
                        int channel)
{
    struct pxi_channel_sums *sums = &all->channels[channel];
    const pxi_channel_measures *more = &found->channels[channel];
    sums->push += more->push;
    sums->level += more->level;
    sums->actual_energy += more->actual_energy;
    sums->golden_energy += more->golden_energy;
    sums->fine_steps += more->fine_steps;
    sums->lost_fine_steps += more->lost_fine_steps;

    double push = more->push / (double)PXI_MAX(tile->compared, FEWEST_FOR_A_MEAN);
    bool up = push > 0;
    join(&all->biased[channel][up], tile, fabs(push) > BIASED_TILE);
    keep_worst(&all->push, tile, fabs(push), 2 * channel + up);
}

static void add_strong(pxi_evidence *all, const pxi_tile *tile, const pxi_tile_measures *found)
{
    join(&all->strong, tile, found->strong);
    join(&all->foreign, tile, found->foreign);
    keep_worst(&all->crowd, tile, found->strong, 0);
    keep_worst(&all->foreign_crowd, tile, found->foreign, 0);
    for (int way = 0; way < PXI_DIRECTIONS; way++) {
        all->came_from[way] += found->came_from[way];
        if (found->came_from[way] >= 0.9 * found->strong)
            keep_worst(&all->moved, tile, found->came_from[way], way);
    }
}

void pxi_evidence_add(pxi_evidence *all, const pxi_tile *tile, const pxi_tile_measures *found)
{
    if (!found->changed)
        return;
    join(&all->tiles, tile, 1);
    all->changed += found->changed;
    all->coarse += found->coarse;
    double energy = 0, gained = 0, error = 0;
    for (int channel = 0; channel < tile->channels; channel++) {
        const pxi_channel_measures *next = &found->channels[channel];
        add_channel(all, tile, found, channel);
        energy = PXI_MAX(energy, PXI_MAX(next->actual_energy, next->golden_energy));
        gained += next->actual_energy - next->golden_energy;
        error += next->error_energy;
    }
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
    }
}
