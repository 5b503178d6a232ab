#include "diff/metrics/kernels/kernels.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define LANES 8
#define TARGET PXI_AVX2
#define SQUARE_ROOT _mm256_sqrt_ps

#include "diff/metrics/kernels/body.h"

const pxi_flip_kernels pxi_flip_kernels_avx2 = {apply_filter, to_opponent, raise_errors};
#endif
