#include "diff/driver/evidence.h"

#define ROUNDING 2     // steps that filtering and blending may add up to
#define CLEAR_MARGIN 4 // steps by which a strong or a foreign pixel is off, even on flat colour
#define LARGEST_PUSH 6 // steps
#define FINE_STEP 2    // what 6-bit colour can no longer show

const int8_t pxi_directions[PXI_DIRECTIONS][2] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1},
                                                  {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};

typedef const pxi_colour (*tile_side)[PXI_TILE + 2];

typedef struct range {
    pxi_colour low, high;
} range;

static inline range range_of_three(const pxi_colour *colours)
{
    return (range){pxi_colour_min(pxi_colour_min(colours[-1], colours[0]), colours[1]),
                   pxi_colour_max(pxi_colour_max(colours[-1], colours[0]), colours[1])};
}

static inline range range_around(tile_side side, size_t x, size_t y)
{
    range above = range_of_three(&side[y - 1][x]), beside = range_of_three(&side[y][x]),
          below = range_of_three(&side[y + 1][x]);
    return (range){pxi_colour_min(pxi_colour_min(above.low, beside.low), below.low),
                   pxi_colour_max(pxi_colour_max(above.high, beside.high), below.high)};
}

static inline pxi_colour outside(pxi_colour colour, range near)
{
    return pxi_colour_max(colour - near.high, near.low - colour);
}

// `x` and `y` count the border.
static void class_pixel(const pxi_tile *tile, size_t x, size_t y, float delta,
                        pxi_tile_measures *found)
{
    range ours = range_around(tile->actual, x, y), theirs = range_around(tile->golden, x, y);
    // The calmer image decides, or a spot would excuse itself by its own contrast.
    float our_contrast = pxi_colour_largest(ours.high - ours.low);
    float their_contrast = pxi_colour_largest(theirs.high - theirs.low);
    float contrast = PXI_MIN(our_contrast, their_contrast);
    if (delta <= CLEAR_MARGIN + contrast / 4)
        return;
    found->strong++;
    pxi_colour actual = tile->actual[y][x];
    pxi_colour excess = pxi_colour_max(outside(actual, theirs), outside(tile->golden[y][x], ours));
    if (pxi_colour_largest(excess) > CLEAR_MARGIN + contrast / 2) {
        found->foreign++;
        found->foreign_in_row[y - 1] |= 1U << (x - 1);
        return;
    }
    for (size_t way = 0; way < PXI_DIRECTIONS; way++) {
        pxi_colour there = tile->golden[y + pxi_directions[way][1]][x + pxi_directions[way][0]];
        found->came_from[way] += pxi_colour_delta(actual, there) <= delta / 4;
    }
}

static inline pxi_colour_test is_fine(pxi_colour squared_step)
{
    return (squared_step > 0) & (squared_step <= FINE_STEP * FINE_STEP);
}

// The steps from the pixels that lie `back` places earlier in the tile.
static void measure_steps(const pxi_tile *tile, size_t back_x, size_t back_y,
                          pxi_tile_measures *found)
{
    pxi_colour actual_energy = {0}, golden_energy = {0}, error_energy = {0};
    pxi_colour_test our_fine = {0}, their_fine = {0};
    for (size_t y = 1; y <= tile->box.height; y++)
        for (size_t x = 1; x <= tile->box.width; x++) {
            pxi_colour ours = tile->actual[y][x] - tile->actual[y - back_y][x - back_x];
            pxi_colour theirs = tile->golden[y][x] - tile->golden[y - back_y][x - back_x];
            error_energy += (ours - theirs) * (ours - theirs);
            actual_energy += ours * ours;
            golden_energy += theirs * theirs;
            our_fine -= is_fine(ours * ours);
            their_fine -= is_fine(theirs * theirs);
        }
    found->actual_energy += actual_energy;
    found->golden_energy += golden_energy;
    found->error_energy += error_energy;
    found->fine_steps += their_fine;
    found->lost_fine_steps += their_fine - our_fine;
}

void pxi_tile_measure(const pxi_tile *tile, pxi_tile_measures *found)
{
    *found = (pxi_tile_measures){0};
    pxi_colour push = {0}, level = {0};
    uint32_t changed = 0, coarse = 0;
    for (size_t y = 1; y <= tile->box.height; y++)
        for (size_t x = 1; x <= tile->box.width; x++) {
            pxi_colour difference = tile->actual[y][x] - tile->golden[y][x];
            float delta = pxi_colour_largest(pxi_colour_abs(difference));
            push += pxi_colour_clamp(difference, -LARGEST_PUSH, LARGEST_PUSH);
            level += tile->golden[y][x];
            changed += delta > 0;
            coarse += delta > 1;
            if (delta <= ROUNDING)
                continue;
            found->disturbed++;
            found->disturbance += delta - ROUNDING;
            if (delta > CLEAR_MARGIN)
                class_pixel(tile, x, y, delta, found);
        }
    found->push = push;
    found->level = level;
    found->changed = changed;
    found->coarse = coarse;
    measure_steps(tile, 1, 0, found);
    measure_steps(tile, 0, 1, found);
}
