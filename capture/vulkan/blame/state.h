// Describes a call's state, with the keys that GL's has wherever they mean the same.
#pragma once

#include "capture/vulkan/blame/call.h"

// `detailed` also reads what its buffers hold, and under --against its images.
void state_put(struct blame_text *text, struct run *run, const struct call *call, bool detailed);
