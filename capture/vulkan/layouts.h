/* Follows the layouts of images. A frame boundary names an image without saying which it is in, and
 * a copy has to know. Only a device with frame boundaries is followed. */
#ifndef CAPTURE_VULKAN_LAYOUTS_H
#define CAPTURE_VULKAN_LAYOUTS_H

#include "capture/vulkan/layer.h"

/* Records the layouts in which a render pass will leave its attachments. */
void layouts_begin_pass(VkCommandBuffer commands, const VkRenderPassBeginInfo *info);

#endif
