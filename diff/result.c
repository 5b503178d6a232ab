#include "diff/comparison.h"

#include <stdlib.h>

void pxi_result_free(pxi_result *result)
{
    if (result)
        pxi_metric_findings_release(&((pxi_comparison *)result)->metrics);
    free(result);
}

const pxi_region *pxi_result_region(const pxi_result *result, size_t index)
{
    const pxi_comparison *self = (const pxi_comparison *)result;
    return self && index < self->regions.kept ? &self->regions.worst[index] : NULL;
}

const char *pxi_result_warning(const pxi_result *result, size_t index)
{
    const pxi_comparison *self = (const pxi_comparison *)result;
    return self && index < self->warning_count ? self->warnings[index].message : NULL;
}

const pxi_finding *pxi_result_finding(const pxi_result *result, size_t index)
{
    const pxi_comparison *self = (const pxi_comparison *)result;
    return self && index < self->finding_count ? &self->findings[index] : NULL;
}

const pxi_cause *pxi_result_cause(const pxi_result *result, size_t index)
{
    const pxi_comparison *self = (const pxi_comparison *)result;
    return self && index < self->cause_count ? &self->causes[index] : NULL;
}

const char *pxi_status_name(pxi_status status)
{
    static const char *const names[] = {
        [PXI_STATUS_DIFFERENT] = "different",
        [PXI_STATUS_SIZE_MISMATCH] = "size-mismatch",
        [PXI_STATUS_TOLERATED] = "tolerated",
        [PXI_STATUS_IDENTICAL] = "identical",
    };
    return (size_t)status < PXI_COUNT(names) ? names[status] : "unknown";
}
