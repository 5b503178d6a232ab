// Every loop here runs over a whole plane without branching, so that the compiler turns it into
// vector instructions for whichever processor it is compiled for.
#include "diff/driver/tile.h"

#define LARGEST_PUSH 6   // steps
#define FINE_STEP 2      // what 6-bit colour can no longer show
#define LARGEST_STEP 511 // only in float images; it keeps sums of squares within 32 bits

PXI_INLINE int16_t least(int16_t a, int16_t b)
{
    return PXI_MIN(a, b);
}

PXI_INLINE int16_t most(int16_t a, int16_t b)
{
    return PXI_MAX(a, b);
}

PXI_INLINE int16_t size_of(int16_t value)
{
    return most(value, -value);
}

PXI_INLINE int16_t limited(int16_t value, int16_t limit)
{
    return least(most(value, -limit), limit);
}

PXI_INLINE int16_t is_fine(int16_t step)
{
    return (uint16_t)(size_of(step) - 1) < FINE_STEP;
}

// Which of the costlier sums a tile needs. Each combination is compiled by itself.
typedef struct needs {
    bool limits, fine_steps;
} needs;

PXI_INLINE int16_t step_between(int16_t from, int16_t to, needs wanted)
{
    return wanted.limits ? limited(to - from, LARGEST_STEP) : (int16_t)(to - from);
}

PXI_INLINE void add_steps(const pxi_tile *tile, int channel, pxi_axis axis, needs wanted,
                          pxi_tile_measures *found)
{
    const int16_t *actual = pxi_tile_channel(tile, PXI_ACTUAL, channel),
                  *golden = pxi_tile_channel(tile, PXI_GOLDEN, channel), *inside = tile->inside;
    ptrdiff_t back = axis == PXI_ACROSS ? 1 : PXI_TILE_PITCH;
    int32_t actual_energy = 0, golden_energy = 0, shared_energy = 0, lag = 0;
    int16_t our_fine = 0, their_fine = 0;
    for (ptrdiff_t at = 0; at < PXI_PLACES; at++) {
        int16_t ours = step_between(actual[at - back], actual[at], wanted) & inside[at];
        int16_t theirs = step_between(golden[at - back], golden[at], wanted) & inside[at];
        actual_energy += ours * ours;
        golden_energy += theirs * theirs;
        shared_energy += ours * theirs;
        lag += (int16_t)(ours + theirs) * step_between(actual[at], golden[at], wanted);
        our_fine += wanted.fine_steps & is_fine(ours);
        their_fine += wanted.fine_steps & is_fine(theirs);
    }
    pxi_channel_measures *sums = &found->channels[channel];
    sums->energy[PXI_ACTUAL] += actual_energy;
    sums->energy[PXI_GOLDEN] += golden_energy;
    sums->error_energy += actual_energy + golden_energy - 2 * shared_energy;
    sums->fine_steps[PXI_ACTUAL] += our_fine;
    sums->fine_steps[PXI_GOLDEN] += their_fine;
    // Where a picture has moved, its difference is its slope times the distance. Both are taken
    // halfway between two pixels and between the two images, which is exact for a move of a pixel.
    // On a gentle slope, rounding would look like a move.
    found->motion[axis].slope += actual_energy + golden_energy + 2 * shared_energy;
    if (found->largest > PXI_CLEAR_MARGIN)
        found->motion[axis].drift += 2 * lag + actual_energy - golden_energy;
}

PXI_INLINE void measure_steps(const pxi_tile *tile, needs wanted, pxi_tile_measures *found)
{
    for (int channel = 0; channel < tile->channels; channel++) {
        add_steps(tile, channel, PXI_ACROSS, wanted, found);
        add_steps(tile, channel, PXI_DOWN, wanted, found);
    }
}

PXI_INLINE void measure_channel(const int16_t *actual, const int16_t *golden, const int16_t *inside,
                                int16_t *restrict deltas, pxi_channel_measures *found)
{
    int16_t push = 0;
    int32_t level = 0;
    for (ptrdiff_t at = 0; at < PXI_PLACES; at++) {
        int16_t difference = (int16_t)(actual[at] - golden[at]) & inside[at];
        deltas[at] = most(deltas[at], size_of(difference));
        push += limited(difference, LARGEST_PUSH);
        level -= (int16_t)(actual[at] + golden[at]) * inside[at];
    }
    found->push = push;
    found->level = level;
}

// Raises `contrast` to the range of each pixel's 3x3 neighbourhood in `near`, and `excess` to how
// far the other image's pixel lies outside that range.
PXI_INLINE void hold_to_neighbours(const int16_t *near, const int16_t *other,
                                   int16_t *restrict contrast, int16_t *restrict excess)
{
    for (ptrdiff_t at = 0; at < PXI_PLACES; at++) {
        int16_t low = near[at], high = near[at];
#pragma GCC unroll 9
        for (int cell = 0; cell < 9; cell++) {
            int16_t next = near[at + pxi_towards_cell(cell)];
            low = least(low, next);
            high = most(high, next);
        }
        contrast[at] = most(contrast[at], high - low);
        excess[at] = most(excess[at], most(other[at] - high, low - other[at]));
    }
}

PXI_INLINE void list_by_row(const pxi_layer members, pxi_tile_set rows)
{
    for (size_t y = 0; y < PXI_TILE; y++) {
        uint16_t row = 0;
        for (size_t x = 0; x < PXI_TILE; x++)
            row += (uint16_t)(members[y * PXI_TILE_PITCH + 1 + x] * pxi_column_bits[x]);
        rows[y] = row;
    }
}

PXI_INLINE void class_pixels(pxi_tile *tile, pxi_tile_measures *found)
{
    pxi_layer ours = {0}, theirs = {0}, excess = {0}, off, foreign, crossed, heavy;
    for (int channel = 0; channel < tile->channels; channel++) {
        const int16_t *actual = pxi_tile_channel(tile, PXI_ACTUAL, channel),
                      *golden = pxi_tile_channel(tile, PXI_GOLDEN, channel);
        hold_to_neighbours(actual, golden, ours, excess);
        hold_to_neighbours(golden, actual, theirs, excess);
    }
    uint16_t strong_count = 0, foreign_count = 0, heavy_count = 0;
    for (ptrdiff_t at = 0; at < PXI_PLACES; at++) {
        // The calmer image decides, or a spot would excuse itself by its own contrast.
        int16_t contrast = least(ours[at], theirs[at]), range = most(ours[at], theirs[at]),
                delta = tile->deltas[at];
        int16_t strong = delta > (int16_t)(PXI_CLEAR_MARGIN + (contrast >> 2));
        foreign[at] = strong & (excess[at] > (int16_t)(PXI_CLEAR_MARGIN + (contrast >> 1)));
        crossed[at] = (delta > (int16_t)(2 * PXI_CLEAR_MARGIN + (contrast >> 1))) & ~foreign[at];
        heavy[at] = delta > (int16_t)(4 * PXI_CLEAR_MARGIN + (range >> 2));
        off[at] = delta > PXI_CLEAR_MARGIN;
        tile->ranges[at] = range;
        strong_count += strong;
        foreign_count += foreign[at];
        heavy_count += heavy[at];
    }
    found->strong = strong_count;
    found->foreign = foreign_count;
    found->heavy = heavy_count;
    if (strong_count)
        list_by_row(off, found->off_set);
    if (foreign_count)
        list_by_row(foreign, found->foreign_set);
    if (strong_count > foreign_count)
        list_by_row(crossed, found->crossed_set);
    if (heavy_count)
        list_by_row(heavy, found->heavy_set);
}

PXI_INLINE void split_channels(const uint32_t *restrict packed, pxi_plane planes[restrict 4])
{
    for (size_t at = 0; at < PXI_PLANE_SIZE; at++) {
        uint32_t pixel =
            __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? packed[at] : __builtin_bswap32(packed[at]);
        uint16_t low = (uint16_t)pixel, high = (uint16_t)(pixel >> 16);
        planes[0][at] = (int16_t)(low & 255);
        planes[1][at] = (int16_t)(low >> 8);
        planes[2][at] = (int16_t)(high & 255);
        planes[3][at] = (int16_t)(high >> 8);
    }
}

PXI_INLINE bool alpha_is_constant(const pxi_tile *tile)
{
    const int16_t *actual = tile->planes[PXI_ACTUAL][3] + PXI_PLANE_START,
                  *golden = tile->planes[PXI_GOLDEN][3] + PXI_PLANE_START;
    int16_t first = *golden, varies = 0;
    for (ptrdiff_t at = 0; at < PXI_PLACES; at++)
        varies |= (actual[at] ^ first) | (golden[at] ^ first) |
                  (actual[at + 2 * PXI_TILE_PITCH] ^ first) |
                  (golden[at + 2 * PXI_TILE_PITCH] ^ first);
    return !varies;
}

PXI_INLINE void measure(pxi_tile *tile, pxi_tile_measures *found)
{
    *found = (pxi_tile_measures){0};
    for (pxi_side side = 0; tile->is_packed && side < PXI_SIDES; side++)
        split_channels(tile->packed[side], tile->planes[side]);
    tile->channels = alpha_is_constant(tile) ? 3 : 4;
    memset(tile->deltas, 0, sizeof tile->deltas);
    for (int channel = 0; channel < tile->channels; channel++)
        measure_channel(pxi_tile_channel(tile, PXI_ACTUAL, channel),
                        pxi_tile_channel(tile, PXI_GOLDEN, channel), tile->inside, tile->deltas,
                        &found->channels[channel]);
    uint16_t changed = 0, coarse = 0, disturbed = 0;
    int16_t largest = 0;
    int32_t disturbance = 0;
    for (ptrdiff_t at = 0; at < PXI_PLACES; at++) {
        int16_t delta = tile->deltas[at];
        changed += delta > 0;
        coarse += delta > 1;
        disturbed += delta > PXI_ROUNDING;
        disturbance += most(delta - PXI_ROUNDING, 0);
        largest = most(largest, delta);
    }
    found->changed = changed;
    found->coarse = coarse;
    found->disturbed = disturbed;
    found->disturbance = disturbance;
    found->largest = largest;
    if (!tile->is_packed)
        measure_steps(tile, (needs){.limits = true, .fine_steps = true}, found);
    else if (largest <= PXI_FAINT)
        measure_steps(tile, (needs){.fine_steps = true}, found);
    else
        measure_steps(tile, (needs){false, false}, found);
    if (largest > PXI_CLEAR_MARGIN)
        class_pixels(tile, found);
}

#if defined(__x86_64__)
PXI_AVX2 static void measure_with_avx2(pxi_tile *tile, pxi_tile_measures *found)
{
    measure(tile, found);
}
#endif

static void measure_portably(pxi_tile *tile, pxi_tile_measures *found)
{
    measure(tile, found);
}

pxi_tile_measurer *pxi_tile_measurer_in_use(void)
{
#if defined(__x86_64__)
    if (pxi_tier_in_use() == PXI_TIER_AVX2)
        return measure_with_avx2;
#endif
    return measure_portably;
}

void pxi_tile_set_inside(pxi_tile *tile, const pxi_tile_set inside)
{
    tile->compared = 0;
    for (int y = 0; y < PXI_TILE; y++) {
        unsigned bits = inside[y];
        tile->compared += bits == UINT16_MAX ? PXI_TILE : (uint32_t)__builtin_popcount(bits);
        if (bits == tile->inside_set[y])
            continue;
        tile->inside_set[y] = inside[y];
        for (int x = 0; x < PXI_TILE; x++)
            tile->inside[pxi_place_of(x, y)] = bits >> x & 1 ? -1 : 0;
    }
}
