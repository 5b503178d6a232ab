/* The commands outside render passes that write images and never end a frame. Those that may end
 * one are in copies.c. */
#include "capture/vulkan/depth.h"

static VKAPI_ATTR void VKAPI_CALL clear_colours(VkCommandBuffer commands, VkImage image,
                                                VkImageLayout layout,
                                                const VkClearColorValue *colour, uint32_t count,
                                                const VkImageSubresourceRange *ranges)
{
    struct layer_device *device = layer_device_of(commands);
    device->CmdClearColorImage(commands, image, layout, colour, count, ranges);
    for (uint32_t i = 0; i < count; i++)
        depth_discard(commands, image, &ranges[i]);
}

static VKAPI_ATTR void VKAPI_CALL resolve(VkCommandBuffer commands, VkImage source,
                                          VkImageLayout source_layout, VkImage target,
                                          VkImageLayout target_layout, uint32_t count,
                                          const VkImageResolve *regions)
{
    struct layer_device *device = layer_device_of(commands);
    device->CmdResolveImage(commands, source, source_layout, target, target_layout, count, regions);
    for (uint32_t i = 0; i < count; i++)
        DEPTH_COPY(commands, source, target, regions[i]);
}

static VKAPI_ATTR void VKAPI_CALL resolve_2(VkCommandBuffer commands,
                                            const VkResolveImageInfo2 *info)
{
    struct layer_device *device = layer_device_of(commands);
    device->CmdResolveImage2(commands, info);
    for (uint32_t i = 0; i < info->regionCount; i++)
        DEPTH_COPY(commands, info->srcImage, info->dstImage, info->pRegions[i]);
}

static void note_upload(VkCommandBuffer commands, VkImage image, VkImageSubresourceLayers part,
                        VkOffset3D offset, VkExtent3D extent)
{
    depth_transfer(commands,
                   &(struct depth_transfer){.target = image,
                                            .to = part,
                                            .to_corners = {offset, far_corner(offset, extent)}});
}

static VKAPI_ATTR void VKAPI_CALL upload(VkCommandBuffer commands, VkBuffer buffer, VkImage image,
                                         VkImageLayout layout, uint32_t count,
                                         const VkBufferImageCopy *regions)
{
    layer_device_of(commands)->CmdCopyBufferToImage(commands, buffer, image, layout, count,
                                                    regions);
    for (const VkBufferImageCopy *one = regions; count-- > 0; one++)
        note_upload(commands, image, one->imageSubresource, one->imageOffset, one->imageExtent);
}

static VKAPI_ATTR void VKAPI_CALL upload_2(VkCommandBuffer commands,
                                           const VkCopyBufferToImageInfo2 *info)
{
    layer_device_of(commands)->CmdCopyBufferToImage2(commands, info);
    for (uint32_t i = 0; i < info->regionCount; i++) {
        const VkBufferImageCopy2 *one = &info->pRegions[i];
        note_upload(commands, info->dstImage, one->imageSubresource, one->imageOffset,
                    one->imageExtent);
    }
}

const struct layer_hook transfer_hooks[] = {
    LAYER_HOOK(CmdClearColorImage, clear_colours),  LAYER_HOOK(CmdResolveImage, resolve),
    LAYER_HOOK(CmdResolveImage2, resolve_2),        LAYER_HOOK(CmdResolveImage2KHR, resolve_2),
    LAYER_HOOK(CmdCopyBufferToImage, upload),       LAYER_HOOK(CmdCopyBufferToImage2, upload_2),
    LAYER_HOOK(CmdCopyBufferToImage2KHR, upload_2), {0}};
