#pragma once

#include "capture/vulkan/blame/call.h"

// Sends a call's targets, sources, images and shaders to be saved.
void dump_call(struct run *run, struct call *call);
