/* Enters the program's images, buffers and device memory in the ledger of `pixinspect profile`.
 * Unless the run keeps one, these do nothing. `caller` is where the program's call returns to. */
#ifndef CAPTURE_VULKAN_ACCOUNTS_H
#define CAPTURE_VULKAN_ACCOUNTS_H

#include "capture/vulkan/layer.h"

void accounts_add_image(struct layer_device *device, VkImage image, const VkImageCreateInfo *info,
                        const void *caller);
void accounts_add_buffer(struct layer_device *device, VkBuffer buffer, const void *caller);
void accounts_add_memory(struct layer_device *device, VkDeviceMemory memory,
                         const VkMemoryAllocateInfo *info, const void *caller);
/* Takes an object of any type. */
void accounts_name(struct layer_device *device, const VkDebugUtilsObjectNameInfoEXT *info);
void accounts_remove(struct layer_device *device, VkObjectType type, uint64_t handle);
void accounts_close(struct layer_device *device);

#endif
