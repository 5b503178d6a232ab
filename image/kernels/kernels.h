// The inner loops of decoding. plain.c is the specification, and each tier overrides some entries.
#pragma once

#include "base/cpu.h"

#include <stddef.h>
#include <stdint.h>

typedef enum pxi_filter {
    PXI_FILTER_NONE,
    PXI_FILTER_SUB,
    PXI_FILTER_UP,
    PXI_FILTER_AVERAGE,
    PXI_FILTER_PAETH,
    PXI_FILTER_COUNT,
} pxi_filter;

#define PXI_UNFILTER_GROUP 8

// Undoes a PNG filter on `size` bytes of pixels that are 3 or 4 bytes each. May touch
// PXI_BAND_PADDING bytes on either side of each row.
typedef void pxi_unfilter_row(uint8_t *row, const uint8_t *filtered, const uint8_t *above,
                              size_t size, size_t pixel_size);

typedef struct pxi_image_kernels {
    pxi_unfilter_row *unfilter[PXI_FILTER_COUNT];
    // The same for PXI_UNFILTER_GROUP rows at once, or NULL. `filtered` holds them as the file
    // does, each after its filter byte.
    void (*unfilter_group)(uint8_t *rows, ptrdiff_t stride, const uint8_t *filtered,
                           const uint8_t *above, size_t size, size_t pixel_size);
    // RGB to opaque RGBA, touching nothing outside the rows.
    void (*add_alpha)(uint8_t *rgba, const uint8_t *rgb, size_t width);
    // Continues an Adler-32. NULL where ISA-L's is as fast.
    uint32_t (*adler32)(uint32_t adler, const uint8_t *data, size_t size);
} pxi_image_kernels;

pxi_image_kernels pxi_image_kernels_for(pxi_tier tier);
const pxi_image_kernels *pxi_image_kernels_in_use(void);

// Unfilters `count` rows laid out as for unfilter_group, whose filter bytes are valid.
void pxi_unfilter_rows(const pxi_image_kernels *kernels, uint8_t *rows, ptrdiff_t stride,
                       const uint8_t *filtered, const uint8_t *above, size_t size,
                       size_t pixel_size, size_t count);

void pxi_image_kernels_plain(pxi_image_kernels *kernels);
void pxi_image_kernels_sse2(pxi_image_kernels *kernels);
void pxi_image_kernels_avx2(pxi_image_kernels *kernels);
void pxi_image_kernels_neon(pxi_image_kernels *kernels);
void pxi_add_alpha_plain(uint8_t *rgba, const uint8_t *rgb, size_t width);
