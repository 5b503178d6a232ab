#include "diff/kernels/kernels.h"

#include <pthread.h>

pxi_diff_kernels pxi_diff_kernels_for(pxi_tier tier)
{
    static void (*const fill[PXI_TIER_COUNT])(pxi_diff_kernels *) = {
        [PXI_TIER_PLAIN] = pxi_diff_kernels_plain,
#if defined(__x86_64__)
        [PXI_TIER_SSE2] = pxi_diff_kernels_sse2,
        [PXI_TIER_AVX2] = pxi_diff_kernels_avx2,
#elif defined(__aarch64__)
        [PXI_TIER_NEON] = pxi_diff_kernels_neon,
#endif
    };
    pxi_diff_kernels kernels;
    fill[tier](&kernels);
    return kernels;
}

static pxi_diff_kernels chosen;

static void choose(void)
{
    chosen = pxi_diff_kernels_for(pxi_tier_in_use());
}

const pxi_diff_kernels *pxi_diff_kernels_in_use(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return &chosen;
}
