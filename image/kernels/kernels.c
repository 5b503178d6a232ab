#include "image/kernels/kernels.h"

#include "base/size.h"

#include <pthread.h>
#include <string.h>

pxi_image_kernels pxi_image_kernels_for(pxi_tier tier)
{
    pxi_image_kernels kernels = {0};
    pxi_image_kernels_plain(&kernels);
#if defined(__x86_64__)
    if (tier >= PXI_TIER_SSE2)
        pxi_image_kernels_sse2(&kernels);
    if (tier >= PXI_TIER_AVX2)
        pxi_image_kernels_avx2(&kernels);
#elif defined(__aarch64__)
    if (tier == PXI_TIER_NEON)
        pxi_image_kernels_neon(&kernels);
#endif
    (void)tier;
    return kernels;
}

static pxi_image_kernels chosen;

static void choose(void)
{
    chosen = pxi_image_kernels_for(pxi_tier_in_use());
}

const pxi_image_kernels *pxi_image_kernels_in_use(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, choose);
    return &chosen;
}

size_t pxi_repeat_recipe(const pxi_recipe *recipe, uint8_t sources[16])
{
    const size_t pixels = 16 / PXI_MAX(recipe->from_size, recipe->to_size);
    memset(sources, PXI_FULL_BYTE, 16);
    for (size_t pixel = 0; pixel < pixels; pixel++)
        for (unsigned byte = 0; byte < recipe->to_size; byte++)
            if (recipe->sources[byte] != PXI_FULL_BYTE)
                sources[pixel * recipe->to_size + byte] =
                    (uint8_t)(pixel * recipe->from_size + recipe->sources[byte]);
    return pixels;
}

// A group takes about as long as one Paeth row and a half, whatever its filters are.
static bool group_pays(const uint8_t *filtered, size_t size)
{
    static const int cost[PXI_FILTER_COUNT] = {
        [PXI_FILTER_SUB] = 1, [PXI_FILTER_AVERAGE] = 3, [PXI_FILTER_PAETH] = 6};
    int total = 0;
    for (size_t row = 0; row < PXI_UNFILTER_GROUP; row++)
        total += cost[filtered[row * (size + 1)]];
    return total > 8;
}

void pxi_unfilter_rows(const pxi_image_kernels *kernels, uint8_t *rows, ptrdiff_t stride,
                       const uint8_t *filtered, const uint8_t *above, size_t size,
                       size_t pixel_size, size_t count)
{
    bool has_groups = kernels->unfilter_group && (pixel_size == 3 || pixel_size == 4);
    for (size_t done = 0; done < count;) {
        uint8_t *row = rows + (ptrdiff_t)done * stride;
        const uint8_t *source = filtered + done * (size + 1);
        if (has_groups && count - done >= PXI_UNFILTER_GROUP && group_pays(source, size)) {
            kernels->unfilter_group(row, stride, source, above, size, pixel_size);
            done += PXI_UNFILTER_GROUP;
        } else {
            kernels->unfilter[source[0]](row, source + 1, above, size, pixel_size);
            done++;
        }
        above = rows + (ptrdiff_t)(done - 1) * stride;
    }
}
