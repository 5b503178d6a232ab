/* Vulkan lets one thread at a time use a queue. The layer may submit to a queue while the program
 * presents on another, so every use of a queue passes through its lock. */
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

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue handle, uint32_t count,
                                             const VkSubmitInfo *batches, VkFence fence)
{
    struct layer_queue *queue = lock_queue(handle);
    if (queue->labels && count)
        return unlock_queue(queue, timing_submit(queue, count, batches, fence));
    return unlock_queue(queue, queue->device->QueueSubmit(handle, count, batches, fence));
}

static VKAPI_ATTR VkResult VKAPI_CALL submit_2(VkQueue handle, uint32_t count,
                                               const VkSubmitInfo2 *batches, VkFence fence)
{
    struct layer_queue *queue = lock_queue(handle);
    if (queue->labels && count)
        return unlock_queue(queue, timing_submit_2(queue, count, batches, fence));
    return unlock_queue(queue, queue->device->QueueSubmit2(handle, count, batches, fence));
}

static VKAPI_ATTR VkResult VKAPI_CALL bind_sparse(VkQueue handle, uint32_t count,
                                                  const VkBindSparseInfo *binds, VkFence fence)
{
    struct layer_queue *queue = lock_queue(handle);
    return unlock_queue(queue, queue->device->QueueBindSparse(handle, count, binds, fence));
}

static VKAPI_ATTR VkResult VKAPI_CALL wait_idle(VkQueue handle)
{
    struct layer_queue *queue = lock_queue(handle);
    return unlock_queue(queue, queue->device->QueueWaitIdle(handle));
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

const struct layer_hook queue_hooks[] = {LAYER_HOOK(QueueSubmit, submit),
                                         LAYER_HOOK(QueueSubmit2, submit_2),
                                         LAYER_HOOK(QueueSubmit2KHR, submit_2),
                                         LAYER_HOOK(QueueBindSparse, bind_sparse),
                                         LAYER_HOOK(QueueWaitIdle, wait_idle),
                                         LAYER_HOOK(QueueBeginDebugUtilsLabelEXT, begin_label),
                                         LAYER_HOOK(QueueEndDebugUtilsLabelEXT, end_label),
                                         LAYER_HOOK(QueueInsertDebugUtilsLabelEXT, insert_label),
                                         {0}};
