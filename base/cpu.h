// The vector instruction sets that have kernels. Each tier overrides entries of the plain C tables.
#pragma once

#include <stdbool.h>

typedef enum pxi_tier {
    PXI_TIER_PLAIN,
    PXI_TIER_SSE2,
    PXI_TIER_AVX2,
    PXI_TIER_NEON,
    PXI_TIER_COUNT,
} pxi_tier;

#define PXI_AVX2 __attribute__((target("avx2,bmi2")))
// For a kernel's parts, which are fast only once their constant arguments are folded in.
#define PXI_INLINE static inline __attribute__((always_inline))

bool pxi_tier_available(pxi_tier tier);
const char *pxi_tier_name(pxi_tier tier);

// The best that this processor runs, or the available one named by $PIXINSPECT_CPU.
pxi_tier pxi_tier_in_use(void);
