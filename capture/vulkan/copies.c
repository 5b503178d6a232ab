/* The commands that copy an image to host memory. Under the `read` boundary each is followed by a
 * copy of the layer's own, so the program's buffer, its packing and its mapping do not matter. */
#include "capture/vulkan/counting.h"
#include "capture/vulkan/headless.h"
#include "capture/vulkan/no_raster.h"
#include "capture/vulkan/readback.h"
#include "capture/vulkan/recording.h"
#include "capture/vulkan/resources.h"

/* The first region of a command. */
struct copy {
    VkImage image;
    VkImageLayout layout;
    VkImageSubresourceLayers part;
    VkOffset3D offset;
    VkExtent3D extent;
    uint32_t region_count;
};

/* As in GL, a picture that is read in pieces or probed at one pixel is taken whole. Returns false
 * if what is copied is no picture. */
static bool describe(struct layer_device *device, const struct copy *copy,
                     struct readback_request *request)
{
    const struct known_image *image = resources_image(device, copy->image);
    if (!image || copy->part.aspectMask != VK_IMAGE_ASPECT_COLOR_BIT ||
        readback_format(image->format) == CAPTURE_FORMAT_NONE)
        return false;
    uint32_t level = copy->part.mipLevel, layers = copy->part.layerCount;
    *request =
        (struct readback_request){.image = copy->image,
                                  .layout = copy->layout,
                                  .format = image->format,
                                  .offset = copy->offset,
                                  .extent = {copy->extent.width, copy->extent.height},
                                  .mip_level = level,
                                  .array_layer = copy->part.baseArrayLayer,
                                  .more_layers = (layers == VK_REMAINING_ARRAY_LAYERS
                                                      ? image->layers - copy->part.baseArrayLayer
                                                      : layers) -
                                                 1,
                                  .more_slices = copy->extent.depth - 1};
    if (copy->region_count > 1 || (copy->extent.width | copy->extent.height) == 1) {
        request->offset.x = request->offset.y = 0;
        request->extent =
            resources_extent(device, (struct image_part){copy->image, .level = level});
    }
    return true;
}

static bool wants_pixels(const struct layer_device *device)
{
    const struct capture_config *config = device->host->config;
    return config->boundary == CAPTURE_BOUNDARY_READ && config->flags & CAPTURE_READS_PIXELS;
}

static void record_read(VkCommandBuffer commands, const struct copy *copy)
{
    struct layer_device *device = layer_device_of(commands);
    struct recording *recording = recording_of(device, commands);
    struct readback_request request;
    if (!recording)
        return;
    struct effect effect = {.kind =
                                describe(device, copy, &request) ? EFFECT_READ : EFFECT_OTHER_READ};
    if (effect.kind == EFFECT_READ && wants_pixels(device) &&
        (effect.picture = picture_create(device)))
        readback_record(device, commands, &request, effect.picture);
    effects_add(&recording->effects, device, effect);
    picture_drop(effect.picture, device);
}

static bool image_is_on_host(struct layer_device *device, VkImage handle)
{
    const struct known_image *image = resources_image(device, handle);
    return image && image->linear && image->on_host;
}

/* A blit converts and scales, so its picture is what arrives. Its corners may be in any order. */
static void record_blit(VkCommandBuffer commands, struct copy copy, const VkOffset3D corners[2])
{
    struct layer_device *device = layer_device_of(commands);
    VkOffset3D a = corners[0], b = corners[1];
    copy.offset = (VkOffset3D){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
    copy.extent =
        (VkExtent3D){(uint32_t)abs(a.x - b.x), (uint32_t)abs(a.y - b.y), (uint32_t)abs(a.z - b.z)};
    if (wants_pixels(device) && !resources_image(device, copy.image)->copyable)
        copy.part.aspectMask = 0; /* it cannot be read, and so is no picture */
    record_read(commands, &copy);
}

static VKAPI_ATTR void VKAPI_CALL copy_to_buffer(VkCommandBuffer commands, VkImage image,
                                                 VkImageLayout layout, VkBuffer buffer,
                                                 uint32_t count, const VkBufferImageCopy *regions)
{
    struct layer_device *device = layer_device_of(commands);
    device->CmdCopyImageToBuffer(commands, image, layout, buffer, count, regions);
    if (count && resources_buffer_is_on_host(device, buffer))
        record_read(commands, &(struct copy){image, layout, regions->imageSubresource,
                                             regions->imageOffset, regions->imageExtent, count});
}

static VKAPI_ATTR void VKAPI_CALL copy_to_buffer_2(VkCommandBuffer commands,
                                                   const VkCopyImageToBufferInfo2 *info)
{
    struct layer_device *device = layer_device_of(commands);
    const VkBufferImageCopy2 *first = info->pRegions;
    device->CmdCopyImageToBuffer2(commands, info);
    if (info->regionCount && resources_buffer_is_on_host(device, info->dstBuffer))
        record_read(commands,
                    &(struct copy){info->srcImage, info->srcImageLayout, first->imageSubresource,
                                   first->imageOffset, first->imageExtent, info->regionCount});
}

/* A copy keeps the bytes, so only its source's format says what they mean. */
static VKAPI_ATTR void VKAPI_CALL copy_image(VkCommandBuffer commands, VkImage source,
                                             VkImageLayout source_layout, VkImage target,
                                             VkImageLayout target_layout, uint32_t count,
                                             const VkImageCopy *regions)
{
    struct layer_device *device = layer_device_of(commands);
    device->CmdCopyImage(commands, source, source_layout, target, target_layout, count, regions);
    for (uint32_t i = 0; i < count; i++)
        DEPTH_COPY(commands, source, target, regions[i]);
    if (count && image_is_on_host(device, target))
        record_read(commands, &(struct copy){source, source_layout, regions->srcSubresource,
                                             regions->srcOffset, regions->extent, count});
}

static VKAPI_ATTR void VKAPI_CALL copy_image_2(VkCommandBuffer commands,
                                               const VkCopyImageInfo2 *info)
{
    struct layer_device *device = layer_device_of(commands);
    const VkImageCopy2 *first = info->pRegions;
    device->CmdCopyImage2(commands, info);
    for (uint32_t i = 0; i < info->regionCount; i++)
        DEPTH_COPY(commands, info->srcImage, info->dstImage, info->pRegions[i]);
    if (info->regionCount && image_is_on_host(device, info->dstImage))
        record_read(commands,
                    &(struct copy){info->srcImage, info->srcImageLayout, first->srcSubresource,
                                   first->srcOffset, first->extent, info->regionCount});
}

static VKAPI_ATTR void VKAPI_CALL blit(VkCommandBuffer commands, VkImage source,
                                       VkImageLayout source_layout, VkImage target,
                                       VkImageLayout target_layout, uint32_t count,
                                       const VkImageBlit *regions, VkFilter filter)
{
    struct counted_call call = counting_begin(commands);
    struct layer_device *device = call.device;
    VkImageBlit pixel;
    if (count && no_raster(device)) {
        pixel = regions[0];
        no_raster_shrink(pixel.srcOffsets);
        no_raster_shrink(pixel.dstOffsets);
        regions = &pixel;
        count = 1;
    }
    device->CmdBlitImage(commands, source, source_layout, target, target_layout, count, regions,
                         filter);
    counting_end_painting(&call, "vkCmdBlitImage");
    for (uint32_t i = 0; i < count; i++)
        DEPTH_BLIT(commands, source, target, regions[i]);
    if (count && image_is_on_host(device, target))
        record_blit(
            commands,
            (struct copy){target, target_layout, regions->dstSubresource, .region_count = count},
            regions->dstOffsets);
}

static VKAPI_ATTR void VKAPI_CALL blit_2(VkCommandBuffer commands, const VkBlitImageInfo2 *info)
{
    struct counted_call call = counting_begin(commands);
    struct layer_device *device = call.device;
    VkBlitImageInfo2 changed = *info;
    VkImageBlit2 pixel;
    if (info->regionCount && no_raster(device)) {
        pixel = info->pRegions[0];
        no_raster_shrink(pixel.srcOffsets);
        no_raster_shrink(pixel.dstOffsets);
        changed.pRegions = &pixel;
        changed.regionCount = 1;
    }
    device->CmdBlitImage2(commands, &changed);
    counting_end_painting(&call, "vkCmdBlitImage2");
    for (uint32_t i = 0; i < info->regionCount; i++)
        DEPTH_BLIT(commands, info->srcImage, info->dstImage, info->pRegions[i]);
    if (info->regionCount && image_is_on_host(device, info->dstImage))
        record_blit(commands,
                    (struct copy){info->dstImage, info->dstImageLayout,
                                  info->pRegions->dstSubresource,
                                  .region_count = info->regionCount},
                    info->pRegions->dstOffsets);
}

/* The caller frees the pixels. Gives NULL after reporting a failure. */
static void *copy_on_host(const struct layer_device *device, const struct readback_request *request,
                          struct capture_image *image)
{
    if (readback_describe(device, request, image) != VK_SUCCESS)
        return NULL;
    VkBufferImageCopy whole = readback_region(request);
    struct image_to_memory region = {
        (VkStructureType)TYPE_IMAGE_TO_MEMORY, .memory = calloc(image->height, image->stride),
        .part = whole.imageSubresource, .offset = whole.imageOffset, .extent = whole.imageExtent};
    struct copy_image_to_memory info = {(VkStructureType)TYPE_COPY_IMAGE_TO_MEMORY,
                                        .image = request->image, .layout = request->layout,
                                        .region_count = 1, .regions = &region};
    if (region.memory && device->CopyImageToMemory(device->handle, &info) == VK_SUCCESS)
        return region.memory;
    device->host->problem("a frame could not be read back: Vulkan refused a copy on the host");
    free(region.memory);
    return NULL;
}

static VKAPI_ATTR VkResult VKAPI_CALL copy_to_memory(VkDevice handle,
                                                     const struct copy_image_to_memory *info)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->CopyImageToMemory(handle, info);
    if (result != VK_SUCCESS || !info->region_count)
        return result;
    const struct image_to_memory *first = info->regions;
    struct readback_request request;
    bool is_picture = describe(device,
                               &(struct copy){info->image, info->layout, first->part, first->offset,
                                              first->extent, info->region_count},
                               &request);
    device->host->activity(is_picture ? CAPTURE_ACTIVITY_COPY : CAPTURE_ACTIVITY_OTHER_READ, NULL);
    if (!is_picture || !headless_copies_end_frames(device))
        return result;
    struct capture_image image = {0};
    void *pixels = wants_pixels(device) ? copy_on_host(device, &request, &image) : NULL;
    headless_end_frame(device, &image, pixels);
    free(pixels);
    return result;
}

const struct layer_hook copy_hooks[] = {
    LAYER_HOOK(CmdCopyImageToBuffer, copy_to_buffer),
    LAYER_HOOK(CmdCopyImageToBuffer2, copy_to_buffer_2),
    LAYER_HOOK(CmdCopyImageToBuffer2KHR, copy_to_buffer_2),
    LAYER_HOOK(CmdCopyImage, copy_image),
    LAYER_HOOK(CmdCopyImage2, copy_image_2),
    LAYER_HOOK(CmdCopyImage2KHR, copy_image_2),
    LAYER_HOOK(CmdBlitImage, blit),
    LAYER_HOOK(CmdBlitImage2, blit_2),
    LAYER_HOOK(CmdBlitImage2KHR, blit_2),
    {"vkCopyImageToMemory", (PFN_vkVoidFunction)copy_to_memory},
    {"vkCopyImageToMemoryEXT", (PFN_vkVoidFunction)copy_to_memory},
    {0}};
