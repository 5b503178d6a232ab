// Finds out why a draw left a pixel alone. It is drawn again at that one pixel, with a copy of its
// pipeline that writes nothing, and a query tells whether a fragment got through. Each further
// trial lets one more of its tests take part.
#pragma once

#include "capture/vulkan/blame/call.h"

// `samples` are those of one point.
struct verdict trial_judge(struct run *run, const struct call *call, const struct sample *samples);
