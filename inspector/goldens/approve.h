// Chooses the results of a folder that a request names, and approves those that may be.
#pragma once

#include "inspector/goldens/approval.h"

// One refusal does not hold up the others, but makes this return false. The report starts as zero.
bool approve_results(const approval *request, approval_report *report, pxi_error *error);
// Approves no image, and needs no results: only moves every golden whose path Windows cannot hold.
bool approve_moves(const approval *request, approval_report *report, pxi_error *error);
