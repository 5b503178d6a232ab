#include "capture/vulkan/mark.h"

#include "capture/vulkan/ending.h"
#include "capture/vulkan/readback.h"
#include "capture/vulkan/timing.h"

/* Fields added after array_layer must be read only when `size` reaches them. */
#define FIRST_FRAME_SIZE (offsetof(pxi_vulkan_frame, array_layer) + sizeof(uint32_t))

static const char *find_mistake(const struct layer_device *device, const pxi_vulkan_frame *frame)
{
    if (!frame || frame->size < FIRST_FRAME_SIZE)
        return "no frame, or one whose size field is not set";
    if (!frame->name || !*frame->name)
        return "no name";
    if (!frame->image)
        return "no image";
    if (frame->layout == VK_IMAGE_LAYOUT_UNDEFINED ||
        frame->layout == VK_IMAGE_LAYOUT_PREINITIALIZED)
        return "no layout";
    const struct layer_queue *queue = layer_queue_of(device, frame->queue);
    if (!queue || !layer_queue_can_copy(queue))
        return "no queue of this device that can transfer";
    return NULL;
}

static VkResult copy_and_deliver(struct layer_device *device, const pxi_vulkan_frame *frame,
                                 const struct capture_ticket *ticket)
{
    if (!device->marks && !(device->marks = calloc(1, sizeof *device->marks))) {
        device->host->problem("there was no memory to read a named frame");
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    struct readback_request request = {.queue = layer_queue_of(device, frame->queue),
                                       .image = frame->image,
                                       .layout = frame->layout,
                                       .format = frame->format,
                                       .extent = frame->extent,
                                       .mip_level = frame->mip_level,
                                       .array_layer = frame->array_layer,
                                       .ticket = *ticket,
                                       .name = frame->name};
    VkResult result = readback_start(device->marks, &request);
    return result == VK_SUCCESS ? readback_collect(device->marks, device, true) : result;
}

VKAPI_ATTR VkResult VKAPI_CALL mark_frame(VkDevice handle, const pxi_vulkan_frame *frame)
{
    struct layer_device *device = layer_device_of(handle);
    const char *mistake = find_mistake(device, frame);
    if (mistake) {
        layer_problem(device->host, "pxi_capture_vulkan_frame was given %s", mistake);
        return VK_ERROR_VALIDATION_FAILED_EXT;
    }
    device->host->activity(CAPTURE_ACTIVITY_MARK, NULL);
    struct capture_ticket ticket = device->host->mark_begin();
    VkResult result = VK_SUCCESS;
    if (ticket.read) {
        pthread_mutex_lock(&device->frames_lock);
        result = copy_and_deliver(device, frame, &ticket);
        pthread_mutex_unlock(&device->frames_lock);
    }
    if (device->host->config->boundary == CAPTURE_BOUNDARY_MARK) {
        depth_plane_end_frame(
            device, (struct image_part){frame->image, frame->mip_level, frame->array_layer});
        ending_watch_thread();
        timing_begin_present(device);
        timing_end_frame(device, &ticket);
    }
    device->host->mark_end(&ticket);
    return result;
}

void mark_close(struct layer_device *device)
{
    if (device->marks)
        readback_release(device->marks, device);
    free(device->marks);
}
