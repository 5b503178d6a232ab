/* `capture --depth`: the commands that bring depth into planes (see depth_planes.h), and from there
 * into frames. Unless depth is wanted, these functions do nothing. */
#ifndef CAPTURE_VULKAN_DEPTH_H
#define CAPTURE_VULKAN_DEPTH_H

#include "capture/vulkan/attachments.h"

#define DEPTH_ABSENT "the image was not drawn with a depth attachment"

static inline bool depth_is_wanted(const struct layer_device *device)
{
    return device->recordings && device->host->config->flags & CAPTURE_WANT_DEPTH;
}

/* Makes a pass store the depth attachment that it uses in `layout`. */
void depth_keep_stored(const struct layer_device *device, VkAttachmentStoreOp *store,
                       VkImageLayout layout);
/* Call it after the command that ends the pass. */
void depth_end_pass(VkCommandBuffer commands, const struct attachments *all);

/* One region of a copy, blit or resolve. Where it moves a whole image as it is, the depth follows.
 * The source's image is null for a buffer. */
struct depth_transfer {
    VkImage source, target;
    VkImageSubresourceLayers from, to;
    VkOffset3D from_corners[2], to_corners[2];
};
void depth_transfer(VkCommandBuffer commands, const struct depth_transfer *region);

static inline VkOffset3D far_corner(VkOffset3D offset, VkExtent3D extent)
{
    return (VkOffset3D){offset.x + (int32_t)extent.width, offset.y + (int32_t)extent.height,
                        offset.z + (int32_t)extent.depth};
}

/* These take a region of either version. The first serves resolves too. */
#define DEPTH_COPY(commands, source, target, region)                                          \
    depth_transfer(commands,                                                                  \
                   &(struct depth_transfer){                                                  \
                       source,                                                                \
                       target,                                                                \
                       (region).srcSubresource,                                               \
                       (region).dstSubresource,                                               \
                       {(region).srcOffset, far_corner((region).srcOffset, (region).extent)}, \
                       {(region).dstOffset, far_corner((region).dstOffset, (region).extent)}})
#define DEPTH_BLIT(commands, source, target, region)                                          \
    depth_transfer(commands,                                                                  \
                   &(struct depth_transfer){source,                                           \
                                            target,                                           \
                                            (region).srcSubresource,                          \
                                            (region).dstSubresource,                          \
                                            {(region).srcOffsets[0], (region).srcOffsets[1]}, \
                                            {(region).dstOffsets[0], (region).dstOffsets[1]}})

/* Those colours are cleared or discarded. */
void depth_discard(VkCommandBuffer commands, VkImage image, const VkImageSubresourceRange *range);

/* The depth of one frame, which lies behind its colours in a staging buffer. */
struct frame_depth {
    struct image_part part;
    VkRect2D area;
    VkBuffer plane;      /* null if there is nothing to copy */
    VkDeviceSize offset; /* in the staging buffer */
    uint32_t stride;
    VkFormat format; /* depth_identify sets this or the next */
    const char *why_not;
};

/* The first two members are set. Returns the size of the staging buffer that both need. */
VkDeviceSize depth_prepare(struct layer_device *device, struct frame_depth *depth,
                           VkDeviceSize colour_size);
void depth_record_read(const struct layer_device *device, VkCommandBuffer commands,
                       const struct frame_depth *depth, VkBuffer staging);
/* Call it each time that those commands are submitted. */
void depth_identify(struct layer_device *device, struct frame_depth *depth);
/* After the frame's colours. It reports a frame that has no depth. */
void depth_send(const struct layer_device *device, const struct capture_ticket *ticket,
                const char *name, const struct frame_depth *depth, const void *staged);

#endif
