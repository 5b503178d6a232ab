#include "capture/vulkan/layouts.h"

#include "capture/vulkan/recording.h"

static void record_layout(VkCommandBuffer commands, struct image_part part, VkImageLayout layout)
{
    const struct layer_device *device = layer_device_of(commands);
    struct recording *recording = recording_of(device, commands);
    if (recording && device->has_frame_boundaries && part.level == 0 && part.layer == 0)
        effects_add(&recording->effects, device,
                    (struct effect){EFFECT_LAYOUT, .image = part.image, .layout = layout});
}

void layouts_begin_pass(VkCommandBuffer commands, const struct attachments *all)
{
    for (uint32_t i = 0; i < all->count; i++)
        record_layout(commands, all->items[i].part, all->items[i].layout);
}

static void record_transition(VkCommandBuffer commands, VkImage image,
                              const VkImageSubresourceRange *range, VkImageLayout from,
                              VkImageLayout to)
{
    if (from == VK_IMAGE_LAYOUT_UNDEFINED && to != from)
        depth_discard(commands, image, range);
    if (from != to)
        record_layout(commands,
                      (struct image_part){image, range->baseMipLevel, range->baseArrayLayer}, to);
}

static void record_barriers(VkCommandBuffer commands, uint32_t count,
                            const VkImageMemoryBarrier *barriers)
{
    for (const VkImageMemoryBarrier *one = barriers; count-- > 0; one++)
        record_transition(commands, one->image, &one->subresourceRange, one->oldLayout,
                          one->newLayout);
}

static void record_dependency(VkCommandBuffer commands, const VkDependencyInfo *info)
{
    for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++) {
        const VkImageMemoryBarrier2 *one = &info->pImageMemoryBarriers[i];
        record_transition(commands, one->image, &one->subresourceRange, one->oldLayout,
                          one->newLayout);
    }
}

static VKAPI_ATTR void VKAPI_CALL barrier(VkCommandBuffer commands, VkPipelineStageFlags from,
                                          VkPipelineStageFlags to, VkDependencyFlags flags,
                                          uint32_t memory_count, const VkMemoryBarrier *memory,
                                          uint32_t buffer_count,
                                          const VkBufferMemoryBarrier *buffers,
                                          uint32_t image_count, const VkImageMemoryBarrier *images)
{
    record_barriers(commands, image_count, images);
    layer_device_of(commands)->CmdPipelineBarrier(commands, from, to, flags, memory_count, memory,
                                                  buffer_count, buffers, image_count, images);
}

static VKAPI_ATTR void VKAPI_CALL barrier_2(VkCommandBuffer commands, const VkDependencyInfo *info)
{
    record_dependency(commands, info);
    layer_device_of(commands)->CmdPipelineBarrier2(commands, info);
}

/* The time until the program sets an event is not the GPU's. */
static void note_wait(VkCommandBuffer commands, VkPipelineStageFlags2 from, enum event_kind kind)
{
    if (from & VK_PIPELINE_STAGE_HOST_BIT)
        recording_add(layer_device_of(commands), commands, kind, NULL);
}

static VkPipelineStageFlags2 source_stages(const VkDependencyInfo *info)
{
    VkPipelineStageFlags2 stages = 0;
    for (uint32_t i = 0; i < info->memoryBarrierCount; i++)
        stages |= info->pMemoryBarriers[i].srcStageMask;
    for (uint32_t i = 0; i < info->bufferMemoryBarrierCount; i++)
        stages |= info->pBufferMemoryBarriers[i].srcStageMask;
    for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++)
        stages |= info->pImageMemoryBarriers[i].srcStageMask;
    return stages;
}

static VKAPI_ATTR void VKAPI_CALL wait_events(VkCommandBuffer commands, uint32_t count,
                                              const VkEvent *events, VkPipelineStageFlags from,
                                              VkPipelineStageFlags to, uint32_t memory_count,
                                              const VkMemoryBarrier *memory, uint32_t buffer_count,
                                              const VkBufferMemoryBarrier *buffers,
                                              uint32_t image_count,
                                              const VkImageMemoryBarrier *images)
{
    record_barriers(commands, image_count, images);
    note_wait(commands, from, EVENT_HOST_WAIT_BEGIN);
    layer_device_of(commands)->CmdWaitEvents(commands, count, events, from, to, memory_count,
                                             memory, buffer_count, buffers, image_count, images);
    note_wait(commands, from, EVENT_HOST_WAIT_END);
}

static VKAPI_ATTR void VKAPI_CALL wait_events_2(VkCommandBuffer commands, uint32_t count,
                                                const VkEvent *events,
                                                const VkDependencyInfo *infos)
{
    VkPipelineStageFlags2 from = 0;
    for (uint32_t i = 0; i < count; i++) {
        record_dependency(commands, &infos[i]);
        from |= source_stages(&infos[i]);
    }
    note_wait(commands, from, EVENT_HOST_WAIT_BEGIN);
    layer_device_of(commands)->CmdWaitEvents2(commands, count, events, infos);
    note_wait(commands, from, EVENT_HOST_WAIT_END);
}

const struct layer_hook layout_hooks[] = {LAYER_HOOK(CmdPipelineBarrier, barrier),
                                          LAYER_HOOK(CmdPipelineBarrier2, barrier_2),
                                          LAYER_HOOK(CmdPipelineBarrier2KHR, barrier_2),
                                          LAYER_HOOK(CmdWaitEvents, wait_events),
                                          LAYER_HOOK(CmdWaitEvents2, wait_events_2),
                                          LAYER_HOOK(CmdWaitEvents2KHR, wait_events_2),
                                          {0}};
