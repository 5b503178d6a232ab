/* What the layer knows of the program's images and buffers, to tell which copies reach the host. */
#ifndef CAPTURE_VULKAN_RESOURCES_H
#define CAPTURE_VULKAN_RESOURCES_H

#include "capture/vulkan/layer.h"

/* One level of one layer. */
struct image_part {
    VkImage image;
    uint32_t level, layer;
};

struct known_image {
    uint64_t key;
    VkFormat format;
    VkExtent3D extent;
    uint32_t layers;
    VkSampleCountFlagBits samples;
    VkImageUsageFlags usage, asked_usage; /* with and without the layer's changes */
    bool linear, on_host; /* the second means that its memory is visible to the host */
    bool copyable;        /* it has one sample, and may be the source of a copy */
    /* Of its first level and layer, after all that has been submitted. See layouts.h. */
    _Atomic VkImageLayout layout;
    struct depth_plane *planes; /* see depth_planes.h */
    atomic_bool receives_depth; /* from an image that is copied into it */
};

/* NULL for a handle that is not an image. */
struct known_image *resources_image(struct layer_device *device, VkImage image);
/* The size of that level, or zeros for a handle that is not an image. */
VkExtent2D resources_extent(struct layer_device *device, struct image_part part);
/* Whether TRANSFER_SRC may be added to its usage. */
bool resources_can_be_made_copyable(const struct layer_device *device,
                                    const VkImageCreateInfo *info);
/* The length of a side at a mip level. */
uint32_t resources_at_level(uint32_t length, uint32_t level);
bool resources_buffer_is_on_host(struct layer_device *device, VkBuffer buffer);
/* `info` is the program's, and `usage` what the image really has. */
void resources_add_image(struct layer_device *device, VkImage image, const VkImageCreateInfo *info,
                         VkImageUsageFlags usage);
void resources_forget_image(struct layer_device *device, VkImage image);

#endif
