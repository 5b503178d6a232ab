// Two mistakes at once: the pixels have moved, and their colours have changed.
//
// Colours cannot be matched before the second mistake is known. But every change of colour that is
// tried keeps light pixels lighter than dark ones, so the move is the one after which the sums of
// the channels correlate best.
#include "diff/causes/causes.h"

#define LEAST_CORRELATION 0.8
#define LONGEST_WALK 8 // pixels of shift

typedef struct pairing {
    pxi_move by;
    pxi_pixel_pair pixels[PXI_MOST_PAIRS];
    size_t count;
    double misfit; // 1 less the correlation
} pairing;

static void add_pairs(const pxi_samples *samples, const pxi_patch *patch, pairing *self)
{
    pxi_move by = self->by;
    // A patch reaches only downwards, and only its first row is known under a flip.
    size_t y = (size_t)PXI_MAX(by.dy, 0), from_y = (size_t)PXI_MAX(-by.dy, 0);
    if (y + from_y >= patch->box.height || (by.vertical && !patch->has_from_below))
        return;
    const uint8_t *golden = by.vertical ? (by.horizontal ? patch->from_opposite : patch->from_below)
                                        : (by.horizontal ? patch->from_across : patch->golden);
    for (size_t turn = 0; turn < PXI_MOST_PAIRS / PXI_PATCHES; turn++) {
        size_t x = (patch->anchor + 2 * turn + PXI_PATCH_WIDTH - 32) % patch->box.width;
        size_t from_x = by.horizontal ? patch->box.width - 1 - x : x - (size_t)by.dx;
        if (from_x < patch->box.width && !patch->skipped[y][x] &&
            (golden != patch->golden || !patch->skipped[from_y][from_x]))
            self->pixels[self->count++] =
                (pxi_pixel_pair){pxi_patch_pixel(samples, patch->actual, x, y),
                                 pxi_patch_pixel(samples, golden, from_x, from_y)};
    }
}

static void pair_up(const pxi_samples *samples, pxi_move by, pairing *self)
{
    self->by = by;
    self->count = 0;
    for (size_t index = 0; index < PXI_PATCHES; index++)
        add_pairs(samples, &samples->patches[index], self);
    double a = 0, g = 0, aa = 0, gg = 0, ag = 0, count = (double)self->count;
    for (const pxi_pixel_pair *pixel = self->pixels; pixel < self->pixels + self->count; pixel++) {
        double ours = pxi_colour_sum(pixel->actual), theirs = pxi_colour_sum(pixel->golden);
        a += ours;
        g += theirs;
        aa += ours * ours;
        gg += theirs * theirs;
        ag += ours * theirs;
    }
    double spread = (count * aa - a * a) * (count * gg - g * g);
    self->misfit = spread > 0 ? 1 - (count * ag - a * g) / sqrt(spread) : 1;
}

static bool improve(const pxi_samples *samples, pxi_move by, pairing *best)
{
    pairing next;
    pair_up(samples, by, &next);
    if (next.misfit >= 0.9 * best->misfit)
        return false;
    *best = next;
    return true;
}

bool pxi_suspect_together(const pxi_samples *samples, pxi_suspect *suspect)
{
    pairing best;
    pair_up(samples, (pxi_move){0}, &best);
    double unmoved = best.misfit;
    for (int step = 0, improved = 1; improved && step < LONGEST_WALK; step++) {
        pxi_move from = best.by;
        improved = 0;
        for (int way = 1; way < 9; way += 2)
            improved |= improve(
                samples, (pxi_move){.dx = from.dx + way % 3 - 1, .dy = from.dy + way / 3 - 1},
                &best);
    }
    for (int flips = 1; flips < 4; flips++)
        improve(samples, (pxi_move){.vertical = flips & 1, .horizontal = flips & 2}, &best);
    if (best.misfit > 1 - LEAST_CORRELATION || best.misfit >= unmoved / 2)
        return false;
    bool recoloured = pxi_suspect_colours(samples, best.pixels, best.count, suspect);
    if (!recoloured && !(best.by.vertical && best.by.horizontal))
        return false;
    if (!recoloured)
        *suspect = (pxi_suspect){0};
    suspect->move = best.by;
    return true;
}
