#include "capture/vulkan/layouts.h"

#include "capture/vulkan/recording.h"

/* Entries outlive their objects, until a new one has the same handle. */
struct known_view {
    uint64_t key;
    VkImage image; /* null unless the view has the image's first level and layer */
};

struct known_framebuffer {
    uint64_t key;
    uint32_t count;
    VkImageView views[];
};

struct known_pass {
    uint64_t key;
    uint32_t count;
    VkImageLayout final_layouts[];
};

static bool has_first_image(const VkImageSubresourceRange *range)
{
    return range->baseMipLevel == 0 && range->baseArrayLayer == 0;
}

static void record_layout(VkCommandBuffer commands, VkImage image, VkImageLayout layout)
{
    const struct layer_device *device = layer_device_of(commands);
    struct recording *recording = recording_of(device, commands);
    if (recording)
        effects_add(&recording->effects, device,
                    (struct effect){EFFECT_LAYOUT, .image = image, .layout = layout});
}

void layouts_begin_pass(VkCommandBuffer commands, const VkRenderPassBeginInfo *info)
{
    struct layer_device *device = layer_device_of(commands);
    const struct known_pass *pass = table_find(&device->passes, (uint64_t)info->renderPass);
    const struct known_framebuffer *framebuffer =
        table_find(&device->framebuffers, (uint64_t)info->framebuffer);
    if (!pass || !framebuffer)
        return;
    const VkRenderPassAttachmentBeginInfo *given =
        framebuffer->count
            ? NULL
            : layer_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_ATTACHMENT_BEGIN_INFO);
    const VkImageView *views = given ? given->pAttachments : framebuffer->views;
    uint32_t count = given ? given->attachmentCount : framebuffer->count;
    for (uint32_t i = 0; i < count && i < pass->count; i++) {
        const struct known_view *view = table_find(&device->views, (uint64_t)views[i]);
        if (view && view->image)
            record_layout(commands, view->image, pass->final_layouts[i]);
    }
}

static VKAPI_ATTR VkResult VKAPI_CALL create_view(VkDevice handle,
                                                  const VkImageViewCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkImageView *created)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->CreateImageView(handle, info, allocator, created);
    struct known_view *view =
        result == VK_SUCCESS
            ? layer_remember(device, &device->views, (uint64_t)*created, sizeof *view)
            : NULL;
    if (view && has_first_image(&info->subresourceRange))
        view->image = info->image;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_framebuffer(VkDevice handle,
                                                         const VkFramebufferCreateInfo *info,
                                                         const VkAllocationCallbacks *allocator,
                                                         VkFramebuffer *created)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->CreateFramebuffer(handle, info, allocator, created);
    if (result != VK_SUCCESS)
        return result;
    uint32_t count = info->flags & VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT ? 0 : info->attachmentCount;
    struct known_framebuffer *known =
        layer_remember(device, &device->framebuffers, (uint64_t)*created,
                       sizeof *known + count * sizeof(VkImageView));
    for (uint32_t i = 0; known && i < count; i++)
        known->views[known->count++] = info->pAttachments[i];
    return result;
}

static struct known_pass *add_pass(struct layer_device *device, VkRenderPass pass, uint32_t count)
{
    return layer_remember(device, &device->passes, (uint64_t)pass,
                          sizeof(struct known_pass) + count * sizeof(VkImageLayout));
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pass(VkDevice handle,
                                                  const VkRenderPassCreateInfo *info,
                                                  const VkAllocationCallbacks *allocator,
                                                  VkRenderPass *created)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->CreateRenderPass(handle, info, allocator, created);
    struct known_pass *pass =
        result == VK_SUCCESS ? add_pass(device, *created, info->attachmentCount) : NULL;
    for (uint32_t i = 0; pass && i < info->attachmentCount; i++)
        pass->final_layouts[pass->count++] = info->pAttachments[i].finalLayout;
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL create_pass_2(VkDevice handle,
                                                    const VkRenderPassCreateInfo2 *info,
                                                    const VkAllocationCallbacks *allocator,
                                                    VkRenderPass *created)
{
    struct layer_device *device = layer_device_of(handle);
    VkResult result = device->CreateRenderPass2(handle, info, allocator, created);
    struct known_pass *pass =
        result == VK_SUCCESS ? add_pass(device, *created, info->attachmentCount) : NULL;
    for (uint32_t i = 0; pass && i < info->attachmentCount; i++)
        pass->final_layouts[pass->count++] = info->pAttachments[i].finalLayout;
    return result;
}

static void record_barriers(VkCommandBuffer commands, uint32_t count,
                            const VkImageMemoryBarrier *barriers)
{
    for (const VkImageMemoryBarrier *one = barriers; count-- > 0; one++)
        if (one->oldLayout != one->newLayout && has_first_image(&one->subresourceRange))
            record_layout(commands, one->image, one->newLayout);
}

static void record_dependency(VkCommandBuffer commands, const VkDependencyInfo *info)
{
    for (uint32_t i = 0; i < info->imageMemoryBarrierCount; i++) {
        const VkImageMemoryBarrier2 *one = &info->pImageMemoryBarriers[i];
        if (one->oldLayout != one->newLayout && has_first_image(&one->subresourceRange))
            record_layout(commands, one->image, one->newLayout);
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

static VKAPI_ATTR void VKAPI_CALL wait_events(VkCommandBuffer commands, uint32_t count,
                                              const VkEvent *events, VkPipelineStageFlags from,
                                              VkPipelineStageFlags to, uint32_t memory_count,
                                              const VkMemoryBarrier *memory, uint32_t buffer_count,
                                              const VkBufferMemoryBarrier *buffers,
                                              uint32_t image_count,
                                              const VkImageMemoryBarrier *images)
{
    record_barriers(commands, image_count, images);
    layer_device_of(commands)->CmdWaitEvents(commands, count, events, from, to, memory_count,
                                             memory, buffer_count, buffers, image_count, images);
}

static VKAPI_ATTR void VKAPI_CALL wait_events_2(VkCommandBuffer commands, uint32_t count,
                                                const VkEvent *events,
                                                const VkDependencyInfo *infos)
{
    for (uint32_t i = 0; i < count; i++)
        record_dependency(commands, &infos[i]);
    layer_device_of(commands)->CmdWaitEvents2(commands, count, events, infos);
}

const struct layer_hook layout_hooks[] = {LAYER_HOOK(CreateImageView, create_view),
                                          LAYER_HOOK(CreateFramebuffer, create_framebuffer),
                                          LAYER_HOOK(CreateRenderPass, create_pass),
                                          LAYER_HOOK(CreateRenderPass2, create_pass_2),
                                          LAYER_HOOK(CreateRenderPass2KHR, create_pass_2),
                                          LAYER_HOOK(CmdPipelineBarrier, barrier),
                                          LAYER_HOOK(CmdPipelineBarrier2, barrier_2),
                                          LAYER_HOOK(CmdPipelineBarrier2KHR, barrier_2),
                                          LAYER_HOOK(CmdWaitEvents, wait_events),
                                          LAYER_HOOK(CmdWaitEvents2, wait_events_2),
                                          LAYER_HOOK(CmdWaitEvents2KHR, wait_events_2),
                                          {0}};
