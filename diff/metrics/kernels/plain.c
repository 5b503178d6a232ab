// Four lanes, which the compiler turns into the base instruction set's vectors.
#include "diff/metrics/kernels/kernels.h"

#define LANES 4
#define TARGET
#if defined(__x86_64__)
#include <xmmintrin.h>
#define SQUARE_ROOT _mm_sqrt_ps
#elif defined(__aarch64__)
#include <arm_neon.h>
#define SQUARE_ROOT vsqrtq_f32
#else
#include <math.h>
#define SQUARE_ROOT(v) ((floats){sqrtf((v)[0]), sqrtf((v)[1]), sqrtf((v)[2]), sqrtf((v)[3])})
#endif

#include "diff/metrics/kernels/body.h"

const pxi_flip_kernels pxi_flip_kernels_plain = {apply_filter, to_opponent, raise_errors};

const pxi_flip_kernels *pxi_flip_kernels_for(pxi_tier tier)
{
#if defined(__x86_64__)
    if (tier == PXI_TIER_AVX2)
        return &pxi_flip_kernels_avx2;
#endif
    (void)tier;
    return &pxi_flip_kernels_plain;
}
