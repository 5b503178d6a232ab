/* The second run of `profile --bottleneck`, which keeps the vertex work and removes the pixel work.
 * Every scissor and render area is the top left pixel, and so load and store operations and
 * resolves cover only that. Clears, blits and resolves outside passes shrink to one pixel too. */
#ifndef CAPTURE_VULKAN_NO_RASTER_H
#define CAPTURE_VULKAN_NO_RASTER_H

#include "capture/vulkan/layer.h"

#define NO_RASTER_AREA ((VkRect2D){.extent = {1, 1}})

bool no_raster(const struct layer_device *device);
/* A list of `count` such areas. It is the program's own if no device takes that many. */
const VkRect2D *no_raster_scissors(uint32_t count, const VkRect2D *given);
/* Leaves one pixel between a blit's corners. */
void no_raster_shrink(VkOffset3D corners[2]);
/* Clearing a whole image cannot be limited to a pixel, so it is left out. But a shader may loop on
 * what a storage image holds, and that is still cleared. */
bool no_raster_skips_clear(struct layer_device *device, VkImage image);

#endif
