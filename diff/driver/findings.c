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

// From 0 to 1, how clearly the image as a whole shows another rasteriser: that changes many tiles
// a little. A fault alone changes a few a lot, and just grazes those next to them.
static double noise_elsewhere(const pxi_evidence *seen)
{
    double suspects = seen->heavy_places + seen->tied_lines.count;
    return fmax(0, fmin((seen->tiles.count - suspects - 3) / (6 + suspects / 4), 1));
}

// Rasterisers round edges either way, so their moves cancel out. Over 1, the crowded and the biased
// tiles are only symptoms, and are not reported as findings of their own.
static double common_shift(const pxi_evidence *seen, int *way)
{
    return fmin(pxi_distance_moved(seen->motion, way) / 0.4, seen->disturbed / (2 * PXI_TILE));
}

static bool has_shifted(const pxi_evidence *seen)
{
    return common_shift(seen, &(int){0}) > 1;
}

static pxi_rectangle around_first(const trial *self, const pxi_blocks *blocks)
{
    for (size_t index = 0; index < self->foreign_regions->kept; index++) {
        pxi_rectangle box = self->foreign_regions->worst[index].box;
        if (blocks->x - box.x < box.width && blocks->y - box.y < box.height)
            return box;
    }
    return (pxi_rectangle){blocks->x, blocks->y, 2, 2};
}

// The more that the rest of the image is disturbed, the more one place may be.
static double weight_allowed(const pxi_evidence *seen)
{
    double common = seen->heaviest[PXI_HEAVIEST_PLACES - 1].amount;
    return PXI_LIGHT_PLACE + noise_elsewhere(seen) * (3 + 3 * common);
}

// Another way of anti-aliasing makes many places strictly heavy. Rounding makes none.
static double strict_weight_allowed(const pxi_evidence *seen)
{
    return 0.95 + noise_elsewhere(seen) * (6 + 10 * fmax(seen->heavy_places - 3, 0));
}

// A sliver or a crack that only one rasteriser covers is never two pixels thick.
static void look_for_cluster(const trial *self)
{
    const pxi_evidence *seen = self->seen;
    if (seen->faulty_blocks.count) {
        claim(self, 1 + seen->faulty_blocks.count, around_first(self, &seen->faulty_blocks),
              "a solid patch has colours that the other image has nowhere near it");
        return;
    }
    claim(self,
          seen->doubtful_blocks.count /
              (0.5 + noise_elsewhere(seen) * pxi_most_doubtful_blocks(seen)),
          around_first(self, &seen->doubtful_blocks),
          "solid patches have changed more than the noise elsewhere explains");
    claim(self, seen->speck_crowd.amount / PXI_MOST_SPECKS, seen->speck_crowd.box,
          "%.0f pixels close together have colours that the other image has nowhere near them",
          seen->speck_crowd.amount);
    if (has_shifted(seen))
        return;
    claim(self, seen->crowd.amount / (TILE_PIXELS / 2.0), seen->crowd.box,
          "most pixels of an area are far off, even for the contrast around them");
    static const char stands_out[] = "one place has changed more than the noise elsewhere explains";
    claim(self, seen->heaviest->amount / weight_allowed(seen), seen->heaviest->box, stands_out);
    claim(self, seen->strictly_heaviest.amount / strict_weight_allowed(seen),
          seen->strictly_heaviest.box, stands_out);
}

// Noise makes a few foreign pixels among many edge pixels. Holes and lost lines make little else.
static void look_for_speckle(const trial *self)
{
    const pxi_evidence *seen = self->seen;
    const pxi_tile_group *foreign = &seen->foreign;
    double few = fmin(8, self->compared_pixels / 50);
    // A block that lies across two tiles looks like specks in both.
    double loose = fmin(seen->specks, foreign->count - 4 * seen->faulty_blocks.count);
    claim(self, fmin(loose / few, 3 * ratio(seen->specks, seen->strong.count)), foreign->box,
          "specks or thin lines that no moved edge accounts for, in %.0f pixel%s", foreign->count,
          foreign->count == 1 ? "" : "s");
}

// The constant keeps a few dark pixels from making a large ratio.
static double contrast_gain(const double energy[PXI_SIDES])
{
    return (log(energy[PXI_ACTUAL] + 1000) - log(energy[PXI_GOLDEN] + 1000)) / 2;
}

// Rounding down lowers the level and blur lowers the contrast. Only a gain changes both.
static double gain_of(const struct pxi_channel_sums *sums)
{
    double level = sums->push / (fabs(sums->level) + 2000), contrast = contrast_gain(sums->energy);
    return level * contrast > 0 ? copysign(fmin(fabs(level), fabs(contrast)), level) : 0;
}

static void look_for_bias(const trial *self)
{
    static const char *const ways[] = {"lower", "higher"};
    const pxi_evidence *seen = self->seen;
    if (has_shifted(seen))
        return;
    for (int channel = 0; channel < 4; channel++) {
        for (int up = 0; up < 2; up++) {
            const pxi_tile_group *biased = &seen->biased[channel][up];
            double share = ratio(biased->count, seen->tiles.count);
            claim(self, share / 0.15, biased->box, "%s is steadily %s over %.0f%% of what changed",
                  channel_names[channel], ways[up], 100 * share);
        }
        // A dark flat colour that is rounded the other way has a large gain, but no coarse pixel.
        double gain = gain_of(&seen->channels[channel]);
        claim(self,
              fmin(fabs(gain) / 0.012, fmin(seen->changed / TILE_PIXELS, seen->coarse / PXI_TILE)),
              seen->tiles.box, "the level and the contrast of %s are both %s, by %.1f%% or more",
              channel_names[channel], ways[gain > 0], 100 * fmin(fabs(gain), 1));
    }
    claim(self, seen->push.amount / 2.75, seen->push.box,
          "%s is %s throughout an area, by %.1f steps or more", channel_names[seen->push.which / 2],
          ways[seen->push.which % 2], seen->push.amount);
}

static void look_for_shift(const trial *self)
{
    static const char *const ways[] = {"right", "left", "down", "up"};
    const pxi_evidence *seen = self->seen;
    const pxi_tile_group *strong = &seen->strong;
    int way;
    double score = common_shift(seen, &way);
    claim(self, score, seen->tiles.box, "edges have moved %s together", ways[way]);
    if (score > 1)
        return;
    claim(self, seen->chain.amount / PXI_LONGEST_CHAIN, seen->chain.box,
          "an edge has moved along an unbroken run of over %d pixels", PXI_LONGEST_CHAIN);
    claim(self, seen->moved.amount / PXI_MOST_MOVED, seen->moved.box,
          "the edges in one area have moved one pixel %s", ways[seen->moved.which]);
    claim(self, seen->tied_lines.count ? 2 * (1 - noise_elsewhere(seen)) : 0, seen->tied_lines.box,
          "a line has moved by one pixel, and the rest shows no other rasteriser's noise");
    claim(self,
          fmin(ratio(seen->disturbance, seen->contrast) / 0.12, strong->count / (3 * PXI_TILE)),
          strong->box, "the deltas are large for the contrast, as when whole edges move");
}

// A flat colour that lies between two levels may flicker in only one image, but by one step alone.
// The few fine steps that anti-aliasing leaves beside an edge do not count for much.
static void look_for_banding(const trial *self)
{
    static const char *const sides[] = {"gone", "new"};
    const struct pxi_smooth_sums *smooth = &self->seen->smooth;
    for (int channel = 0; channel < 4; channel++) {
        const double *steps = smooth->fine_steps[channel];
        double apart = fabs(steps[PXI_ACTUAL] - steps[PXI_GOLDEN]),
               most = fmax(steps[PXI_ACTUAL], steps[PXI_GOLDEN]);
        // Rounding alone adds a few in a large area, so there nearly all must be gone.
        double lost =
            fmax(apart / (most + 500 + smooth->changed / 20) / 0.22, apart / (most + 150) / 0.7);
        claim(self, fmin(lost, ratio(smooth->coarse, fmin(smooth->changed, apart)) / 0.15),
              self->seen->tiles.box, "%.0f%% of the fine steps in %s are %s",
              100 * ratio(apart, most), channel_names[channel],
              sides[steps[PXI_ACTUAL] > steps[PXI_GOLDEN]]);
    }
}

static void look_for_detail(const trial *self)
{
    const struct pxi_rough_sums *rough = &self->seen->rough;
    double lean = ratio(rough->sharper, rough->pixels.count),
           gained = ratio(rough->gained, rough->pixels.count);
    // Another rasteriser may filter a little more softly, but then it shows in many places.
    double noise = noise_elsewhere(self->seen),
           fewest = 3 * PXI_TILE * (1 + noise) + noise * self->seen->tiles.count / 4,
           amount = fmin(fabs(gained) / (0.1 + 0.16 * noise), rough->pixels.count / fewest);
    claim(self, fmin(fabs(lean) / 0.75, amount), rough->pixels.box, "%s",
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
