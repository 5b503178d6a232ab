/* Follows the layouts of images. A frame boundary names an image without saying which it is in, and
 * a copy has to know. Only a device with frame boundaries is followed. The same barriers tell when
 * an image, and so its depth, is discarded. */
#ifndef CAPTURE_VULKAN_LAYOUTS_H
#define CAPTURE_VULKAN_LAYOUTS_H

#include "capture/vulkan/attachments.h"

/* Records the layouts in which a render pass will leave its attachments. */
void layouts_begin_pass(VkCommandBuffer commands, const struct attachments *all);

#endif
