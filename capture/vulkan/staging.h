/* A buffer that the GPU fills and the CPU reads, with the commands and the fence for one trip. */
#ifndef CAPTURE_VULKAN_STAGING_H
#define CAPTURE_VULKAN_STAGING_H

#include "capture/vulkan/layer.h"

/* Starts as all zeros. */
struct staging {
    VkBuffer buffer;
    VkDeviceMemory memory;
    VkDeviceSize capacity;
    void *mapped;
    VkFence fence;
    uint32_t family;
    VkCommandPool pool;
    VkCommandBuffer commands[2];
};

/* Memory that the host reads, or else that only the GPU uses. It is null after a failure. */
VkResult staging_allocate(const struct layer_device *device, const VkMemoryRequirements *needs,
                          bool for_host, VkDeviceMemory *memory);
/* Makes room for `size` bytes and resets the fence and the commands. The last trip must be over. */
VkResult staging_prepare(struct staging *staging, const struct layer_queue *queue,
                         VkDeviceSize size);
/* For a copy among the program's own commands, which needs nothing but the buffer. */
VkResult staging_make_buffer(struct staging *staging, const struct layer_device *device,
                             VkDeviceSize size);
VkResult staging_begin(const struct layer_device *device, VkCommandBuffer commands);
/* A barrier between all earlier commands and all later ones, which changes an image's layout. */
void staging_transition(const struct layer_device *device, VkCommandBuffer commands, VkImage image,
                        VkImageSubresourceRange range, VkImageLayout from, VkImageLayout to);
/* A barrier, between `stages` and themselves, for what copies have written to the buffer. */
void staging_await_writes(const struct layer_device *device, VkCommandBuffer commands,
                          VkBuffer buffer, VkPipelineStageFlags stages);
/* Makes what the commands copied visible to the CPU, and ends them. */
VkResult staging_end(const struct layer_device *device, VkCommandBuffer commands);
VkResult staging_wait(const struct staging *staging, const struct layer_device *device);
bool staging_has_arrived(const struct staging *staging, const struct layer_device *device);
void staging_release(struct staging *staging, const struct layer_device *device);

#endif
