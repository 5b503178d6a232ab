// Which pixels the ignored rectangles and the mask leave out, row by row.
#pragma once

#include "image/image.h"

typedef struct pxi_exclusion {
    const pxi_options *options;
    uint32_t width, next_row;
    uint64_t *set;
    pxi_reader *mask_reader;
    pxi_pixels mask_row;
    uint8_t *mask_rgba;
} pxi_exclusion;

static inline bool pxi_options_exclude(const pxi_options *options)
{
    return options->mask || options->ignore_count;
}

// Refuses a mask or a rectangle that does not fit the images. Close it whatever this returns.
bool pxi_exclusion_open(pxi_exclusion *self, const pxi_options *options, const pxi_image *actual,
                        const pxi_image *golden, pxi_error *error);
// Fills self->set for the next row of the overlap.
bool pxi_exclusion_next_row(pxi_exclusion *self, pxi_error *error);
void pxi_exclusion_close(pxi_exclusion *self);
