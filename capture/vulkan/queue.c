/* Vulkan lets one thread at a time use a queue. The layer may submit to a queue while the program
 * presents on another, so every use of a queue passes through its lock. */
#include "capture/vulkan/frame_boundary.h"
#include "capture/vulkan/headless.h"
#include "capture/vulkan/timing.h"

static struct layer_queue *lock_queue(VkQueue handle)
{
    struct layer_queue *queue = layer_queue_of(layer_device_of(handle), handle);
    pthread_mutex_lock(&queue->lock);
    return queue;
}

static VkResult unlock_queue(struct layer_queue *queue, VkResult result)
{
    pthread_mutex_unlock(&queue->lock);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL bind_sparse(VkQueue handle, uint32_t count,
                                                  const VkBindSparseInfo *binds, VkFence fence)
{
    struct layer_queue *queue = lock_queue(handle);
    const struct layer_device *device = queue->device;
    if (!device->hides_frame_boundaries || !count)
        return unlock_queue(queue, device->QueueBindSparse(handle, count, binds, fence));
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++) {
        VkBindSparseInfo bind = binds[i];
        struct chain_cut cut = frame_boundary_hide(device, &bind.pNext);
        result = device->QueueBindSparse(handle, 1, &bind, i + 1 == count ? fence : VK_NULL_HANDLE);
        chain_mend(cut);
    }
    return unlock_queue(queue, result);
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_idle(VkQueue handle)
{
    int64_t start_ns = timing_now();
    struct layer_queue *queue = lock_queue(handle);
    VkResult result = unlock_queue(queue, queue->device->QueueWaitIdle(handle));
    headless_collect(queue->device);
    timing_stall(queue->device, queue, "vkQueueWaitIdle", start_ns);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL begin_label(VkQueue handle, const VkDebugUtilsLabelEXT *label)
{
    struct layer_queue *queue = lock_queue(handle);
    queue->device->QueueBeginDebugUtilsLabelEXT(handle, label);
    timing_queue_label(queue, label->pLabelName ? label->pLabelName : "");
    unlock_queue(queue, VK_SUCCESS);
}

static VKAPI_ATTR void VKAPI_CALL end_label(VkQueue handle)
{
    struct layer_queue *queue = lock_queue(handle);
    queue->device->QueueEndDebugUtilsLabelEXT(handle);
    timing_queue_label(queue, NULL);
    unlock_queue(queue, VK_SUCCESS);
}

static VKAPI_ATTR void VKAPI_CALL insert_label(VkQueue handle, const VkDebugUtilsLabelEXT *label)
{
    struct layer_queue *queue = lock_queue(handle);
    queue->device->QueueInsertDebugUtilsLabelEXT(handle, label);
    unlock_queue(queue, VK_SUCCESS);
}

const struct layer_hook queue_hooks[] = {LAYER_HOOK(QueueBindSparse, bind_sparse),
                                         LAYER_HOOK(QueueWaitIdle, wait_idle),
                                         LAYER_HOOK(QueueBeginDebugUtilsLabelEXT, begin_label),
                                         LAYER_HOOK(QueueEndDebugUtilsLabelEXT, end_label),
                                         LAYER_HOOK(QueueInsertDebugUtilsLabelEXT, insert_label),
                                         {0}};
