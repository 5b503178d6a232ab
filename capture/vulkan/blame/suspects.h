// Correct programs leave garbage in uniforms that do not matter. So one that is not finite is named
// only if the draw gives the pixel another colour with a plain number in its place.
#pragma once

#include "capture/vulkan/blame/call.h"

// Adds nothing for a draw that cannot be repeated, and leaves it to the tool.
void suspects_put(struct blame_text *text, struct run *run, const struct call *call,
                  struct blame_point at);
