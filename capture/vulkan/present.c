/* vkQueuePresentKHR, the frame boundary. A copy is spliced into the program's semaphore chain:
 *
 *     program's semaphores -> copy of image 0 -> ... -> copy of image N -> presentation
 *
 * Each copy signals again the semaphores that it waited on. The presentation so still waits on the
 * program's own, and validation sees it if the program uses one again too soon. A frame that is not
 * wanted changes nothing. */
#include "capture/vulkan/ending.h"
#include "capture/vulkan/frame_boundary.h"
#include "capture/vulkan/pacing.h"
#include "capture/vulkan/swapchain.h"
#include "capture/vulkan/timing.h"

struct presented {
    struct swapchain *swapchain; /* NULL for a handle that is not one; validation will say so */
    struct capture_ticket ticket;
};

static bool ensure_semaphore(const struct layer_device *device, struct swapchain_image *image)
{
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkSemaphore made;
    if (!image->copied && device->CreateSemaphore(device->handle, &info, NULL, &made) == VK_SUCCESS)
        image->copied = made;
    return image->copied != VK_NULL_HANDLE;
}

static const char *why_no_copy(const struct layer_queue *queue, struct swapchain *swapchain,
                               uint32_t index)
{
    if (swapchain->unreadable)
        return swapchain->unreadable;
    if (!queue)
        return "its present queue cannot copy, and its images are shared with no queue that can";
    if (index >= swapchain->image_count)
        return "the program presented an image that it does not have";
    if (!ensure_semaphore(queue->device, &swapchain->images[index]))
        return "Vulkan refused a semaphore";
    return NULL;
}

/* Starts the copy. If `chain` waits for nothing, it is made to wait for a semaphore of ours. */
static void splice_copy(struct layer_queue *present_queue, const struct presented *frame,
                        uint32_t index, VkPresentInfoKHR *chain)
{
    struct swapchain *swapchain = frame->swapchain;
    struct layer_queue *queue =
        layer_queue_can_copy(present_queue) ? present_queue : swapchain->spare_queue;
    const char *obstacle = why_no_copy(queue, swapchain, index);
    if (obstacle) {
        layer_problem(present_queue->device->host, "a swapchain cannot be captured: %s", obstacle);
        return;
    }
    struct swapchain_image *image = &swapchain->images[index];
    uint32_t signal_count = chain->waitSemaphoreCount ? chain->waitSemaphoreCount : 1;
    const VkSemaphore *signals =
        chain->waitSemaphoreCount ? chain->pWaitSemaphores : &image->copied;
    struct readback_request request = {.queue = queue,
                                       .image = image->handle,
                                       .layout = swapchain->layout,
                                       .format = swapchain->format,
                                       .extent = swapchain->extent,
                                       .wait_count = chain->waitSemaphoreCount,
                                       .waits = chain->pWaitSemaphores,
                                       .signal_count = signal_count,
                                       .signals = signals,
                                       .ticket = frame->ticket};
    if (readback_start(&swapchain->readback, &request) != VK_SUCCESS)
        return;
    chain->waitSemaphoreCount = signal_count;
    chain->pWaitSemaphores = signals;
}

static void begin_frames(struct layer_queue *queue, struct presented *frames,
                         VkPresentInfoKHR *chain)
{
    struct layer_device *device = queue->device;
    pthread_mutex_lock(&device->frames_lock);
    for (uint32_t i = 0; i < chain->swapchainCount; i++) {
        frames[i].swapchain = swapchain_find(device, chain->pSwapchains[i]);
        if (!frames[i].swapchain)
            continue;
        frames[i].ticket = device->host->frame_begin(frames[i].swapchain->surface);
        uint32_t index = chain->pImageIndices[i];
        if (frames[i].ticket.read)
            splice_copy(queue, &frames[i], index, chain);
        if (index < frames[i].swapchain->image_count)
            depth_plane_end_frame(
                device, (struct image_part){.image = frames[i].swapchain->images[index].handle});
    }
    pthread_mutex_unlock(&device->frames_lock);
}

/* Every swapchain is collected before any frame ends, because ending one may end the program. */
static void end_frames(struct layer_device *device, const struct presented *frames, uint32_t count)
{
    const struct capture_host *host = device->host;
    pthread_mutex_lock(&device->frames_lock);
    for (uint32_t i = 0; i < count; i++) {
        struct swapchain *swapchain = frames[i].swapchain;
        if (!swapchain)
            continue;
        /* The program may draw into a shared image again at once, without acquiring it. */
        bool wait = !frames[i].ticket.next_wanted || host->config->flags & CAPTURE_READ_SYNC ||
                    swapchain->layout == VK_IMAGE_LAYOUT_SHARED_PRESENT_KHR;
        if (wait || !(host->config->flags & CAPTURE_READ_DEFERRED))
            readback_collect(&swapchain->readback, device, wait);
    }
    pthread_mutex_unlock(&device->frames_lock);
    for (uint32_t i = 0; i < count; i++) {
        if (!frames[i].swapchain)
            continue;
        timing_end_frame(device, &frames[i].ticket);
        host->frame_end(&frames[i].ticket);
    }
}

static VkResult present(struct layer_queue *queue, const VkPresentInfoKHR *info)
{
    VkPresentInfoKHR changed = *info;
    struct chain_cut cut = pacing_free_presentation(queue->device, &changed);
    struct chain_cut boundary = frame_boundary_hide(queue->device, &changed.pNext);
    pthread_mutex_lock(&queue->lock);
    VkResult result = queue->device->QueuePresentKHR(queue->handle, &changed);
    pthread_mutex_unlock(&queue->lock);
    chain_mend(boundary);
    chain_mend(cut);
    return result;
}

/* A presentation that the window system turns down still counts: the frame was drawn. */
static VKAPI_ATTR VkResult VKAPI_CALL queue_present(VkQueue handle, const VkPresentInfoKHR *info)
{
    struct layer_device *device = layer_device_of(handle);
    struct layer_queue *queue = layer_queue_of(device, handle);
    device->host->activity(CAPTURE_ACTIVITY_SWAP, NULL);
    device->host->activity(CAPTURE_ACTIVITY_DREW_IN_FRAME, NULL); /* whatever it does with GL */
    if (device->host->config->boundary != CAPTURE_BOUNDARY_SWAP)
        return present(queue, info);
    struct presented *frames = calloc(info->swapchainCount + 1, sizeof *frames);
    if (!frames)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    ending_watch_thread();
    VkPresentInfoKHR chain = *info;
    begin_frames(queue, frames, &chain);
    timing_begin_present(device);
    VkResult result = present(queue, &chain);
    end_frames(device, frames, info->swapchainCount);
    free(frames);
    return result;
}

const struct layer_hook present_hooks[] = {LAYER_HOOK(QueuePresentKHR, queue_present), {0}};
