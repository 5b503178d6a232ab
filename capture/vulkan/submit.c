/* vkQueueSubmit in both its forms, where the effects of command buffers take place. */
#include "capture/vulkan/frame_boundary.h"
#include "capture/vulkan/headless.h"
#include "capture/vulkan/recording.h"
#include "capture/vulkan/resources.h"
#include "capture/vulkan/timing.h"

struct batches {
    uint32_t count;
    bool is_plain;
    union {
        const VkSubmitInfo *plain;
        const VkSubmitInfo2 *second;
    };
};

static struct batches one_of(struct batches all, uint32_t index)
{
    return all.is_plain ? (struct batches){1, true, .plain = all.plain + index}
                        : (struct batches){1, false, .second = all.second + index};
}

static const void *chain_of(struct batches batch)
{
    return batch.is_plain ? batch.plain->pNext : batch.second->pNext;
}

static VkResult pass_on(struct layer_queue *queue, struct batches batches, VkFence fence)
{
    const struct layer_device *device = queue->device;
    bool timed = queue->labels && batches.count;
    VkResult result;
    pthread_mutex_lock(&queue->lock);
    if (!batches.is_plain)
        result = timed ? timing_submit_2(queue, batches.count, batches.second, fence)
                       : device->QueueSubmit2(queue->handle, batches.count, batches.second, fence);
    else
        result = timed ? timing_submit(queue, batches.count, batches.plain, fence)
                       : device->QueueSubmit(queue->handle, batches.count, batches.plain, fence);
    pthread_mutex_unlock(&queue->lock);
    return result;
}

static VkResult pass_on_one(struct layer_queue *queue, struct batches batch, VkFence fence)
{
    VkSubmitInfo plain;
    VkSubmitInfo2 second;
    if (batch.is_plain) {
        plain = *batch.plain;
        batch.plain = &plain;
    } else {
        second = *batch.second;
        batch.second = &second;
    }
    struct chain_cut cut =
        frame_boundary_hide(queue->device, batch.is_plain ? &plain.pNext : &second.pNext);
    VkResult result = pass_on(queue, batch, fence);
    chain_mend(cut);
    return result;
}

static void add_semaphores(struct layer_device *device, struct batches batch, bool signals)
{
    void (*add)(struct layer_device *, VkSemaphore, uint64_t) =
        signals ? headless_add_signal : headless_add_wait;
    if (!batch.is_plain) {
        const VkSubmitInfo2 *info = batch.second;
        const VkSemaphoreSubmitInfo *list =
            signals ? info->pSignalSemaphoreInfos : info->pWaitSemaphoreInfos;
        uint32_t count = signals ? info->signalSemaphoreInfoCount : info->waitSemaphoreInfoCount;
        for (uint32_t i = 0; i < count; i++)
            add(device, list[i].semaphore, list[i].value);
        return;
    }
    const VkSubmitInfo *info = batch.plain;
    const VkTimelineSemaphoreSubmitInfo *values =
        layer_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
    if (values && signals && values->pSignalSemaphoreValues)
        for (uint32_t i = 0;
             i < info->signalSemaphoreCount && i < values->signalSemaphoreValueCount; i++)
            add(device, info->pSignalSemaphores[i], values->pSignalSemaphoreValues[i]);
    if (values && !signals && values->pWaitSemaphoreValues)
        for (uint32_t i = 0; i < info->waitSemaphoreCount && i < values->waitSemaphoreValueCount;
             i++)
            add(device, info->pWaitSemaphores[i], values->pWaitSemaphoreValues[i]);
}

static void apply(struct layer_queue *queue, const struct effect *effect)
{
    struct layer_device *device = queue->device;
    if (effect->kind == EFFECT_LAYOUT) {
        struct known_image *image = resources_image(device, effect->image);
        if (image)
            image->layout = effect->layout;
        return;
    }
    if (effect->kind == EFFECT_DEPTH) {
        depth_planes_apply(device, &effect->depth);
        return;
    }
    bool is_picture = effect->kind == EFFECT_READ;
    device->host->activity(is_picture ? CAPTURE_ACTIVITY_COPY : CAPTURE_ACTIVITY_OTHER_READ, NULL);
    if (!is_picture || !headless_copies_end_frames(device))
        return;
    if (effect->picture)
        depth_identify(device, &effect->picture->depth);
    headless_add_frame(queue, effect->picture);
}

static void apply_effects(struct layer_queue *queue, struct batches batch)
{
    uint32_t count =
        batch.is_plain ? batch.plain->commandBufferCount : batch.second->commandBufferInfoCount;
    for (uint32_t i = 0; i < count; i++) {
        const struct recording *recording = recording_of(
            queue->device, batch.is_plain ? batch.plain->pCommandBuffers[i]
                                          : batch.second->pCommandBufferInfos[i].commandBuffer);
        for (size_t k = 0; recording && k < recording->effects.count; k++)
            apply(queue, &recording->effects.items[k]);
    }
}

/* Each batch goes by itself, so that its frames are collected before the next draws over them. */
static VkResult submit_for_frames(struct layer_queue *queue, struct batches all, VkFence fence)
{
    struct layer_device *device = queue->device;
    for (uint32_t i = 0; i < all.count; i++) {
        struct batches batch = one_of(all, i);
        add_semaphores(device, batch, false);
        VkResult result = pass_on_one(queue, batch, i + 1 == all.count ? fence : VK_NULL_HANDLE);
        if (result != VK_SUCCESS)
            return result;
        bool ends_frame = frame_boundary_note(device, chain_of(batch));
        apply_effects(queue, batch);
        if (ends_frame)
            frame_boundary_add_frame(queue);
        add_semaphores(device, batch, true);
        headless_collect(device);
    }
    return VK_SUCCESS;
}

static VkResult submit_batches(VkQueue handle, struct batches batches, VkFence fence)
{
    struct layer_device *device = layer_device_of(handle);
    struct layer_queue *queue = layer_queue_of(device, handle);
    device->host->activity(CAPTURE_ACTIVITY_SUBMISSION, NULL);
    if (batches.count && headless_may_have_frames(device))
        return submit_for_frames(queue, batches, fence);
    VkResult result = pass_on(queue, batches, fence);
    for (uint32_t i = 0; result == VK_SUCCESS && i < batches.count; i++)
        apply_effects(queue, one_of(batches, i));
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue handle, uint32_t count,
                                             const VkSubmitInfo *batches, VkFence fence)
{
    return submit_batches(handle, (struct batches){count, true, .plain = batches}, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit_2(VkQueue handle, uint32_t count,
                                               const VkSubmitInfo2 *batches, VkFence fence)
{
    return submit_batches(handle, (struct batches){count, false, .second = batches}, fence);
}

const struct layer_hook submit_hooks[] = {LAYER_HOOK(QueueSubmit, submit),
                                          LAYER_HOOK(QueueSubmit2, submit_2),
                                          LAYER_HOOK(QueueSubmit2KHR, submit_2),
                                          {0}};
