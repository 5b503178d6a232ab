#include "diff/kernels/kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>

typedef __m256i vector;
#define TARGET PXI_AVX2
#define OP(name) _mm256_##name
#define BITS(name) _mm256_##name##_si256

// Packing works within each half of a vector, which leaves the groups of four interleaved.
TARGET PXI_INLINE vector in_pixel_order(vector packed)
{
    return _mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

#include "diff/kernels/x86.h"

void pxi_diff_kernels_avx2(pxi_diff_kernels *kernels)
{
    *kernels = (pxi_diff_kernels){measure, select_over, shade};
}
#endif
