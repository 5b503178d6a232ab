/* Named frames: the layer's side of pxi_capture_vulkan_frame. */
#ifndef CAPTURE_VULKAN_MARK_H
#define CAPTURE_VULKAN_MARK_H

#include "capture/vulkan/layer.h"

#include <pixinspect/capture_vulkan.h>

VKAPI_ATTR VkResult VKAPI_CALL mark_frame(VkDevice handle, const pxi_vulkan_frame *frame);
void mark_close(struct layer_device *device);

#endif
