#include "diff/kernels/kernels.h"

#include "base/size.h"

#include <stdlib.h>
#include <string.h>

static void measure(const uint8_t *actual, const uint8_t *golden, size_t blocks, uint8_t *deltas,
                    uint64_t *hidden, pxi_row_sums *sums)
{
    memset(hidden, 0, blocks * sizeof *hidden);
    for (size_t x = 0; x < blocks * PXI_BLOCK; x++, actual += 4, golden += 4) {
        int delta = 0;
        for (int channel = 0; channel < 4; channel++) {
            int difference = abs(actual[channel] - golden[channel]);
            delta = PXI_MAX(delta, difference);
            *(channel < 3 ? &sums->colour_squares : &sums->alpha_squares) +=
                (uint64_t)difference * difference;
        }
        deltas[x] = (uint8_t)delta;
        sums->largest = PXI_MAX(sums->largest, deltas[x]);
        hidden[x / PXI_BLOCK] |= (uint64_t)(delta && !actual[3] && !golden[3]) << x % PXI_BLOCK;
    }
}

static void select_over(const uint8_t *deltas, size_t blocks, uint8_t limit, uint64_t *set)
{
    memset(set, 0, blocks * sizeof *set);
    for (size_t x = 0; x < blocks * PXI_BLOCK; x++)
        set[x / PXI_BLOCK] |= (uint64_t)(deltas[x] > limit) << x % PXI_BLOCK;
}

static void shade(const uint8_t *rgba, size_t blocks, uint8_t *shades)
{
    for (size_t x = 0; x < blocks * PXI_BLOCK; x++, rgba += 4)
        shades[x] = (uint8_t)((rgba[0] + 2 * rgba[1] + rgba[2]) / 64);
}

void pxi_diff_kernels_plain(pxi_diff_kernels *kernels)
{
    *kernels = (pxi_diff_kernels){measure, select_over, shade};
}
