#include "diff/kernels/kernels.h"

#if defined(__x86_64__)
#include <emmintrin.h>

typedef __m128i vector;
#define TARGET
#define OP(name) _mm_##name
#define BITS(name) _mm_##name##_si128

PXI_INLINE vector in_pixel_order(vector packed)
{
    return packed;
}

#include "diff/kernels/x86.h"

void pxi_diff_kernels_sse2(pxi_diff_kernels *kernels)
{
    *kernels = (pxi_diff_kernels){measure, select_over, shade};
}
#endif
