/* What the layer knows of the program's images and buffers, to tell which copies reach the host. */
#ifndef CAPTURE_VULKAN_RESOURCES_H
#define CAPTURE_VULKAN_RESOURCES_H

#include "capture/vulkan/layer.h"

struct known_image {
    uint64_t key;
    VkFormat format;
    VkExtent3D extent;
    uint32_t layers;
    bool linear, on_host; /* the second means that its memory is visible to the host */
    bool copyable;        /* it has one sample, and may be the source of a copy */
    /* Of its first level and layer, after all that has been submitted. See layouts.h. */
    _Atomic VkImageLayout layout;
};

/* NULL for a handle that is not an image. */
struct known_image *resources_image(struct layer_device *device, VkImage image);
bool resources_buffer_is_on_host(struct layer_device *device, VkBuffer buffer);
void resources_add_image(struct layer_device *device, VkImage image, const VkImageCreateInfo *info);

#endif
