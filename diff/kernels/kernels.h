// The inner loops of comparing 8-bit RGBA rows. plain.c is the specification.
#pragma once

#include "base/cpu.h"

#include <stddef.h>
#include <stdint.h>

// Kernels work on whole blocks. A set of a block's pixels is one word, the first pixel in bit 0.
#define PXI_BLOCK 64

typedef struct pxi_row_sums {
    uint64_t colour_squares, alpha_squares; // of the channel differences
    uint8_t largest;                        // delta
} pxi_row_sums;

typedef struct pxi_diff_kernels {
    // Gives each pixel's delta and the set of differing pixels whose alpha is 0 on both sides,
    // and adds to the sums.
    void (*measure)(const uint8_t *actual, const uint8_t *golden, size_t blocks, uint8_t *deltas,
                    uint64_t *hidden, pxi_row_sums *sums);
    // The set of deltas over `limit`.
    void (*select_over)(const uint8_t *deltas, size_t blocks, uint8_t limit, uint64_t *set);
    // Each pixel's brightness, from 0 to PXI_SHADES - 1: (R + 2G + B) / 64.
    void (*shade)(const uint8_t *rgba, size_t blocks, uint8_t *shades);
} pxi_diff_kernels;

#define PXI_SHADES 16

pxi_diff_kernels pxi_diff_kernels_for(pxi_tier tier);
const pxi_diff_kernels *pxi_diff_kernels_in_use(void);

void pxi_diff_kernels_plain(pxi_diff_kernels *kernels);
void pxi_diff_kernels_sse2(pxi_diff_kernels *kernels);
void pxi_diff_kernels_avx2(pxi_diff_kernels *kernels);
void pxi_diff_kernels_neon(pxi_diff_kernels *kernels);
