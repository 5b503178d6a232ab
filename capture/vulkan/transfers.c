/* The commands that clear, resolve and upload images. Those that may end a frame are in copies.c.
 */
#include "capture/vulkan/counting.h"
#include "capture/vulkan/no_raster.h"

static VKAPI_ATTR void VKAPI_CALL clear_attachments(VkCommandBuffer commands, uint32_t count,
                                                    const VkClearAttachment *attachments,
                                                    uint32_t area_count, const VkClearRect *areas)
{
    struct counted_call call = counting_begin(commands);
    VkClearRect pixel = {NO_RASTER_AREA, 0, 1};
    bool shrinks = no_raster(call.device);
    call.device->CmdClearAttachments(commands, count, attachments, shrinks ? 1 : area_count,
                                     shrinks ? &pixel : areas);
    counting_end_painting(&call, "vkCmdClearAttachments");
}

static VKAPI_ATTR void VKAPI_CALL clear_depth(VkCommandBuffer commands, VkImage image,
                                              VkImageLayout layout,
                                              const VkClearDepthStencilValue *value, uint32_t count,
                                              const VkImageSubresourceRange *ranges)
{
    struct counted_call call = counting_begin(commands);
    if (!no_raster_skips_clear(call.device, image))
        call.device->CmdClearDepthStencilImage(commands, image, layout, value, count, ranges);
    counting_end_painting(&call, "vkCmdClearDepthStencilImage");
}

static VKAPI_ATTR void VKAPI_CALL clear_colours(VkCommandBuffer commands, VkImage image,
                                                VkImageLayout layout,
                                                const VkClearColorValue *colour, uint32_t count,
                                                const VkImageSubresourceRange *ranges)
{
    struct counted_call call = counting_begin(commands);
    if (!no_raster_skips_clear(call.device, image))
        call.device->CmdClearColorImage(commands, image, layout, colour, count, ranges);
    counting_end_painting(&call, "vkCmdClearColorImage");
    for (uint32_t i = 0; i < count; i++)
        depth_discard(commands, image, &ranges[i]);
}

static VKAPI_ATTR void VKAPI_CALL resolve(VkCommandBuffer commands, VkImage source,
                                          VkImageLayout source_layout, VkImage target,
                                          VkImageLayout target_layout, uint32_t count,
                                          const VkImageResolve *regions)
{
    struct counted_call call = counting_begin(commands);
    VkImageResolve pixel;
    if (count && no_raster(call.device)) {
        pixel = regions[0];
        pixel.extent = (VkExtent3D){1, 1, 1};
        regions = &pixel;
        count = 1;
    }
    call.device->CmdResolveImage(commands, source, source_layout, target, target_layout, count,
                                 regions);
    counting_end_painting(&call, "vkCmdResolveImage");
    for (uint32_t i = 0; i < count; i++)
        DEPTH_COPY(commands, source, target, regions[i]);
}

static VKAPI_ATTR void VKAPI_CALL resolve_2(VkCommandBuffer commands,
                                            const VkResolveImageInfo2 *info)
{
    struct counted_call call = counting_begin(commands);
    VkResolveImageInfo2 changed = *info;
    VkImageResolve2 pixel;
    if (info->regionCount && no_raster(call.device)) {
        pixel = info->pRegions[0];
        pixel.extent = (VkExtent3D){1, 1, 1};
        changed.pRegions = &pixel;
        changed.regionCount = 1;
    }
    call.device->CmdResolveImage2(commands, &changed);
    counting_end_painting(&call, "vkCmdResolveImage2");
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

const struct layer_hook transfer_hooks[] = {LAYER_HOOK(CmdClearAttachments, clear_attachments),
                                            LAYER_HOOK(CmdClearDepthStencilImage, clear_depth),
                                            LAYER_HOOK(CmdClearColorImage, clear_colours),
                                            LAYER_HOOK(CmdResolveImage, resolve),
                                            LAYER_HOOK(CmdResolveImage2, resolve_2),
                                            LAYER_HOOK(CmdResolveImage2KHR, resolve_2),
                                            LAYER_HOOK(CmdCopyBufferToImage, upload),
                                            LAYER_HOOK(CmdCopyBufferToImage2, upload_2),
                                            LAYER_HOOK(CmdCopyBufferToImage2KHR, upload_2),
                                            {0}};
