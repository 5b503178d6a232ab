#include "base/cpu.h"

#include <stdlib.h>
#include <string.h>

bool pxi_tier_available(pxi_tier tier)
{
#if defined(__x86_64__)
    if (tier == PXI_TIER_AVX2)
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    if (tier == PXI_TIER_SSE2)
        return true;
#elif defined(__aarch64__)
    if (tier == PXI_TIER_NEON)
        return true;
#endif
    return tier == PXI_TIER_PLAIN;
}

const char *pxi_tier_name(pxi_tier tier)
{
    static const char *const names[PXI_TIER_COUNT] = {"plain", "sse2", "avx2", "neon"};
    return names[tier];
}

pxi_tier pxi_tier_in_use(void)
{
    const char *requested = getenv("PIXINSPECT_CPU");
    pxi_tier best = PXI_TIER_PLAIN;
    for (pxi_tier tier = PXI_TIER_PLAIN; tier < PXI_TIER_COUNT; tier++) {
        if (!pxi_tier_available(tier))
            continue;
        if (requested && strcmp(requested, pxi_tier_name(tier)) == 0)
            return tier;
        best = tier;
    }
    return best;
}
