// The inner loops of decoding. plain.c is the specification, and each tier overrides some entries.
#pragma once

#include "base/cpu.h"
#include "image/inflate/codes.h"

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

// Undoes a PNG filter on `size` bytes of pixels that are 1 to 8 bytes each. May touch
// PXI_BAND_PADDING bytes on either side of each row.
typedef void pxi_unfilter_row(uint8_t *row, const uint8_t *filtered, const uint8_t *above,
                              size_t size, size_t pixel_size);

// Makes one pixel of up to 8 bytes from another. Each of its bytes is a copy of one of the other's,
// or is PXI_FULL_BYTE.
typedef struct pxi_recipe {
    unsigned from_size, to_size;
    uint8_t sources[8];
} pxi_recipe;

#define PXI_FULL_BYTE 0xff

typedef struct pxi_image_kernels {
    // Decodes until the cursor has reached one of its limits.
    pxi_inflate_stop (*inflate_codes)(const pxi_codes *codes, pxi_inflate_cursor *cursor);
    pxi_unfilter_row *unfilter[PXI_FILTER_COUNT];
    // The same for PXI_UNFILTER_GROUP rows at once, of pixels that are 3 or 4 bytes, or NULL.
    // `filtered` holds them as the file does, each after its filter byte.
    void (*unfilter_group)(uint8_t *rows, ptrdiff_t stride, const uint8_t *filtered,
                           const uint8_t *above, size_t size, size_t pixel_size);
    // RGB to opaque RGBA, touching nothing outside the rows.
    void (*add_alpha)(uint8_t *rgba, const uint8_t *rgb, size_t width);
    // Follows the recipe for each pixel, likewise.
    void (*rearrange)(uint8_t *to, const uint8_t *from, size_t width, const pxi_recipe *recipe);
    // Undoes what OpenEXR does to bytes before it deflates them: it moves the odd ones behind the
    // even ones, and then stores each as 128 more than its difference from the one before. May
    // touch 32 bytes past the end of either.
    void (*undo_exr_prediction)(uint8_t *to, const uint8_t *from, size_t pairs);
    // RGBA floats from rows of little-endian halves, one for each channel. The alpha may be NULL.
    void (*join_halves)(float *rgba, const uint8_t *const channels[4], size_t width);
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
pxi_unfilter_row pxi_unfilter_sub_sse2;
// Does the pixels from `first` on, for a kernel that has done the others.
void pxi_join_halves_from(float *rgba, const uint8_t *const channels[4], size_t width,
                          size_t first);
void pxi_rearrange_plain(uint8_t *to, const uint8_t *from, size_t width, const pxi_recipe *recipe);
// The recipe's sources for as many pixels as fit in 16 bytes on both sides. Returns their number.
size_t pxi_repeat_recipe(const pxi_recipe *recipe, uint8_t sources[16]);
void pxi_add_alpha_plain(uint8_t *rgba, const uint8_t *rgb, size_t width);
