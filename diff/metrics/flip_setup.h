// What FLIP works out before it sees a difference: its filters, and an HDR image's exposures.
#pragma once

#include "diff/comparison.h"
#include "diff/metrics/kernels/kernels.h"

typedef struct pxi_flip_filters {
    pxi_filter colour[PXI_FLIP_EDGE_X]; // the eye's contrast sensitivity, by signal
    pxi_filter smooth, edge, point;     // a Gaussian and its two derivatives
} pxi_flip_filters;

double pxi_flip_pixels_per_degree(const pxi_options *options);
// The radius of the widest filter.
uint32_t pxi_flip_reach(const pxi_options *options);
void pxi_flip_make_filters(const pxi_options *options, pxi_flip_filters *filters);

// Reads the golden, and sets the exposures of the comparison's FLIP figures.
bool pxi_flip_choose_exposures(pxi_comparison *comparison, pxi_error *error);
