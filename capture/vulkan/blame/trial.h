// Finds out why a draw left a pixel alone. It is repeated there with more and more of its tests,
// until no fragment gets through.
#pragma once

#include "capture/vulkan/blame/call.h"

// `samples` are those of one point.
struct verdict trial_judge(struct run *run, const struct call *call, const struct sample *samples);
