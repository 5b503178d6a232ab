// The program's images, views and framebuffers. Images are made so that they can be copied from.
#pragma once

#include "capture/vulkan/blame/objects.h"

struct image {
    struct object object;
    VkFormat format;
    VkExtent3D extent;
    uint32_t levels, layers, samples;
    bool is_volume, is_window, readable;
};

struct view {
    struct object object;
    VkImage image;
    VkFormat format;
    VkImageSubresourceRange range;
};

struct framebuffer {
    struct object object;
    VkExtent3D size;          // its depth is the number of layers
    const VkImageView *views; // NULL if they are given when a render pass begins
};

VkExtent3D image_extent(const struct image *image, uint32_t level);
// Of a volume, it is the number of slices.
uint32_t image_layer_count(const struct image *image, uint32_t level);
// The size of the latest swapchain's images, or 0 by 0.
VkExtent2D images_window_size(void);
