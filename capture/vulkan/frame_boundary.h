/* VK_EXT_frame_boundary, with which a program tells tools where its frames end. Where the driver
 * lacks the extension, the layer offers it and hides every trace of it from the layers below. */
#ifndef CAPTURE_VULKAN_FRAME_BOUNDARY_H
#define CAPTURE_VULKAN_FRAME_BOUNDARY_H

#include "capture/vulkan/chain.h"
#include "capture/vulkan/layer.h"

/* Creates the device with `create`, and notes whether the program enables the extension. */
VkResult frame_boundary_create_device(struct layer_device *device, PFN_vkCreateDevice create,
                                      const VkDeviceCreateInfo *info,
                                      const VkAllocationCallbacks *allocator, VkDevice *handle);

/* For the chain of our copy of a batch or a presentation. */
struct chain_cut frame_boundary_hide(const struct layer_device *device, const void **chain);
/* Notes the image that a submitted batch names, and returns whether the batch ends a frame. */
bool frame_boundary_note(struct layer_device *device, const void *chain);
/* Copies that image after the batch, once the batch's effects have been applied. */
void frame_boundary_add_frame(struct layer_queue *queue);

#endif
