// Groups pixels into regions, in memory that does not grow with the image's height.
//
// The image is cut into square cells, and cells with pixels that touch, even at a corner, form one
// region. So pixels up to PXI_CELL apart always share a region, and two groups at least twice that
// far apart never do.
#pragma once

#include "diff/scan.h"

#define PXI_CELL 8
#define PXI_KEPT_REGIONS 256

typedef struct pxi_region_list {
    pxi_region worst[PXI_KEPT_REGIONS]; // by largest delta, then by size, then in row order
    size_t kept;
    uint64_t total;
} pxi_region_list;

// Grows a box, which may be empty, to hold another.
void pxi_box_cover(pxi_rectangle *box, pxi_rectangle more);

typedef struct pxi_region_finder pxi_region_finder;

pxi_region_finder *pxi_regions_begin(uint32_t width, pxi_error *error);
// Adds the pixels in `set`, which are among the row's changed ones. Rows come in order, and those
// with nothing to add may be left out.
void pxi_regions_add(pxi_region_finder *finder, const pxi_row *row, const uint64_t *set);
void pxi_regions_finish(pxi_region_finder *finder, pxi_region_list *list);
void pxi_regions_free(pxi_region_finder *finder);
