// What the metrics leave in a comparison.
#pragma once

#include "base/error.h"

#define PXI_METRICS 3

typedef struct pxi_metric_findings {
    unsigned measured; // a PXI_METRIC_BIT() for each
    pxi_flip flip;
    pxi_ssim ssim;
    pxi_yiq yiq;
    float *maps[PXI_METRICS];
} pxi_metric_findings;

void pxi_metric_findings_release(pxi_metric_findings *findings);

bool pxi_metrics_check_options(const pxi_options *options, pxi_error *error);

// The rule of flip and ssim modes.
struct pxi_comparison;
bool pxi_score_accepts(const struct pxi_comparison *comparison);
