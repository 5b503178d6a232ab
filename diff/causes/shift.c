// Looks in the patches for the shift that brings the two images together.
//
// A patch reaches only downwards. So for content that moved down, golden pixels are sought in the
// actual image below them, and for content that moved up, actual pixels in the golden.
#include "diff/causes/causes.h"

#include <stdlib.h>

#define MARKS (2 * PXI_PATCHES)
#define STARTS 3
#define UNMATCHED 0.45 // the most of the marks' weight that a likely shift leaves
#define ACROSS (2 * PXI_LONGEST_SHIFT + 4) // every sideways shift, in whole vectors

// By how far below and beside a mark its counterpart lies.
typedef float shift_costs[PXI_LONGEST_SHIFT + 1][ACROSS];

typedef struct shift {
    int dx, dy;
    double cost;
} shift;

// A differing pixel to look for.
typedef struct mark {
    const pxi_patch *patch;
    int x, y;
    pxi_pixel_pair pixel;
    float weight;
} mark;

static pxi_pixel_pair pair_at(const pxi_samples *samples, const pxi_patch *patch, int x, int y)
{
    return (pxi_pixel_pair){pxi_patch_pixel(samples, patch->actual, (size_t)x, (size_t)y),
                            pxi_patch_pixel(samples, patch->golden, (size_t)x, (size_t)y)};
}

// False if the pixel's counterpart is not known.
PXI_INLINE bool weigh_moved(const pxi_samples *samples, const mark *from, int dx, int dy,
                            float *weight)
{
    const pxi_patch *patch = from->patch;
    size_t x = (size_t)from->x + (size_t)(dy < 0 ? -dx : dx), y = (size_t)from->y + abs(dy);
    if (x >= patch->box.width || y >= patch->box.height || patch->skipped[y][x])
        return false;
    *weight = dy < 0 ? pxi_weigh(from->pixel.actual, pxi_patch_pixel(samples, patch->golden, x, y))
                     : pxi_weigh(pxi_patch_pixel(samples, patch->actual, x, y), from->pixel.golden);
    return true;
}

static mark mark_at(const pxi_samples *samples, const pxi_patch *patch, int x, int y)
{
    pxi_pixel_pair pixel = pair_at(samples, patch, x, y);
    return (mark){patch, x, y, pixel,
                  patch->skipped[y][x] ? 0 : pxi_weigh(pixel.actual, pixel.golden)};
}

// Each patch's anchor, and the heaviest other pixel near it.
static void choose_marks(const pxi_samples *samples, mark marks[MARKS])
{
    for (size_t index = 0; index < PXI_PATCHES; index++) {
        const pxi_patch *patch = &samples->patches[index];
        int anchor = (int)patch->anchor;
        int right = PXI_MIN(anchor + PXI_PATCH_CORE, (int)patch->box.width);
        mark *other = &marks[PXI_PATCHES + index];
        marks[index] = mark_at(samples, patch, anchor, 0);
        *other = (mark){.patch = patch};
        for (int y = (int)PXI_MIN(PXI_PATCH_CORE, patch->box.height) - 1; y >= 0; y--)
            for (int x = PXI_MAX(anchor - PXI_PATCH_CORE, 0); x < right; x++) {
                mark next = mark_at(samples, patch, x, y);
                if (next.weight > other->weight)
                    *other = next;
            }
    }
}

// The weights, in quarters, of some 8-bit pixels against others. A constant count makes vector
// code.
PXI_INLINE void weigh_bytes(const uint8_t *first, const uint8_t *second, size_t count,
                            uint8_t *restrict quarters)
{
    uint8_t apart[4 * PXI_PATCH_WIDTH], pairs[2 * PXI_PATCH_WIDTH];
    for (size_t at = 0; at < 4 * count; at++) {
        uint8_t high = PXI_MAX(first[at], second[at]), low = PXI_MIN(first[at], second[at]);
        apart[at] = high - low;
    }
    for (size_t at = 0; at < 2 * count; at++)
        pairs[at] = PXI_MAX(apart[2 * at], apart[2 * at + 1]);
    for (size_t x = 0; x < count; x++)
        quarters[x] = pxi_quarters_of(PXI_MAX(pairs[2 * x], pairs[2 * x + 1]));
}

// The weight of one pixel against each in a row of a patch.
static void weigh_against_row(const pxi_samples *samples, const mark *from, bool upwards, size_t y,
                              const uint8_t *repeated, float *restrict weights)
{
    const uint8_t *side = upwards ? from->patch->golden : from->patch->actual;
    if (samples->format != PXI_FORMAT_RGBA8) {
        for (size_t x = 0; x < PXI_PATCH_WIDTH; x++) {
            pxi_colour other = pxi_patch_pixel(samples, side, x, y);
            weights[x] = upwards ? pxi_weigh(from->pixel.actual, other)
                                 : pxi_weigh(other, from->pixel.golden);
        }
        return;
    }
    uint8_t quarters[PXI_PATCH_WIDTH];
    weigh_bytes(repeated, side + 4 * y * PXI_PATCH_WIDTH, PXI_PATCH_WIDTH, quarters);
    for (size_t x = 0; x < PXI_PATCH_WIDTH; x++)
        weights[x] = (float)quarters[x] / PXI_QUARTERS;
}

// Adds what every shift in one direction leaves of a mark: half where the counterpart is unknown.
static void add_mark(const pxi_samples *samples, const mark *from, bool upwards, shift_costs costs)
{
    const pxi_patch *patch = from->patch;
    const uint8_t *own = upwards ? patch->actual : patch->golden;
    uint8_t repeated[PXI_PATCH_WIDTH][4];
    for (size_t x = 0; x < PXI_COUNT(repeated); x++)
        memcpy(repeated[x], own + 4 * (size_t)(from->y * PXI_PATCH_WIDTH + from->x), 4);
    float line[PXI_PATCH_WIDTH + ACROSS], *weights = line + PXI_LONGEST_SHIFT;
    for (size_t x = 0; x < PXI_COUNT(line); x++)
        line[x] = from->weight / 2;

    for (size_t down = upwards; down <= PXI_LONGEST_SHIFT; down++) {
        size_t y = (size_t)from->y + down, known = y < patch->box.height ? patch->box.width : 0;
        if (known)
            weigh_against_row(samples, from, upwards, y, repeated[0], weights);
        for (size_t x = samples->skips ? 0 : known; x < PXI_PATCH_WIDTH; x++)
            if (x >= known || patch->skipped[y][x])
                weights[x] = from->weight / 2;
        for (size_t across = 0; across < ACROSS; across++)
            costs[down][across] += line[(size_t)from->x + across];
    }
}

// Shorter shifts are tried first, and win ties: a flat shape fits any shift past the true one.
static size_t find_starts(const pxi_samples *samples, shift starts[STARTS])
{
    mark marks[MARKS];
    choose_marks(samples, marks);
    shift_costs moved_down = {{0}}, moved_up = {{0}};
    double limit = 0;
    for (const mark *next = marks; next < marks + MARKS; next++) {
        if (next->weight == 0)
            continue;
        limit += next->weight * UNMATCHED;
        add_mark(samples, next, false, moved_down);
        add_mark(samples, next, true, moved_up);
    }
    size_t count = 0;
    for (int length = 1; length <= 2 * PXI_LONGEST_SHIFT; length++)
        for (int step = 0; step < 4 * length; step++) {
            int dx = abs(step - 2 * length) - length;
            int dy = (step < 2 * length ? 1 : -1) * (length - abs(dx));
            if (abs(dx) > PXI_LONGEST_SHIFT || abs(dy) > PXI_LONGEST_SHIFT)
                continue;
            double cost = dy < 0 ? moved_up[-dy][PXI_LONGEST_SHIFT - dx]
                                 : moved_down[dy][PXI_LONGEST_SHIFT + dx];
            if (cost >= limit)
                continue;
            size_t place = PXI_MIN(count, STARTS - 1);
            for (; place > 0 && starts[place - 1].cost > cost; place--)
                starts[place] = starts[place - 1];
            starts[place] = (shift){dx, dy, cost};
            count = PXI_MIN(count + 1, STARTS);
            if (count == STARTS)
                limit = starts[STARTS - 1].cost;
        }
    return count;
}

// The weight of one block of 8-bit pixels against another.
static double weigh_block(const uint8_t *first, const uint8_t *second)
{
    if (memcmp(first, second, 4 * PXI_BLOCK) == 0)
        return 0;
    uint8_t quarters[PXI_BLOCK];
    uint16_t sum = 0;
    weigh_bytes(first, second, PXI_BLOCK, quarters);
    for (size_t x = 0; x < PXI_BLOCK; x++)
        sum += quarters[x];
    return (double)sum / PXI_QUARTERS;
}

static void add_row(const pxi_samples *samples, const pxi_patch *patch, int y, shift by,
                    pxi_balance *sum)
{
    int across = by.dy < 0 ? -by.dx : by.dx, left = PXI_MAX(-across, 0);
    int count = (int)patch->box.width - abs(across);
    if (samples->format == PXI_FORMAT_RGBA8 && !samples->skips && count >= PXI_BLOCK) {
        // The block that is centred nearest the anchor stands for the row.
        left += PXI_MIN(PXI_MAX((int)patch->anchor - left - PXI_BLOCK / 2, 0), count - PXI_BLOCK);
        size_t here = 4 * (size_t)(y * PXI_PATCH_WIDTH + left);
        size_t there = 4 * (size_t)((y + abs(by.dy)) * PXI_PATCH_WIDTH + left + across);
        sum->before += weigh_block(patch->actual + here, patch->golden + here);
        sum->after += weigh_block(patch->actual + (by.dy < 0 ? here : there),
                                  patch->golden + (by.dy < 0 ? there : here));
        return;
    }
    for (int x = left; x < left + count; x++) {
        mark here = mark_at(samples, patch, x, y);
        float weight;
        if (!patch->skipped[y][x] && weigh_moved(samples, &here, by.dx, by.dy, &weight)) {
            sum->before += here.weight;
            sum->after += weight;
        }
    }
}

// Over the patches' equal pixels too, which a wrong shift would make differ.
static pxi_balance balance_in_patches(const pxi_samples *samples, int dx, int dy)
{
    pxi_balance sum = {0};
    for (const pxi_patch *patch = samples->patches; patch < samples->patches + PXI_PATCHES; patch++)
        for (int y = 0; y + abs(dy) < (int)patch->box.height; y += y < PXI_PATCH_CORE ? 1 : 3)
            add_row(samples, patch, y, (shift){dx, dy, 0}, &sum);
    return sum;
}

static shift measured(const pxi_samples *samples, int dx, int dy)
{
    bool possible = (dx || dy) && PXI_MAX(abs(dx), abs(dy)) <= PXI_LONGEST_SHIFT;
    return (shift){dx, dy,
                   possible ? 1 - pxi_balance_explained(balance_in_patches(samples, dx, dy)) : 1};
}

// Walks in each direction for as long as that helps, until none does.
static shift descend(const pxi_samples *samples, shift best)
{
    static const int ways[4][2] = {{-1, 0}, {0, -1}, {1, 0}, {0, 1}};
    for (int way = 0, failures = 0; failures < 4 && best.cost > 0 && best.cost < 1;) {
        shift next = measured(samples, best.dx + ways[way][0], best.dy + ways[way][1]);
        failures = next.cost < best.cost ? 0 : failures + 1;
        if (failures)
            way = (way + 1) % 4;
        else
            best = next;
    }
    return best;
}

void pxi_suspect_shift(const pxi_samples *samples, pxi_suspect *suspect)
{
    shift starts[STARTS], best = {0, 0, 1};
    size_t count = find_starts(samples, starts);
    for (size_t index = 0; index < count; index++) {
        shift next = measured(samples, starts[index].dx, starts[index].dy);
        if (next.cost < best.cost)
            best = next;
    }
    best = descend(samples, best);
    suspect->move = (pxi_move){.dx = best.dx, .dy = best.dy};
    suspect->balance = (pxi_balance){1, best.cost};
}

void pxi_cause_set_move(pxi_cause *cause, const char *subject, int dx, int dy)
{
    char across[32] = "", down[32] = "";
    if (dx)
        snprintf(across, sizeof across, "%d pixel%s %s", abs(dx), abs(dx) == 1 ? "" : "s",
                 dx > 0 ? "right" : "left");
    if (dy)
        snprintf(down, sizeof down, "%d pixel%s %s", abs(dy), abs(dy) == 1 ? "" : "s",
                 dy > 0 ? "down" : "up");
    cause->dx = dx;
    cause->dy = dy;
    snprintf(cause->text, sizeof cause->text, "%s has moved %s%s%s", subject, across,
             dx && dy ? " and " : "", down);
}
