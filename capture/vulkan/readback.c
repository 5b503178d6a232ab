#include "capture/vulkan/readback.h"

/* An sRGB image holds encoded values, as a PNG does, so its bytes are kept as they are. */
enum capture_format readback_format(VkFormat format)
{
    switch (format) {
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_R8G8B8A8_SRGB:
    case VK_FORMAT_A8B8G8R8_UNORM_PACK32:
    case VK_FORMAT_A8B8G8R8_SRGB_PACK32:
        return CAPTURE_FORMAT_RGBA8;
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_B8G8R8A8_SRGB:
        return CAPTURE_FORMAT_BGRA8;
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
        return CAPTURE_FORMAT_RGB10_A2;
    case VK_FORMAT_A2R10G10B10_UNORM_PACK32:
        return CAPTURE_FORMAT_BGR10_A2;
    case VK_FORMAT_R16G16B16A16_UNORM:
        return CAPTURE_FORMAT_RGBA16;
    case VK_FORMAT_R16G16B16A16_SFLOAT:
        return CAPTURE_FORMAT_RGBA16F;
    case VK_FORMAT_R32G32B32A32_SFLOAT:
        return CAPTURE_FORMAT_RGBA32F;
    default:
        return CAPTURE_FORMAT_NONE;
    }
}

VkResult readback_describe(const struct layer_device *device,
                           const struct readback_request *request, struct capture_image *image)
{
    const struct capture_host *host = device->host;
    VkExtent2D size = request->extent;
    size.height *= (request->more_layers + 1) * (request->more_slices + 1);
    enum capture_format format = readback_format(request->format);
    if (format == CAPTURE_FORMAT_NONE) {
        layer_problem(host,
                      "images of VkFormat %d cannot be captured: use an RGBA or BGRA format of 8, "
                      "10 or 16 bits, or a float one",
                      (int)request->format);
        return VK_ERROR_FORMAT_NOT_SUPPORTED;
    }
    if (!size.width || !size.height || size.width > CAPTURE_MAX_SIDE ||
        size.height > CAPTURE_MAX_SIDE) {
        layer_problem(host, "a Vulkan image of %ux%u cannot be captured: sides run from 1 to %u",
                      size.width, size.height, CAPTURE_MAX_SIDE);
        return VK_ERROR_VALIDATION_FAILED_EXT;
    }
    *image = (struct capture_image){.format = format,
                                    .width = size.width,
                                    .height = size.height,
                                    .stride = size.width * capture_format_bytes(format)};
    return VK_SUCCESS;
}

VkBufferImageCopy readback_region(const struct readback_request *request)
{
    return (VkBufferImageCopy){
        .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, request->mip_level, request->array_layer,
                             request->more_layers + 1},
        .imageOffset = request->offset,
        .imageExtent = {request->extent.width, request->extent.height, request->more_slices + 1}};
}

/* Returns the size of the buffer that the picture needs. */
static VkDeviceSize place_depth(struct layer_device *device, const struct readback_request *request,
                                struct picture *picture)
{
    VkDeviceSize size = (VkDeviceSize)picture->image.stride * picture->image.height;
    if (request->more_layers || request->more_slices) {
        picture->depth = (struct frame_depth){.why_not = "the frame has several layers or slices"};
        return size;
    }
    picture->depth =
        (struct frame_depth){{request->image, request->mip_level, request->array_layer},
                             .area = {{request->offset.x, request->offset.y}, request->extent}};
    return depth_prepare(device, &picture->depth, size);
}

/* Leaves the image as it was, and the buffer ready for the host. */
static void record_copy(const struct layer_device *device, VkCommandBuffer commands,
                        const struct readback_request *request, const struct picture *picture)
{
    VkBuffer buffer = picture->staging.buffer;
    /* A shared presentable image must never leave its layout. */
    VkImageLayout copy_layout = request->layout == VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR
                                    ? request->layout
                                    : VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    VkImageMemoryBarrier barrier = {
        .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT,
        .oldLayout = request->layout,
        .newLayout = copy_layout,
        .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
        .image = request->image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, request->mip_level, 1, request->array_layer,
                             request->more_layers + 1}};
    /* The same commands may have written the buffer before. */
    VkBufferMemoryBarrier written = {.sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .buffer = buffer,
                                     .size = VK_WHOLE_SIZE};
    device->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 1, &written, 1,
                               &barrier);
    VkBufferImageCopy region = readback_region(request);
    device->CmdCopyImageToBuffer(commands, request->image, copy_layout, buffer, 1, &region);
    barrier.srcAccessMask = 0;
    barrier.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    barrier.oldLayout = copy_layout;
    barrier.newLayout = request->layout;
    device->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                               VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1,
                               &barrier);
    depth_record_read(device, commands, &picture->depth, buffer);
    written.dstAccessMask = VK_ACCESS_HOST_READ_BIT;
    device->CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                               0, 0, NULL, 1, &written, 0, NULL);
}

static VkResult submit_copy(const struct staging *staging, const struct readback_request *request)
{
    VkPipelineStageFlags *stages = calloc(request->wait_count + 1, sizeof *stages);
    if (!stages)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; i < request->wait_count; i++)
        stages[i] = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    VkSubmitInfo submit = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .waitSemaphoreCount = request->wait_count,
                           .pWaitSemaphores = request->waits,
                           .pWaitDstStageMask = stages,
                           .commandBufferCount = 1,
                           .pCommandBuffers = staging->commands,
                           .signalSemaphoreCount = request->signal_count,
                           .pSignalSemaphores = request->signals};
    struct layer_queue *queue = request->queue;
    pthread_mutex_lock(&queue->lock);
    VkResult result = queue->device->QueueSubmit(queue->handle, 1, &submit, staging->fence);
    pthread_mutex_unlock(&queue->lock);
    free(stages);
    return result;
}

static VkResult report_loss(const struct layer_device *device, VkResult result)
{
    layer_problem(device->host, "a frame could not be read back: %s (VkResult %d)",
                  result == VK_ERROR_DEVICE_LOST ? "the Vulkan device was lost"
                                                 : "Vulkan ran out of memory or refused the copy",
                  (int)result);
    return result;
}

void readback_record(struct layer_device *device, VkCommandBuffer commands,
                     const struct readback_request *request, struct picture *picture)
{
    if (readback_describe(device, request, &picture->image) != VK_SUCCESS)
        return;
    layer_acting_alone = true;
    VkResult result =
        staging_make_buffer(&picture->staging, device, place_depth(device, request, picture));
    if (result == VK_SUCCESS)
        record_copy(device, commands, request, picture);
    else
        report_loss(device, result);
    layer_acting_alone = false;
}

VkResult readback_submit(const struct readback_request *request, struct picture *picture)
{
    struct layer_device *device = request->queue->device;
    struct staging *staging = &picture->staging;
    VkResult result = readback_describe(device, request, &picture->image);
    if (result != VK_SUCCESS)
        return result;
    layer_acting_alone = true;
    result = staging_prepare(staging, request->queue, place_depth(device, request, picture));
    depth_identify(device, &picture->depth);
    if (result == VK_SUCCESS)
        result = staging_begin(device, staging->commands[0]);
    if (result == VK_SUCCESS) {
        record_copy(device, staging->commands[0], request, picture);
        result = device->EndCommandBuffer(staging->commands[0]);
    }
    if (result == VK_SUCCESS)
        result = submit_copy(staging, request);
    layer_acting_alone = false;
    return result == VK_SUCCESS ? result : report_loss(device, result);
}

static VkResult deliver(struct readback_slot *slot, const struct layer_device *device)
{
    if (!slot->pending)
        return VK_SUCCESS;
    slot->pending = false;
    VkResult result = staging_wait(&slot->picture.staging, device);
    if (result != VK_SUCCESS)
        return report_loss(device, result);
    picture_send(&slot->picture, device, &slot->ticket, slot->name);
    return VK_SUCCESS;
}

VkResult readback_start(struct readback *readback, const struct readback_request *request)
{
    const struct layer_device *device = request->queue->device;
    struct readback_slot *slot = &readback->slots[readback->next];
    deliver(slot, device);
    VkResult result = readback_submit(request, &slot->picture);
    if (result != VK_SUCCESS)
        return result;
    slot->pending = true;
    slot->ticket = request->ticket;
    slot->name = request->name;
    readback->next ^= 1;
    return VK_SUCCESS;
}

VkResult readback_collect(struct readback *readback, const struct layer_device *device, bool wait)
{
    VkResult outcome = VK_SUCCESS;
    for (int age = 0; age < 2; age++) {
        struct readback_slot *slot = &readback->slots[readback->next ^ age];
        if (slot->pending && !wait && !staging_has_arrived(&slot->picture.staging, device))
            break;
        VkResult result = deliver(slot, device);
        outcome = result != VK_SUCCESS ? result : outcome;
    }
    return outcome;
}

void readback_release(struct readback *readback, const struct layer_device *device)
{
    readback_collect(readback, device, true);
    for (int i = 0; i < 2; i++)
        staging_release(&readback->slots[i].picture.staging, device);
}
