// A set of the pixels in one row, as one bit each.
#pragma once

#include "base/size.h"
#include "diff/kernels/kernels.h"

static inline size_t pxi_set_words(size_t width)
{
    return pxi_divide_up(width, PXI_BLOCK);
}

static inline bool pxi_set_has(const uint64_t *set, size_t x)
{
    return set[x / PXI_BLOCK] >> x % PXI_BLOCK & 1;
}

static inline void pxi_set_add(uint64_t *set, size_t x)
{
    set[x / PXI_BLOCK] |= UINT64_C(1) << x % PXI_BLOCK;
}

static inline uint64_t pxi_set_count(const uint64_t *set, size_t width)
{
    uint64_t count = 0;
    for (size_t word = 0; word < pxi_set_words(width); word++)
        if (set[word])
            count += (uint64_t)__builtin_popcountll(set[word]);
    return count;
}

// The first member from `x` on, or `width` if there is none.
static inline size_t pxi_set_next(const uint64_t *set, size_t x, size_t width)
{
    for (; x < width; x = (x / PXI_BLOCK + 1) * PXI_BLOCK) {
        uint64_t rest = set[x / PXI_BLOCK] >> x % PXI_BLOCK;
        if (rest)
            return x + (size_t)__builtin_ctzll(rest);
    }
    return width;
}

#define PXI_FOR_EACH_IN_SET(x, set, width)                      \
    for (size_t x = pxi_set_next(set, 0, width); (x) < (width); \
         (x) = pxi_set_next(set, (x) + 1, width))
