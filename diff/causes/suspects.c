// Tries each suspect on the patches.
#include "diff/causes/causes.h"

#include "base/parallel.h"

#define PAIRS_IN_PATCH (PXI_MOST_PAIRS / PXI_PATCHES)
// For a suspect that is tried on few pixels this is lower than what it takes to be named.
#define WORTH_CONFIRMING 0.55

typedef struct screening {
    const pxi_samples *samples;
    pxi_pixel_pair pixels[PXI_MOST_PAIRS];
    size_t count;
} screening;

float pxi_delta_past_white(pxi_colour a, pxi_colour b)
{
    return pxi_colour_delta(pxi_colour_compress(a), pxi_colour_compress(b));
}

void pxi_colour_store(pxi_colour colour, pxi_format format, double stored[4])
{
    double scale = pxi_format_maximum(format) / 255;
    for (int channel = 0; channel < 4; channel++)
        stored[channel] = scale >= 1 ? round(colour[channel] * scale) : colour[channel] * scale;
}

pxi_suspect pxi_suspect_of(pxi_cause_kind kind, pxi_format format)
{
    return (pxi_suspect){.cause.kind = kind,
                         .rounds = format == PXI_FORMAT_RGBA8,
                         .ceiling = format == PXI_FORMAT_RGBA_FLOAT ? INFINITY : 255};
}

void pxi_suspect_try(pxi_suspect *suspect, const pxi_pixel_pair *pixels, size_t count)
{
    suspect->balance = (pxi_balance){0};
    for (const pxi_pixel_pair *pixel = pixels; pixel < pixels + count; pixel++) {
        suspect->balance.before += pxi_weigh(pixel->actual, pixel->golden);
        suspect->balance.after += suspect->left_over(suspect, *pixel);
    }
}

static void keep_if_better(const screening *self, pxi_suspect *variant, pxi_suspect *best)
{
    pxi_suspect_try(variant, self->pixels, self->count);
    if (pxi_balance_explained(variant->balance) > pxi_balance_explained(best->balance))
        *best = *variant;
}

static float left_by_blank(const pxi_suspect *self, pxi_pixel_pair pixel)
{
    return pxi_weigh(pixel.actual, self->offset);
}

static void suspect_blank(const screening *self, pxi_suspect *best)
{
    pxi_colour colour = best->offset = self->pixels[0].actual;
    best->left_over = left_by_blank;
    pxi_suspect_try(best, self->pixels, self->count);
    double *stored = best->cause.colour;
    pxi_colour_store(colour, self->samples->format, stored);
    if (pxi_colour_largest(pxi_colour_abs(colour)) > 1e29)
        best->balance = (pxi_balance){0};
    pxi_suspect_describe(best, "the picture is all one colour (R %.5g, G %.5g, B %.5g, A %.5g)",
                         stored[0], stored[1], stored[2], stored[3]);
}

static float left_by_alpha(const pxi_suspect *self, pxi_pixel_pair pixel)
{
    (void)self;
    pixel.actual[3] = pixel.golden[3];
    return pxi_weigh(pixel.actual, pixel.golden);
}

static void suspect_alpha(const screening *self, pxi_suspect *best)
{
    best->left_over = left_by_alpha;
    pxi_suspect_try(best, self->pixels, self->count);
    pxi_suspect_describe(best, "alpha differs where the colours do not");
}

static float left_by_order(const pxi_suspect *self, pxi_pixel_pair pixel)
{
    const uint8_t *order = self->order;
    pxi_colour golden = pixel.golden;
    return pxi_weigh(pixel.actual, (pxi_colour){golden[order[0]], golden[order[1]],
                                                golden[order[2]], golden[order[3]]});
}

static void suspect_order(const screening *self, pxi_suspect *best)
{
    static const char channels[] = "RGBA";
    static const char *const orders[] = {"BGRA", "GRBA", "RBGA", "GBRA", "BRGA",
                                         "ARGB", "ABGR", "GBAR", "AGBR"};
    pxi_suspect variant = *best;
    variant.left_over = left_by_order;
    for (size_t index = 0; index < PXI_COUNT(orders); index++) {
        for (int place = 0; place < 4; place++)
            variant.order[place] = (uint8_t)(strchr(channels, orders[index][place]) - channels);
        variant.cause.variant = orders[index];
        keep_if_better(self, &variant, best);
    }
    if (best->cause.variant)
        pxi_suspect_describe(best, "the channels are in the order %s", best->cause.variant);
}

// Compared after multiplying, because dividing by a small alpha magnifies rounding.
static float left_by_premultiplying(const pxi_suspect *self, pxi_pixel_pair pixel)
{
    pxi_colour straight = self->reversed ? pixel.actual : pixel.golden;
    float alpha = straight[3] / 255;
    pxi_colour multiplied = straight * (pxi_colour){alpha, alpha, alpha, 1};
    return pxi_weigh(self->reversed ? pixel.golden : pixel.actual,
                     self->rounds ? pxi_colour_round(multiplied) : multiplied);
}

static void suspect_premultiplying(const screening *self, pxi_suspect *best)
{
    pxi_suspect variant = *best;
    variant.left_over = left_by_premultiplying;
    for (int reversed = 0; reversed < 2; reversed++) {
        variant.reversed = reversed;
        variant.cause.variant = reversed ? "straight" : "premultiplied";
        keep_if_better(self, &variant, best);
    }
    pxi_suspect_describe(best, "the %s colours are multiplied by alpha, and the %s are not",
                         best->reversed ? "golden's" : "actual image's",
                         best->reversed ? "actual image's" : "golden's");
}

// In 8-bit steps. The constants are those of IEC 61966-2-1.
static float transfer(float steps, float exponent, bool encode)
{
    float value = fmaxf(steps, 0) / 255;
    if (exponent > 0)
        return 255 * powf(value, encode ? 1 / exponent : exponent);
    if (encode)
        return 255 *
               (value <= 0.0031308F ? 12.92F * value : 1.055F * powf(value, 1 / 2.4F) - 0.055F);
    return 255 * (value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F));
}

static pxi_colour through_curve(const pxi_suspect *self, pxi_colour colour, bool encode)
{
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = self->rounds ? self->curve[encode][(size_t)colour[channel]]
                                       : transfer(colour[channel], self->exponent, encode);
    return colour;
}

// Rounding and noise look smallest on the side where the curve is flatter, which varies by channel.
static float left_by_curve(const pxi_suspect *self, pxi_pixel_pair pixel)
{
    pxi_colour linear = self->reversed ? pixel.actual : pixel.golden;
    pxi_colour encoded = self->reversed ? pixel.golden : pixel.actual;
    pxi_colour there = pxi_colour_abs(through_curve(self, linear, true) - encoded);
    pxi_colour back = pxi_colour_abs(through_curve(self, encoded, false) - linear);
    return pxi_weight(pxi_colour_largest(pxi_colour_min(there, back)));
}

static void suspect_curve(const screening *self, pxi_suspect *best)
{
    pxi_suspect variant = *best;
    variant.left_over = left_by_curve;
    for (int power = 0; power < 2; power++) {
        variant.exponent = power ? 2.2F : 0;
        for (int encode = 0; encode < 2; encode++)
            for (int steps = 0; steps < 256; steps++)
                variant.curve[encode][steps] =
                    rintf(transfer((float)steps, variant.exponent, encode));
        for (int reversed = 0; reversed < 2; reversed++) {
            variant.reversed = reversed;
            variant.cause.variant = reversed ? "decoded" : "encoded";
            keep_if_better(self, &variant, best);
        }
    }
    // The flatter side also shrinks differences that are mere noise, so those must not count.
    pxi_balance one_way = {0};
    for (size_t index = 0; best->left_over && index < self->count; index++) {
        pxi_pixel_pair pixel = self->pixels[index];
        one_way.before += pxi_colour_delta(pixel.actual, pixel.golden);
        one_way.after +=
            pxi_colour_delta(pixel.actual, through_curve(best, pixel.golden, !best->reversed));
    }
    if (pxi_balance_explained(one_way) < WORTH_CONFIRMING)
        best->balance = (pxi_balance){0};
    pxi_suspect_describe(best, "the picture is too %s by one %s %s",
                         best->reversed ? "dark" : "bright",
                         best->exponent > 0 ? "gamma 2.2" : "sRGB",
                         best->reversed ? "decoding, or lacks the encoding" : "encoding");
}

static void suspect_flip(const screening *self, pxi_suspect *best)
{
    const pxi_samples *samples = self->samples;
    bool vertical = best->cause.kind == PXI_CAUSE_FLIPPED_VERTICALLY;
    for (const pxi_patch *patch = samples->patches; patch < samples->patches + PXI_PATCHES; patch++)
        for (size_t x = 0; (patch->has_from_below || !vertical) && x < patch->box.width; x++) {
            if (patch->skipped[0][x])
                continue;
            pxi_colour actual = pxi_patch_pixel(samples, patch->actual, x, 0);
            pxi_colour mirrored = vertical ? pxi_patch_pixel(samples, patch->from_below, x, 0)
                                           : pxi_patch_pixel(samples, patch->from_across,
                                                             patch->box.width - 1 - x, 0);
            best->balance.before +=
                pxi_weigh(actual, pxi_patch_pixel(samples, patch->golden, x, 0));
            best->balance.after += pxi_weigh(actual, mirrored);
        }
    best->move = (pxi_move){.vertical = vertical, .horizontal = !vertical};
}

static void suspect_shift(const screening *self, pxi_suspect *best)
{
    pxi_suspect_shift(self->samples, best);
    // It was tried on many pixels, so it gets no allowance for chance.
    if (pxi_balance_explained(best->balance) < pxi_suspect_needs(best))
        best->balance = (pxi_balance){0};
}

static void suspect_brightness(const screening *self, pxi_suspect *best)
{
    pxi_suspect_brightness(self->pixels, self->count, "the picture", best);
}

// Each patch's anchor, then pixels further and further from it, differing or not.
static void choose_pixels(screening *self)
{
    const pxi_samples *samples = self->samples;
    for (const pxi_patch *patch = samples->patches; patch < samples->patches + PXI_PATCHES; patch++)
        for (size_t index = 0; index < PAIRS_IN_PATCH; index++) {
            size_t x = (patch->anchor + index * index / 4) % patch->box.width;
            size_t y = index * index / PAIRS_IN_PATCH % patch->box.height;
            if (!patch->skipped[y][x])
                self->pixels[self->count++] =
                    (pxi_pixel_pair){pxi_patch_pixel(samples, patch->actual, x, y),
                                     pxi_patch_pixel(samples, patch->golden, x, y)};
        }
}

// Those with fewer free parameters come first, since they fit less often by chance.
static const struct {
    pxi_cause_kind kind;
    bool may_follow_a_move;
    void (*propose)(const screening *self, pxi_suspect *best);
    double least;
} kinds[] = {
    {PXI_CAUSE_BLANK, false, suspect_blank, 0.97},
    {PXI_CAUSE_ALPHA_ONLY, false, suspect_alpha, WORTH_CONFIRMING},
    {PXI_CAUSE_FLIPPED_VERTICALLY, false, suspect_flip, WORTH_CONFIRMING},
    {PXI_CAUSE_FLIPPED_HORIZONTALLY, false, suspect_flip, WORTH_CONFIRMING},
    {PXI_CAUSE_CHANNELS_SWAPPED, true, suspect_order, WORTH_CONFIRMING},
    {PXI_CAUSE_PREMULTIPLIED_ALPHA, true, suspect_premultiplying, WORTH_CONFIRMING},
    {PXI_CAUSE_SRGB_LINEAR, true, suspect_curve, WORTH_CONFIRMING},
    {PXI_CAUSE_SHIFTED, false, suspect_shift, PXI_LEAST_NUDGED},
    {PXI_CAUSE_BRIGHTNESS, true, suspect_brightness, WORTH_CONFIRMING},
};

bool pxi_suspect_colours(const pxi_samples *samples, const pxi_pixel_pair *pixels, size_t count,
                         pxi_suspect *suspect)
{
    screening moved = {.samples = samples, .count = count};
    memcpy(moved.pixels, pixels, count * sizeof *pixels);
    double needed = PXI_LEAST_EXPLAINED;
    for (size_t index = 0; index < PXI_COUNT(kinds); index++) {
        pxi_suspect next = pxi_suspect_of(kinds[index].kind, samples->format);
        if (kinds[index].may_follow_a_move)
            kinds[index].propose(&moved, &next);
        if (pxi_balance_explained(next.balance) >= needed) {
            *suspect = next;
            needed = pxi_balance_explained(next.balance) + PXI_CLEARLY_BETTER;
        }
    }
    return needed > PXI_LEAST_EXPLAINED;
}

typedef struct proposals {
    screening evidence;
    pxi_suspects *suspects;
    bool has_two; // mistakes together, in the entry after the single ones
} proposals;

// From the end of the list, so that the slowest start first.
static void propose(void *context, size_t turn)
{
    proposals *shared = context;
    size_t index = PXI_COUNT(kinds) - turn;
    pxi_suspect *next = &shared->suspects->of[index];
    if (turn == 0) {
        shared->has_two = pxi_suspect_together(shared->evidence.samples, next);
        return;
    }
    *next = pxi_suspect_of(kinds[index].kind, shared->evidence.samples->format);
    kinds[index].propose(&shared->evidence, next);
}

void pxi_suspects_screen(const pxi_samples *samples, unsigned threads, pxi_suspects *suspects)
{
    proposals shared = {{.samples = samples}, suspects, false};
    choose_pixels(&shared.evidence);
    if (!shared.evidence.count)
        return;
    // Finding a shift takes as long as all the rest, so a third thread would not help.
    pxi_parallel_for(PXI_COUNT(kinds) + 1, pxi_thread_count(threads) > 1 ? 2 : 1, propose, &shared);
    for (size_t index = 0; index < PXI_COUNT(kinds); index++)
        if (pxi_balance_explained(suspects->of[index].balance) >= kinds[index].least)
            suspects->of[suspects->count++] = suspects->of[index];
    if (shared.has_two)
        suspects->of[suspects->count++] = suspects->of[PXI_COUNT(kinds)];
}
