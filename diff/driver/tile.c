// Every loop here runs over a whole plane without branching, so that the compiler turns it into
// vector instructions for whichever processor it is compiled for.
#include "diff/driver/evidence.h"

#define ROUNDING 2       // steps that filtering and blending may add up to
#define CLEAR_MARGIN 4   // steps by which a strong or a foreign pixel is off, even on flat colour
#define LARGEST_PUSH 6   // steps
#define FINE_STEP 2      // what 6-bit colour can no longer show
#define LARGEST_STEP 511 // only in float images; it keeps sums of squares within 32 bits

#define PLACES (PXI_TILE * PXI_TILE_PITCH)

const int8_t pxi_directions[PXI_DIRECTIONS][2] = {{-1, 0},  {1, 0},  {0, -1}, {0, 1},
                                                  {-1, -1}, {1, -1}, {-1, 1}, {1, 1}};

// One value for each place in the tile's own rows.
typedef int16_t layer[PLACES];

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

PXI_INLINE const int16_t *own_rows(const pxi_plane plane)
{
    return plane + PXI_PLANE_START + PXI_TILE_PITCH;
}

PXI_INLINE int16_t is_fine(int16_t step)
{
    return (uint16_t)(size_of(step) - 1) < FINE_STEP;
}

PXI_INLINE void add_steps(const int16_t *actual, const int16_t *golden, const int16_t *inside,
                          ptrdiff_t back, pxi_channel_measures *found)
{
    int32_t actual_energy = 0, golden_energy = 0, shared_energy = 0;
    int16_t our_fine = 0, their_fine = 0;
    for (ptrdiff_t at = 0; at < PLACES; at++) {
        int16_t ours = limited(actual[at] - actual[at - back], LARGEST_STEP) & inside[at];
        int16_t theirs = limited(golden[at] - golden[at - back], LARGEST_STEP) & inside[at];
        actual_energy += ours * ours;
        golden_energy += theirs * theirs;
        shared_energy += ours * theirs;
        our_fine += is_fine(ours);
        their_fine += is_fine(theirs);
    }
    found->actual_energy += actual_energy;
    found->golden_energy += golden_energy;
    found->error_energy += actual_energy + golden_energy - 2 * shared_energy;
    found->fine_steps += their_fine;
    found->lost_fine_steps += their_fine - our_fine;
}

PXI_INLINE void measure_channel(const int16_t *actual, const int16_t *golden, const int16_t *inside,
                                int16_t *restrict deltas, pxi_channel_measures *found)
{
    int16_t push = 0;
    int32_t level = 0;
    for (ptrdiff_t at = 0; at < PLACES; at++) {
        int16_t difference = (int16_t)(actual[at] - golden[at]) & inside[at];
        deltas[at] = most(deltas[at], size_of(difference));
        push += limited(difference, LARGEST_PUSH);
        level -= golden[at] * inside[at];
    }
    found->push = push;
    found->level = level;
    add_steps(actual, golden, inside, 1, found);
    add_steps(actual, golden, inside, PXI_TILE_PITCH, found);
}

// Raises `contrast` to the range of each pixel's 3x3 neighbourhood in `near`, and `excess` to how
// far the other image's pixel lies outside that range.
PXI_INLINE void hold_to_neighbours(const int16_t *near, const int16_t *other,
                                   int16_t *restrict contrast, int16_t *restrict excess)
{
    for (ptrdiff_t at = 0; at < PLACES; at++) {
        int16_t low = near[at], high = near[at];
#pragma GCC unroll 8
        for (int way = 0; way < PXI_DIRECTIONS; way++) {
            int16_t next =
                near[at + pxi_directions[way][1] * PXI_TILE_PITCH + pxi_directions[way][0]];
            low = least(low, next);
            high = most(high, next);
        }
        contrast[at] = most(contrast[at], high - low);
        excess[at] = most(excess[at], most(other[at] - high, low - other[at]));
    }
}

PXI_INLINE uint32_t count_matches(const pxi_tile *tile, const layer reach, int way)
{
    ptrdiff_t offset = pxi_directions[way][1] * PXI_TILE_PITCH + pxi_directions[way][0];
    layer distance = {0};
    for (int channel = 0; channel < tile->channels; channel++) {
        const int16_t *actual = own_rows(tile->actual[channel]);
        const int16_t *golden = own_rows(tile->golden[channel]) + offset;
        for (ptrdiff_t at = 0; at < PLACES; at++)
            distance[at] = most(distance[at], size_of(actual[at] - golden[at]));
    }
    uint16_t matches = 0;
    for (ptrdiff_t at = 0; at < PLACES; at++)
        matches += distance[at] < reach[at];
    return matches;
}

PXI_INLINE void list_by_row(const layer members, uint16_t rows[PXI_TILE])
{
    static const uint16_t bits[PXI_TILE] = {1,   2,   4,    8,    16,   32,   64,    128,
                                            256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    for (size_t y = 0; y < PXI_TILE; y++) {
        uint16_t row = 0;
        for (size_t x = 0; x < PXI_TILE; x++)
            row += (uint16_t)(members[y * PXI_TILE_PITCH + 1 + x] * bits[x]);
        rows[y] = row;
    }
}

PXI_INLINE void class_pixels(const pxi_tile *tile, const layer deltas, pxi_tile_measures *found)
{
    layer ours = {0}, theirs = {0}, excess = {0}, foreign, crossed, reach;
    for (int channel = 0; channel < tile->channels; channel++) {
        const int16_t *actual = own_rows(tile->actual[channel]);
        const int16_t *golden = own_rows(tile->golden[channel]);
        hold_to_neighbours(actual, golden, ours, excess);
        hold_to_neighbours(golden, actual, theirs, excess);
    }
    uint16_t strong_count = 0, foreign_count = 0;
    for (ptrdiff_t at = 0; at < PLACES; at++) {
        // The calmer image decides, or a spot would excuse itself by its own contrast.
        int16_t contrast = least(ours[at], theirs[at]);
        int16_t strong = deltas[at] > (int16_t)(CLEAR_MARGIN + (contrast >> 2));
        foreign[at] = strong & (excess[at] > (int16_t)(CLEAR_MARGIN + (contrast >> 1)));
        crossed[at] = (deltas[at] > (int16_t)(2 * CLEAR_MARGIN + (contrast >> 1))) & ~foreign[at];
        reach[at] = (int16_t)((deltas[at] >> 2) + 1) & (int16_t)(foreign[at] - strong);
        strong_count += strong;
        foreign_count += foreign[at];
    }
    found->strong = strong_count;
    found->foreign = foreign_count;
    if (foreign_count)
        list_by_row(foreign, found->foreign_in_row);
    if (strong_count > foreign_count)
        list_by_row(crossed, found->crossed_in_row);
    for (int way = 0; strong_count > foreign_count && way < PXI_DIRECTIONS; way++)
        found->came_from[way] = count_matches(tile, reach, way);
}

PXI_INLINE void split_channel(const uint32_t *restrict packed, int channel, int16_t *restrict plane)
{
    int shift = 8 * (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? channel : 3 - channel);
    for (size_t at = 0; at < PXI_PLANE_SIZE; at++)
        plane[at] = (int16_t)(packed[at] >> shift & 255);
}

PXI_INLINE void split_channels(pxi_tile *tile)
{
    for (int channel = 0; channel < 4; channel++) {
        split_channel(tile->packed_actual, channel, tile->actual[channel]);
        split_channel(tile->packed_golden, channel, tile->golden[channel]);
    }
}

PXI_INLINE bool alpha_is_constant(const pxi_tile *tile)
{
    int16_t first = tile->golden[3][PXI_PLANE_START], varies = 0;
    const int16_t *actual = tile->actual[3] + PXI_PLANE_START,
                  *golden = tile->golden[3] + PXI_PLANE_START;
    for (ptrdiff_t at = 0; at < PLACES; at++)
        varies |= (actual[at] ^ first) | (golden[at] ^ first) |
                  (actual[at + 2 * PXI_TILE_PITCH] ^ first) |
                  (golden[at + 2 * PXI_TILE_PITCH] ^ first);
    return !varies;
}

PXI_INLINE void measure(pxi_tile *tile, pxi_tile_measures *found)
{
    *found = (pxi_tile_measures){0};
    if (tile->packed)
        split_channels(tile);
    tile->channels = alpha_is_constant(tile) ? 3 : 4;
    layer deltas = {0};
    for (int channel = 0; channel < tile->channels; channel++)
        measure_channel(own_rows(tile->actual[channel]), own_rows(tile->golden[channel]),
                        tile->inside, deltas, &found->channels[channel]);
    uint16_t changed = 0, coarse = 0, disturbed = 0;
    int16_t largest = 0;
    int32_t disturbance = 0;
    for (ptrdiff_t at = 0; at < PLACES; at++) {
        changed += deltas[at] > 0;
        coarse += deltas[at] > 1;
        disturbed += deltas[at] > ROUNDING;
        disturbance += most(deltas[at] - ROUNDING, 0);
        largest = most(largest, deltas[at]);
    }
    found->changed = changed;
    found->coarse = coarse;
    found->disturbed = disturbed;
    found->disturbance = disturbance;
    if (largest > CLEAR_MARGIN)
        class_pixels(tile, deltas, found);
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
