#pragma once

#include "diff/comparison.h"
#include "diff/driver/evidence.h"

// Sets the comparison's findings.
void pxi_driver_judge(const pxi_evidence *evidence, const pxi_region_list *foreign_regions,
                      pxi_comparison *comparison);
