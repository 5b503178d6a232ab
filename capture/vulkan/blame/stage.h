// Blame on Vulkan is a stage between the layer and the layers below it. It keeps a script of each
// command buffer. In the blamed frame it plays the scripts in place of the command buffers, one
// call at a time, and reads the watched pixels in between. It sends the same records as GL's blame.
#pragma once

#include "capture/vulkan/layer.h"

// Does nothing, and gives false, unless `blame` runs the program. Otherwise the layer must then
// look its commands up again.
bool stage_open(struct layer_device *layer);
void stage_close(struct layer_device *layer);
// What to call for a device's command, given what the layers below have for it.
PFN_vkVoidFunction stage_wrap(const struct layer_device *layer, const char *text,
                              PFN_vkVoidFunction below);
