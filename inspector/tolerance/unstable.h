// Private to this folder.
// Finds the regions that no limit should have to cover.
#pragma once

#include "inspector/tolerance/renderings.h"

// For the renderings of one picture. Fills in the unstable regions, and counts their pixels. `mask`
// becomes GREY8, and white on them and where the rule leaves pixels out; the caller frees its data.
bool unstable_find(calibration *self, const renderings *all, pxi_pixels *mask, uint64_t *pixels,
                   pxi_error *error);
