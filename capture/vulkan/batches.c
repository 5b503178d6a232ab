/* Wraps each submitted batch in two command buffers of the layer's own. The first resets the
 * batch's queries and notes its start; the second notes its end and fetches every timestamp. Being
 * in the batch, they come after its semaphore waits and before anything that it signals. */
#include "capture/vulkan/timeline.h"
#include "capture/vulkan/timing.h"

enum {
    END_QUERY,
    START_QUERY,
    BOUND_QUERIES = START_QUERY + 2
};

/* A batch that the layer has taken on, with the array that replaces the program's. */
struct wrapped {
    struct step *step;
    void *commands;
};

static void gather(struct step *step, VkCommandBuffer commands)
{
    recording_use(recording_of(step->queue->device, commands), &step->events);
}

static bool has_repeats(const struct event_list *events)
{
    /* A command buffer that runs twice repeats the first query of its first pool. */
    for (size_t i = 0; i < events->count; i++) {
        const struct event *first = &events->items[i];
        for (size_t k = i + 1; first->pool && first->query == 0 && k < events->count; k++)
            if (events->items[k].pool == first->pool && events->items[k].query == 0)
                return true;
    }
    return false;
}

static VkResult record_before(const struct layer_device *device, const struct step *step)
{
    VkCommandBuffer commands = step->staging.commands[0];
    VkResult result = staging_begin(device, commands);
    if (result != VK_SUCCESS)
        return result;
    device->CmdResetQueryPool(commands, step->bounds, 0, BOUND_QUERIES);
    for (size_t i = 0; i < step->events.count; i++) {
        const struct event *event = &step->events.items[i];
        if (event->pool)
            device->CmdResetQueryPool(commands, event->pool, event->query, event->query_count);
    }
    recording_stamp(device, commands, step->bounds, START_QUERY, BOUND_QUERIES - START_QUERY);
    return device->EndCommandBuffer(commands);
}

static VkResult record_after(const struct layer_device *device, const struct step *step)
{
    const VkQueryResultFlags flags = VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT;
    const VkDeviceSize stride = sizeof(uint64_t);
    VkCommandBuffer commands = step->staging.commands[1];
    VkResult result = staging_begin(device, commands);
    if (result != VK_SUCCESS)
        return result;
    device->CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, step->bounds,
                              END_QUERY);
    /* Validation does not see that our fence covered a batch that waited for the program. */
    staging_await_writes(device, commands, step->staging.buffer, VK_PIPELINE_STAGE_TRANSFER_BIT);
    for (size_t i = 0; i < step->events.count; i++) {
        const struct event *event = &step->events.items[i];
        if (event->pool)
            device->CmdCopyQueryPoolResults(commands, event->pool, event->query, 1,
                                            step->staging.buffer, i * stride, stride, flags);
    }
    device->CmdCopyQueryPoolResults(commands, step->bounds, 0, 2, step->staging.buffer,
                                    step->events.count * stride, stride, flags);
    return staging_end(device, commands);
}

static VkResult record_wrappers(struct step *step)
{
    const struct layer_device *device = step->queue->device;
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = BOUND_QUERIES};
    VkQueryPool bounds = step->bounds;
    VkResult result =
        bounds ? VK_SUCCESS : device->CreateQueryPool(device->handle, &info, NULL, &bounds);
    if (result != VK_SUCCESS)
        return result;
    step->bounds = bounds;
    step->repeats_commands = has_repeats(&step->events);
    layer_acting_alone = true;
    result =
        staging_prepare(&step->staging, step->queue, (step->events.count + 2) * sizeof(uint64_t));
    if (result == VK_SUCCESS)
        result = record_before(device, step);
    if (result == VK_SUCCESS)
        result = record_after(device, step);
    layer_acting_alone = false;
    return result;
}

/* Copies the program's `count` entries into an array with a free place at each end. */
static VkResult make_room(struct wrapped *batch, struct layer_queue *queue, const void *entries,
                          uint32_t count, size_t size)
{
    batch->step = timeline_take(queue, queue->device, STEP_BATCH);
    batch->commands = calloc((size_t)count + 2, size);
    if (!batch->step || !batch->commands)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    memcpy((char *)batch->commands + size, entries, count * size);
    return VK_SUCCESS;
}

static VkResult wrap(struct wrapped *batch, struct layer_queue *queue, VkSubmitInfo *info)
{
    const VkProtectedSubmitInfo *protection =
        layer_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PROTECTED_SUBMIT_INFO);
    uint32_t count = info->commandBufferCount;
    if (!count || (protection && protection->protectedSubmit))
        return VK_SUCCESS;
    if (layer_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_DEVICE_GROUP_SUBMIT_INFO))
        return VK_ERROR_FEATURE_NOT_PRESENT;
    VkResult result =
        make_room(batch, queue, info->pCommandBuffers, count, sizeof(VkCommandBuffer));
    if (result != VK_SUCCESS)
        return result;
    for (uint32_t i = 0; i < count; i++)
        gather(batch->step, info->pCommandBuffers[i]);
    result = record_wrappers(batch->step);
    VkCommandBuffer *commands = batch->commands;
    commands[0] = batch->step->staging.commands[0];
    commands[count + 1] = batch->step->staging.commands[1];
    info->pCommandBuffers = commands;
    info->commandBufferCount += 2;
    return result;
}

static VkResult wrap_2(struct wrapped *batch, struct layer_queue *queue, VkSubmitInfo2 *info)
{
    uint32_t count = info->commandBufferInfoCount;
    if (!count || info->flags & VK_SUBMIT_PROTECTED_BIT)
        return VK_SUCCESS;
    VkResult result = make_room(batch, queue, info->pCommandBufferInfos, count,
                                sizeof(VkCommandBufferSubmitInfo));
    if (result != VK_SUCCESS)
        return result;
    for (uint32_t i = 0; i < count; i++)
        gather(batch->step, info->pCommandBufferInfos[i].commandBuffer);
    result = record_wrappers(batch->step);
    VkCommandBufferSubmitInfo *commands = batch->commands;
    for (uint32_t end = 0; end < 2; end++)
        commands[end * (count + 1)] =
            (VkCommandBufferSubmitInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                        .commandBuffer = batch->step->staging.commands[end]};
    info->pCommandBufferInfos = commands;
    info->commandBufferInfoCount += 2;
    return result;
}

/* The program's own fence has gone with its batches, so each of ours follows in an empty one. */
static void finish(struct layer_queue *queue, struct wrapped *batches, uint32_t count,
                   bool submitted)
{
    struct layer_device *device = queue->device;
    for (uint32_t i = 0; batches && i < count; i++) {
        struct step *step = batches[i].step;
        if (step && submitted && !device->QueueSubmit(queue->handle, 0, NULL, step->staging.fence))
            timeline_append(device, step);
        else if (step)
            timeline_recycle(device, step);
        free(batches[i].commands);
    }
    free(batches);
}

static VkResult refuse(const struct layer_queue *queue, VkResult result)
{
    layer_problem(queue->device->host, "a Vulkan submission cannot be timed: %s (VkResult %d)",
                  result == VK_ERROR_FEATURE_NOT_PRESENT ? "it goes to a device group"
                                                         : "memory ran out",
                  (int)result);
    return result;
}

VkResult timing_submit(struct layer_queue *queue, uint32_t count, const VkSubmitInfo *batches,
                       VkFence fence)
{
    struct wrapped *wrapped = calloc(count, sizeof *wrapped);
    VkSubmitInfo *changed = calloc(count, sizeof *changed);
    VkResult result = wrapped && changed ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) {
        changed[i] = batches[i];
        result = wrap(&wrapped[i], queue, &changed[i]);
    }
    result = result == VK_SUCCESS ? queue->device->QueueSubmit(queue->handle, count, changed, fence)
                                  : refuse(queue, result);
    finish(queue, wrapped, count, result == VK_SUCCESS);
    free(changed);
    return result;
}

VkResult timing_submit_2(struct layer_queue *queue, uint32_t count, const VkSubmitInfo2 *batches,
                         VkFence fence)
{
    struct wrapped *wrapped = calloc(count, sizeof *wrapped);
    VkSubmitInfo2 *changed = calloc(count, sizeof *changed);
    VkResult result = wrapped && changed ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
    for (uint32_t i = 0; result == VK_SUCCESS && i < count; i++) {
        changed[i] = batches[i];
        result = wrap_2(&wrapped[i], queue, &changed[i]);
    }
    result = result == VK_SUCCESS
                 ? queue->device->QueueSubmit2(queue->handle, count, changed, fence)
                 : refuse(queue, result);
    finish(queue, wrapped, count, result == VK_SUCCESS);
    free(changed);
    return result;
}
