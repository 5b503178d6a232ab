#include "diff/comparison.h"

#include <stdlib.h>

static const pxi_metric_findings *if_measured(const pxi_result *result, pxi_metric metric)
{
    const pxi_comparison *self = (const pxi_comparison *)result;
    return self && (unsigned)metric < PXI_METRICS && self->metrics.measured & PXI_METRIC_BIT(metric)
               ? &self->metrics
               : NULL;
}

const pxi_flip *pxi_result_flip(const pxi_result *result)
{
    const pxi_metric_findings *findings = if_measured(result, PXI_METRIC_FLIP);
    return findings ? &findings->flip : NULL;
}

const pxi_ssim *pxi_result_ssim(const pxi_result *result)
{
    const pxi_metric_findings *findings = if_measured(result, PXI_METRIC_SSIM);
    return findings ? &findings->ssim : NULL;
}

const pxi_yiq *pxi_result_yiq(const pxi_result *result)
{
    const pxi_metric_findings *findings = if_measured(result, PXI_METRIC_YIQ);
    return findings ? &findings->yiq : NULL;
}

const float *pxi_result_map(const pxi_result *result, pxi_metric metric)
{
    const pxi_metric_findings *findings = if_measured(result, metric);
    return findings ? findings->maps[metric] : NULL;
}

void pxi_metric_findings_release(pxi_metric_findings *findings)
{
    for (size_t metric = 0; metric < PXI_METRICS; metric++)
        free(findings->maps[metric]);
}
