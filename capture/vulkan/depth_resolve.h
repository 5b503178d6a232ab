/* Reads multisampled depth and stencil. No copy takes those, so an empty render pass resolves them
 * into an image of the layer's own, each pixel from its sample 0. That binds nothing, and so it may
 * be recorded among the program's commands. */
#ifndef CAPTURE_VULKAN_DEPTH_RESOLVE_H
#define CAPTURE_VULKAN_DEPTH_RESOLVE_H

#include "capture/vulkan/layer.h"

/* One layer of a depth or stencil attachment. */
struct depth_source {
    VkImage image;
    VkFormat format;
    VkSampleCountFlagBits samples;
    VkExtent2D extent;
    uint32_t level, layer;
    /* The layouts that its two aspects are in, and are left in. They may differ only on a device
     * with `separates_depth_layouts`. There, a `stencil_layout` of UNDEFINED leaves the stencil
     * alone, and then the program must have enabled dynamic rendering. */
    VkImageLayout layout, stencil_layout;
};

/* Starts as all zeros, and serves one source for as long as that image lives. */
struct depth_resolve {
    VkImage image; /* of the source's format and extent, with one sample */
    VkDeviceMemory memory;
    VkImageView views[2]; /* of the source and of the image */
    VkRenderPass pass;
    VkFramebuffer framebuffer;
};

VkImageAspectFlags depth_aspects(VkFormat format);
/* A full barrier that takes the source from its own layouts to `layout`, or `back` to them. */
void depth_transition(const struct layer_device *device, VkCommandBuffer commands,
                      const struct depth_source *source, VkImageLayout layout, bool back);

/* Call it outside a render pass, for a graphics queue. Afterwards `area` of `resolve->image` can be
 * copied, in the layout TRANSFER_SRC_OPTIMAL. Gives VK_ERROR_FEATURE_NOT_PRESENT, and records
 * nothing, unless the device `resolves_depth` and, past the first layer, `resolves_later_layers`.
 */
VkResult depth_resolve_record(const struct layer_device *device, VkCommandBuffer commands,
                              const struct depth_source *source, VkRect2D area,
                              struct depth_resolve *resolve);
/* The commands must have finished. */
void depth_resolve_release(struct depth_resolve *resolve, const struct layer_device *device);

/* The extensions that resolving needs beyond the program's version of Vulkan. Each list ends with
 * NULL, and is empty unless depth is being saved or blamed. The second sets the device's
 * flags that are named above. */
const char *const *depth_resolve_instance_extensions(const struct layer_instance *instance);
const char *const *depth_resolve_device_extensions(struct layer_device *device,
                                                   const VkDeviceCreateInfo *info);

#endif
