// Driver mode's rules. Each is a ratio of a measure to its limit, so that over 1 fails, and a rule
// with several conditions takes the least of their ratios.
#include "diff/driver/driver.h"

#include <stdarg.h>

#define TILE_PIXELS (PXI_TILE * PXI_TILE)

typedef struct trial {
    const pxi_evidence *seen;
    const pxi_region_list *foreign_regions;
    double compared_pixels;
    pxi_finding *finding;
} trial;

static const char *const channel_names[] = {"red", "green", "blue", "alpha"};

// Each kind of finding keeps its strongest claim.
PXI_PRINTF(4)
static void claim(const trial *self, double score, pxi_rectangle box, const char *format, ...)
{
    if (!(score > self->finding->score))
        return;
    self->finding->score = score;
    self->finding->box = box;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->finding->text, sizeof self->finding->text, format, arguments);
    va_end(arguments);
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static int commonest_way(const pxi_evidence *seen)
{
    int way = 0;
    for (int other = 1; other < PXI_DIRECTIONS; other++)
        if (seen->came_from[other] > seen->came_from[way])
            way = other;
    return way;
}

// Rasterisers round edges either way, so their edge pixels agree on no direction. Over 1, the
// crowded and the biased tiles are only symptoms, and are not reported as findings of their own.
static double common_shift(const pxi_evidence *seen)
{
    double agreement = ratio(seen->came_from[commonest_way(seen)], seen->strong.count);
    return fmin(agreement / 0.8, seen->strong.count / (2 * PXI_TILE));
}

static pxi_rectangle around_first_block(const trial *self)
{
    uint32_t x = self->seen->block_x, y = self->seen->block_y;
    for (size_t index = 0; index < self->foreign_regions->kept; index++) {
        pxi_rectangle box = self->foreign_regions->worst[index].box;
        if (x - box.x < box.width && y - box.y < box.height)
            return box;
    }
    return (pxi_rectangle){x, y, 2, 2};
}

// A sliver or a crack that only one rasteriser covers is never two pixels thick.
static void look_for_cluster(const trial *self)
{
    const pxi_evidence *seen = self->seen;
    if (seen->blocks) {
        claim(self, 1 + (double)seen->blocks, around_first_block(self),
              "a solid patch has colours that the other image has nowhere near it");
        return;
    }
    claim(self, seen->foreign_crowd.amount / PXI_TILE, seen->foreign_crowd.box,
          "%.0f pixels close together have colours that the other image has nowhere near them",
          seen->foreign_crowd.amount);
    if (common_shift(seen) <= 1)
        claim(self, seen->crowd.amount / (TILE_PIXELS / 2.0), seen->crowd.box,
              "most pixels of an area are far off, even for the contrast around them");
}

// Noise makes a few foreign pixels among many edge pixels. Holes and lost lines make little else.
static void look_for_speckle(const trial *self)
{
    const pxi_tile_group *foreign = &self->seen->foreign;
    double few = fmin(8, self->compared_pixels / 50);
    double loose = foreign->count - 4 * (double)self->seen->blocks;
    claim(self, fmin(loose / few, 3 * ratio(foreign->count, self->seen->strong.count)),
          foreign->box, "specks or thin lines that no moved edge accounts for, in %.0f pixel%s",
          foreign->count, foreign->count == 1 ? "" : "s");
}

// Rounding down lowers the level and blur lowers the contrast. Only a gain changes both. The
// constants keep a few dark pixels from making a large ratio.
static double gain_of(const struct pxi_channel_sums *sums)
{
    double level = sums->push / (fabs(sums->level) + 2000);
    double contrast = sqrt((sums->actual_energy + 1000) / (sums->golden_energy + 1000)) - 1;
    return level * contrast > 0 ? copysign(fmin(fabs(level), fabs(contrast)), level) : 0;
}

static void look_for_bias(const trial *self)
{
    static const char *const ways[] = {"lower", "higher"};
    const pxi_evidence *seen = self->seen;
    if (common_shift(seen) > 1)
        return;
    for (int channel = 0; channel < 4; channel++) {
        for (int up = 0; up < 2; up++) {
            const pxi_tile_group *biased = &seen->biased[channel][up];
            double share = ratio(biased->count, seen->tiles.count);
            claim(self, share / 0.3, biased->box, "%s is steadily %s over %.0f%% of what changed",
                  channel_names[channel], ways[up], 100 * share);
        }
        double gain = gain_of(&seen->channels[channel]);
        claim(self, fmin(fabs(gain) / 0.012, seen->changed / TILE_PIXELS), seen->tiles.box,
              "the level and the contrast of %s are both %s, by %.1f%% or more",
              channel_names[channel], ways[gain > 0], 100 * fmin(fabs(gain), 1));
    }
    claim(self, seen->push.amount / 2.75, seen->push.box,
          "%s is %s throughout an area, by %.1f steps or more", channel_names[seen->push.which / 2],
          ways[seen->push.which % 2], seen->push.amount);
}

static void look_for_shift(const trial *self)
{
    static const char *const ways[PXI_DIRECTIONS] = {
        "right",          "left",          "down",         "up",
        "down and right", "down and left", "up and right", "up and left"};
    const pxi_evidence *seen = self->seen;
    const pxi_tile_group *strong = &seen->strong;
    claim(self, common_shift(seen), strong->box, "edges have moved one pixel %s",
          ways[commonest_way(seen)]);
    if (self->finding->score > 1)
        return;
    claim(self, seen->chain.amount / PXI_LONGEST_CHAIN, seen->chain.box,
          "an edge has moved along an unbroken run of over %d pixels", PXI_LONGEST_CHAIN);
    claim(self, seen->moved.amount / (1.75 * PXI_TILE), seen->moved.box,
          "the edges in one area have moved one pixel %s", ways[seen->moved.which]);
    claim(self,
          fmin(ratio(seen->disturbance, seen->contrast) / 0.12, strong->count / (3 * PXI_TILE)),
          strong->box, "the deltas are large for the contrast, as when whole edges move");
}

// A flat colour that lies between two levels may flicker in only one image, but by one step alone.
static void look_for_banding(const trial *self)
{
    const pxi_evidence *seen = self->seen;
    for (int channel = 0; channel < 4; channel++) {
        const struct pxi_channel_sums *sums = &seen->channels[channel];
        double lost = sums->lost_fine_steps / (sums->fine_steps + 100);
        claim(self, fmin(lost / 0.35, ratio(seen->coarse, seen->changed) / 0.15), seen->tiles.box,
              "%.0f%% of the fine steps in %s are gone",
              100 * ratio(sums->lost_fine_steps, sums->fine_steps), channel_names[channel]);
    }
}

static void look_for_detail(const trial *self)
{
    const struct pxi_rough_sums *rough = &self->seen->rough;
    double lean = ratio(rough->sharper, rough->pixels.count);
    claim(self, fmin(fabs(lean) / 0.75, rough->pixels.count / (3 * PXI_TILE)), rough->pixels.box,
          "%s",
          lean > 0 ? "edges or textures are harsher, as when filtering or anti-aliasing is lost"
                   : "edges or textures are softer, or detail is missing");
}

static const struct {
    const char *name;
    void (*look)(const trial *self);
} kinds[PXI_FINDING_KINDS] = {
    [PXI_FINDING_CLUSTER] = {"cluster", look_for_cluster},
    [PXI_FINDING_SPECKLE] = {"speckle", look_for_speckle},
    [PXI_FINDING_BIAS] = {"bias", look_for_bias},
    [PXI_FINDING_SHIFT] = {"shift", look_for_shift},
    [PXI_FINDING_BANDING] = {"banding", look_for_banding},
    [PXI_FINDING_DETAIL] = {"detail", look_for_detail},
};

const char *pxi_finding_name(pxi_finding_kind kind)
{
    return (size_t)kind < PXI_COUNT(kinds) ? kinds[kind].name : "unknown";
}

void pxi_driver_judge(const pxi_evidence *evidence, const pxi_region_list *foreign_regions,
                      pxi_comparison *comparison)
{
    trial self = {evidence, foreign_regions, (double)comparison->result.compared_pixels, NULL};
    comparison->finding_count = PXI_FINDING_KINDS;
    for (pxi_finding_kind kind = 0; kind < PXI_FINDING_KINDS; kind++) {
        self.finding = &comparison->findings[kind];
        self.finding->kind = kind;
        kinds[kind].look(&self);
        self.finding->failed = self.finding->score > 1;
        if (!self.finding->failed)
            *self.finding = (pxi_finding){.kind = kind, .score = self.finding->score};
    }
}
