// In the blamed frame, each batch becomes three: its waits, its scripts as blame plays them, and
// its signals.
#include "capture/vulkan/blame/frame.h"
#include "capture/vulkan/blame/play.h"

struct timeline {
    struct object object;
    uint64_t promised; // the highest value that a submitted batch will signal
};

// What both forms of a batch have.
struct batch {
    bool is_special;            // it is protected, or for a group of devices
    LIST_OF(uintptr_t) buffers; // the handles, which are the keys of their scripts
    LIST_OF(struct timeline_wait) waits, signals;
};

static struct batch read_batch(const VkSubmitInfo *info)
{
    const VkTimelineSemaphoreSubmitInfo *values =
        FIND_IN_CHAIN(info, TIMELINE_SEMAPHORE_SUBMIT_INFO);
    const VkProtectedSubmitInfo *protection = FIND_IN_CHAIN(info, PROTECTED_SUBMIT_INFO);
    struct batch batch = {.is_special = FIND_IN_CHAIN(info, DEVICE_GROUP_SUBMIT_INFO) ||
                                        (protection && protection->protectedSubmit)};
    for (uint32_t i = 0; i < info->commandBufferCount; i++)
        *LIST_APPEND(batch.buffers) = (uintptr_t)info->pCommandBuffers[i];
    for (uint32_t i = 0; values && values->pWaitSemaphoreValues && i < info->waitSemaphoreCount &&
                         i < values->waitSemaphoreValueCount;
         i++)
        *LIST_APPEND(batch.waits) =
            (struct timeline_wait){info->pWaitSemaphores[i], values->pWaitSemaphoreValues[i]};
    for (uint32_t i = 0; values && values->pSignalSemaphoreValues &&
                         i < info->signalSemaphoreCount && i < values->signalSemaphoreValueCount;
         i++)
        *LIST_APPEND(batch.signals) =
            (struct timeline_wait){info->pSignalSemaphores[i], values->pSignalSemaphoreValues[i]};
    return batch;
}

static struct batch read_batch_2(const VkSubmitInfo2 *info)
{
    struct batch batch = {.is_special = info->flags & VK_SUBMIT_PROTECTED_BIT};
    for (uint32_t i = 0; i < info->commandBufferInfoCount; i++) {
        *LIST_APPEND(batch.buffers) = (uintptr_t)info->pCommandBufferInfos[i].commandBuffer;
        batch.is_special |= info->pCommandBufferInfos[i].deviceMask > 1;
    }
    for (uint32_t i = 0; i < info->waitSemaphoreInfoCount; i++)
        *LIST_APPEND(batch.waits) = (struct timeline_wait){info->pWaitSemaphoreInfos[i].semaphore,
                                                           info->pWaitSemaphoreInfos[i].value};
    for (uint32_t i = 0; i < info->signalSemaphoreInfoCount; i++)
        *LIST_APPEND(batch.signals) = (struct timeline_wait){
            info->pSignalSemaphoreInfos[i].semaphore, info->pSignalSemaphoreInfos[i].value};
    return batch;
}

static bool will_end(struct blame_device *device, struct timeline_wait wait)
{
    const struct timeline *timeline = OBJECT_FIND(device, TIMELINE, wait.semaphore);
    uint64_t now = 0;
    return !timeline || timeline->promised >= wait.value ||
           BELOW(device, GetSemaphoreCounterValue)(device->handle, wait.semaphore, &now) ||
           now >= wait.value;
}

// Blame waits for what it plays, which would be for ever if the program has yet to signal
// something.
static bool is_held_up(struct blame_device *device, const struct batch *batch)
{
    for (size_t i = 0; i < batch->waits.count; i++)
        *LIST_APPEND(device->early_waits) = batch->waits.items[i];
    size_t left = 0;
    for (size_t i = 0; i < device->early_waits.count; i++)
        if (!will_end(device, device->early_waits.items[i]))
            device->early_waits.items[left++] = device->early_waits.items[i];
    device->early_waits.count = left;
    for (size_t i = 0; i < batch->signals.count; i++) {
        struct timeline *timeline =
            OBJECT_FIND(device, TIMELINE, batch->signals.items[i].semaphore);
        if (timeline && timeline->promised < batch->signals.items[i].value)
            timeline->promised = batch->signals.items[i].value;
    }
    return left > 0;
}

// NULL if the batch can be played.
static const char *find_obstacle(struct blame_device *device, const struct batch *batch)
{
    if (is_held_up(device, batch))
        return "it was submitted while a timeline semaphore had yet to be signalled";
    if (batch->is_special)
        return "it is protected, or runs on several devices";
    for (size_t i = 0; i < batch->buffers.count; i++) {
        const struct script *script = OBJECT_FIND(device, SCRIPT, batch->buffers.items[i]);
        if (!script || script->uncopied)
            return "its command buffer has a command that blame cannot repeat";
    }
    return NULL;
}

// A batch as the program gave it, in either form.
struct given {
    bool is_plain;
    const void *info;
};

enum {
    WAITS = 1,
    COMMANDS = 2,
    SIGNALS = 4
};

// Submits those parts of a batch.
static VkResult pass_on(const struct blame_device *device, VkQueue queue, struct given given,
                        int parts, VkFence fence)
{
    if (given.is_plain) {
        VkSubmitInfo info = *(const VkSubmitInfo *)given.info;
        info.waitSemaphoreCount *= !!(parts & WAITS);
        info.commandBufferCount *= !!(parts & COMMANDS);
        info.signalSemaphoreCount *= !!(parts & SIGNALS);
        return BELOW(device, QueueSubmit)(queue, 1, &info, fence);
    }
    VkSubmitInfo2 info = *(const VkSubmitInfo2 *)given.info;
    info.waitSemaphoreInfoCount *= !!(parts & WAITS);
    info.commandBufferInfoCount *= !!(parts & COMMANDS);
    info.signalSemaphoreInfoCount *= !!(parts & SIGNALS);
    return BELOW(device, QueueSubmit2)(queue, 1, &info, fence);
}

static VkResult submit_one(VkQueue queue, struct given given, VkFence fence)
{
    struct blame_device *device = blame_device_of(queue);
    pthread_mutex_lock(&blame_lock);
    struct batch batch = given.is_plain ? read_batch(given.info) : read_batch_2(given.info);
    const char *obstacle = find_obstacle(device, &batch);
    bool is_watched = frame_is_watched() && batch.buffers.count > 0,
         plays = is_watched && !obstacle;
    VkResult result = plays ? pass_on(device, queue, given, WAITS, VK_NULL_HANDLE) : VK_SUCCESS;
    if (is_watched && result == VK_SUCCESS) {
        bool was_alone = layer_acting_alone;
        struct run *run = run_of(device, queue);
        layer_acting_alone = true;
        for (size_t i = 0; i < batch.buffers.count; i++)
            play_script(run, OBJECT_FIND(device, SCRIPT, batch.buffers.items[i]), obstacle);
        run_end_batch(run);
        layer_acting_alone = was_alone;
    }
    pthread_mutex_unlock(&blame_lock);
    free(batch.buffers.items);
    free(batch.waits.items);
    free(batch.signals.items);
    return result != VK_SUCCESS
               ? result
               : pass_on(device, queue, given, plays ? SIGNALS : WAITS | COMMANDS | SIGNALS, fence);
}

static VKAPI_ATTR VkResult VKAPI_CALL submit(VkQueue queue, uint32_t count,
                                             const VkSubmitInfo *batches, VkFence fence)
{
    VkResult result =
        count ? VK_SUCCESS : BELOW(blame_device_of(queue), QueueSubmit)(queue, 0, NULL, fence);
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        result = submit_one(queue, (struct given){true, &batches[i]},
                            i + 1 == count ? fence : VK_NULL_HANDLE);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL submit_2(VkQueue queue, uint32_t count,
                                               const VkSubmitInfo2 *batches, VkFence fence)
{
    VkResult result =
        count ? VK_SUCCESS : BELOW(blame_device_of(queue), QueueSubmit2)(queue, 0, NULL, fence);
    for (uint32_t i = 0; i < count && result == VK_SUCCESS; i++)
        result = submit_one(queue, (struct given){false, &batches[i]},
                            i + 1 == count ? fence : VK_NULL_HANDLE);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_semaphore(VkDevice handle,
                                                       const VkSemaphoreCreateInfo *info,
                                                       const VkAllocationCallbacks *allocator,
                                                       VkSemaphore *created)
{
    struct blame_device *device = blame_device_of(handle);
    const VkSemaphoreTypeCreateInfo *type = FIND_IN_CHAIN(info, SEMAPHORE_TYPE_CREATE_INFO);
    VkResult result = BELOW(device, CreateSemaphore)(handle, info, allocator, created);
    if (result == VK_SUCCESS && type && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE)
        object_add(device, OBJECT_TIMELINE, (uint64_t)*created, sizeof(struct timeline));
    return result;
}

// The lock keeps it from going while an old wait for it is being looked at.
static VKAPI_ATTR void VKAPI_CALL destroy_semaphore(VkDevice handle, VkSemaphore doomed,
                                                    const VkAllocationCallbacks *allocator)
{
    struct blame_device *device = blame_device_of(handle);
    pthread_mutex_lock(&blame_lock);
    object_remove(device, OBJECT_TIMELINE, (uint64_t)doomed);
    pthread_mutex_unlock(&blame_lock);
    BELOW(device, DestroySemaphore)(handle, doomed, allocator);
}

static VKAPI_ATTR void VKAPI_CALL begin_label(VkQueue queue, const VkDebugUtilsLabelEXT *label)
{
    struct blame_device *device = blame_device_of(queue);
    pthread_mutex_lock(&blame_lock);
    struct run *run = run_of(device, queue);
    play_begin_label(run, label->pLabelName);
    run->queue_label_count = run->labels.count;
    pthread_mutex_unlock(&blame_lock);
    BELOW(device, QueueBeginDebugUtilsLabelEXT)(queue, label);
}

static VKAPI_ATTR void VKAPI_CALL end_label(VkQueue queue)
{
    struct blame_device *device = blame_device_of(queue);
    pthread_mutex_lock(&blame_lock);
    struct run *run = run_of(device, queue);
    run->queue_label_count -= run->queue_label_count > 0;
    while (run->labels.count > run->queue_label_count)
        free(run->labels.items[--run->labels.count]);
    pthread_mutex_unlock(&blame_lock);
    BELOW(device, QueueEndDebugUtilsLabelEXT)(queue);
}

const struct stage_hook stage_submit_hooks[] = {
    STAGE_HOOK(QueueSubmit, submit),
    STAGE_HOOK(QueueSubmit2, submit_2),
    STAGE_HOOK(CreateSemaphore, create_semaphore),
    STAGE_HOOK(DestroySemaphore, destroy_semaphore),
    STAGE_HOOK(QueueBeginDebugUtilsLabelEXT, begin_label),
    STAGE_HOOK(QueueEndDebugUtilsLabelEXT, end_label),
    {0}};
