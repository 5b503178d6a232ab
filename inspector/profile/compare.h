// Holds one profile against another: the same program without rasterisation, or an earlier one.
#pragma once

#include "inspector/support/json.h"

// Gives each pass its "bound" and "without_raster_ms", and the document its "bottleneck".
void bottleneck_judge(json_t *document, const json_t *without_raster);

// Reads what `profile --json` printed, or gives NULL.
json_t *baseline_load(const char *path, pxi_error *error);
// Sets the document's "baseline".
void baseline_compare(json_t *document, const json_t *old);
