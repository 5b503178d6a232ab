// `profile --bottleneck`: compares a profile with a run of the same program without rasterisation.
#pragma once

#include "inspector/profile/measure.h"

// Makes that run, and judges the measurement's profile by it.
bool bottleneck_find(measurement *taken, pxi_error *error);
// Says what bounds each pass, and the whole frame.
void bottleneck_judge(profile_result *profile, const profile_result *without_raster);
